package io.sluice.engine.directory;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.catalog.Delta;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// Makes commits and the positions of sequences durable. Once the log has outgrown its checkpoint,
/// a thread writes a new one while commits go on; they wait only for the records that came
/// meanwhile to be copied, and for the rename. Thread-safe.
final class Log implements Journal, SequenceLog {

  private final ManifestWriter manifest;
  private final RetiredFiles retired;
  private final Executor background;
  private final long minLogBytes;
  private final ReentrantLock lock = new ReentrantLock();
  private final LoggedContents logged;

  /// What has been logged since the running checkpoint began. Null if none is running.
  private @Nullable List<byte[]> arrivals;

  /// A checkpoint that failed is not tried again until the log has grown.
  private long failedAtBytes;

  /// @param minLogBytes a shorter log is never worth a checkpoint
  Log(
      ManifestWriter manifest,
      Contents contents,
      RetiredFiles retired,
      Executor background,
      long minLogBytes) {
    this.manifest = manifest;
    this.retired = retired;
    this.background = background;
    this.minLogBytes = minLogBytes;
    logged = new LoggedContents(contents);
  }

  @Override
  public void write(List<Delta> commits, Version before) {
    List<byte[]> records = LoggedContents.recordsOf(commits);
    List<SegmentInfo> added = commits.stream().flatMap(Contents::segmentsOf).toList();
    lock.lock();
    try {
      append(records);
      logged.add(commits, before);
      retired.noteCommitted(added, logged.commitCount() - records.size(), logged.commitCount());

      startCheckpointIfDue();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Optional<SequenceDefinition.Position> position(long counter) {
    return logged.position(counter);
  }

  @Override
  public void record(Map<Long, SequenceDefinition.Position> reached) {
    List<byte[]> records = LoggedContents.recordsOf(reached);
    lock.lock();
    try {
      append(records);
      logged.add(reached);
      startCheckpointIfDue();
    } finally {
      lock.unlock();
    }
  }

  /// No checkpoint may be running. It leaves a short log, so that the next open is quick.
  void close() {
    lock.lock();
    try (manifest) {
      if (manifest.logBytes() > Math.max(minLogBytes, manifest.checkpointBytes()) / 8) {
        arrivals = List.of();
        checkpoint(logged.contents());
      }
    } finally {
      lock.unlock();
    }
  }

  private void append(List<byte[]> records) {
    manifest.append(records);

    if (arrivals != null) {
      arrivals.addAll(records);
    }
  }

  private void startCheckpointIfDue() {
    if (arrivals == null
        && manifest.logBytes() - failedAtBytes
            > Math.max(minLogBytes, manifest.checkpointBytes())) {
      Contents contents = logged.contents();
      arrivals = new ArrayList<>();
      background.execute(() -> checkpoint(contents));
    }
  }

  /// A failure costs nothing but a longer log.
  private void checkpoint(Contents contents) {
    boolean isDone = false;
    try (DraftManifest draft = manifest.draft(contents)) {
      lock.lock();
      try {
        manifest.replaceBy(draft, requireNonNull(arrivals));
        isDone = true;
      } finally {
        lock.unlock();
      }
    } catch (SluiceException failure) {
      System.getLogger(Log.class.getName())
          .log(
              System.Logger.Level.WARNING, "could not write a checkpoint: " + failure.getMessage());
    } finally {
      endCheckpoint(isDone);
    }
  }

  private void endCheckpoint(boolean isDone) {
    lock.lock();
    try {
      arrivals = null;
      failedAtBytes = isDone ? 0 : manifest.logBytes();
    } finally {
      lock.unlock();
    }
  }
}
