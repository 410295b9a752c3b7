package io.sluice.cluster.coordination;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.zookeeper.server.persistence.FileSnap;
import org.apache.zookeeper.server.persistence.FileTxnLog;
import org.apache.zookeeper.server.persistence.FileTxnSnapLog;
import org.apache.zookeeper.server.persistence.Util;

/// Keeps deleting a member's old snapshots and the logs that only they need. ZooKeeper's own task
/// for that names each file on standard output, and runs once an hour at most.
final class OldSnapshots implements AutoCloseable {
  static final int KEPT = 3;
  private static final System.Logger LOGGER = System.getLogger(OldSnapshots.class.getName());

  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("sluice-snapshots").daemon().factory());

  OldSnapshots(Path directory) {
    var _ = timer.scheduleWithFixedDelay(() -> delete(directory), 0, 1, TimeUnit.MINUTES);
  }

  @Override
  public void close() {
    timer.close();
  }

  private static void delete(Path directory) {
    try {
      FileTxnSnapLog files = new FileTxnSnapLog(directory.toFile(), directory.toFile());
      List<File> kept = files.findNValidSnapshots(KEPT);
      if (kept.size() < KEPT) {
        return;
      }
      long oldest = Util.getZxidFromName(kept.getLast().getName(), FileSnap.SNAPSHOT_FILE_PREFIX);
      // The log that was being written at that time began before it.
      List<File> needed = List.of(files.getSnapshotLogs(oldest));
      for (File file : requireNonNull(files.getSnapDir().listFiles())) {
        for (String prefix : List.of(FileSnap.SNAPSHOT_FILE_PREFIX, FileTxnLog.LOG_FILE_PREFIX)) {
          long first = Util.getZxidFromName(file.getName(), prefix);
          if (first >= 0 && first < oldest && !needed.contains(file)) {
            Files.delete(file.toPath());
          }
        }
      }
    } catch (IOException | RuntimeException failure) {
      LOGGER.log(
          System.Logger.Level.WARNING,
          "could not delete old snapshots of the coordination service: " + failure);
    }
  }
}
