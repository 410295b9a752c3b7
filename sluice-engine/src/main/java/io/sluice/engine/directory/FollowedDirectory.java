package io.sluice.engine.directory;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.catalog.CatalogStore;
import io.sluice.engine.catalog.Delta;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.node.Cluster;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.plan.catalog.SequenceDefinition;
import io.sluice.storage.SegmentInfo;
import io.sluice.storage.disk.Disk;
import io.sluice.storage.disk.SegmentFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// A directory that this process only reads, while another may write it. It changes no file.
///
/// The latest [Reading] keeps the writer from deleting the files of the current version. An older
/// one stays open until the nodes have let go of the files that it was the last to have.
public final class FollowedDirectory implements Directory, Journal, SequenceLog {
  /// An idle reader moves on too, so that the writer gets its space back.
  private static final long IDLE_MILLIS = 1000;

  private record Passed(Reading reading, Set<Long> fileIds) {}

  private record Engine(Cluster cluster, CatalogStore catalog) {}

  private final Layout layout;
  private final LockFile locks;
  private final SegmentFolder folder;
  private final ScheduledExecutorService background = Background.named("sluice-follower");
  private final ReentrantLock lock = new ReentrantLock();

  /// By the ids of their files.
  private final Map<Long, Passed> passed = new ConcurrentHashMap<>();

  private volatile Reading current;
  private @Nullable Engine engine;

  private FollowedDirectory(Layout layout, LockFile locks) {
    this.layout = layout;
    this.locks = locks;
    folder = new SegmentFolder(Disk.REAL, layout.segments(), this::letGo);
    current = Reading.latest(layout, locks, null);
  }

  /// @param nodeCount null, or as many as it has
  public static Directory open(Path path, @Nullable Integer nodeCount) {
    Layout layout = new Layout(path);
    layout.requireDatabase();
    LockFile locks = LockFile.open(layout.lockOfReaders());
    Directory directory;
    try {
      directory = new FollowedDirectory(layout, locks);
    } catch (RuntimeException | Error failure) {
      locks.close();
      throw failure;
    }
    if (nodeCount != null && nodeCount != directory.nodeCount()) {
      directory.close();
      throw new SluiceException(
          SqlState.READ_ONLY_SQL_TRANSACTION,
          "cannot change the number of nodes from %d to %d in a read-only database"
              .formatted(directory.nodeCount(), nodeCount));
    }
    return directory;
  }

  @Override
  public Path path() {
    return layout.root();
  }

  @Override
  public int nodeCount() {
    return current.contents().header().nodeCount();
  }

  @Override
  public Version version() {
    return current.contents().version();
  }

  @Override
  public SegmentFolder folder() {
    return folder;
  }

  @Override
  public Journal journal() {
    return this;
  }

  @Override
  public SequenceLog sequences() {
    return this;
  }

  @Override
  public Optional<Path> tempDirectory() {
    return Optional.empty();
  }

  @Override
  public boolean isReadOnly() {
    return true;
  }

  @Override
  public void attach(Cluster cluster, CatalogStore catalog) {
    engine = new Engine(cluster, catalog);
    cluster.register(version().segments(), 0);
    var _ =
        background.scheduleWithFixedDelay(
            this::catchUpQuietly, IDLE_MILLIS, IDLE_MILLIS, TimeUnit.MILLISECONDS);
  }

  @Override
  public void catchUp() {
    lock.lock();
    try {
      Reading next = Reading.latest(layout, locks, current);
      if (!next.mark().equals(current.mark())) {
        moveTo(next);
      }
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void write(List<Delta> commits, Version before) {
    throw readOnly();
  }

  @Override
  public Optional<SequenceDefinition.Position> position(long counter) {
    return Optional.ofNullable(current.contents().positions().get(counter));
  }

  @Override
  public void record(Map<Long, SequenceDefinition.Position> positions) {
    throw readOnly();
  }

  @Override
  public void close() {
    try (locks) {
      background.close();
      List.copyOf(passed.keySet()).forEach(this::letGo);
      current.close();
    }
  }

  private void moveTo(Reading next) {
    Contents before = current.contents();
    Contents after = next.contents();
    if (after.header().placement() != before.header().placement()
        || after.commitCount() < before.commitCount()) {
      next.close();
      throw new SluiceException(
              SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE,
              "database \"%s\" has been replaced, or opened with another number of nodes"
                  .formatted(path()))
          .hint("Close every connection to it, and open it again.");
    }
    Map<Long, SegmentInfo> gone = new HashMap<>();
    before.version().segments().forEach(segment -> gone.put(segment.id(), segment));
    List<SegmentInfo> added = new ArrayList<>(after.version().segments());
    added.removeIf(segment -> gone.remove(segment.id()) != null);
    gone.values().removeIf(segment -> !Contents.hasFile(segment));
    Passed last = new Passed(current, ConcurrentHashMap.newKeySet());
    last.fileIds().addAll(gone.keySet());
    gone.keySet().forEach(id -> passed.put(id, last));
    if (gone.isEmpty()) {
      current.close();
    }
    current = next;
    requireNonNull(engine).cluster().register(added, 0);
    engine.catalog().follow(after.version());
  }

  private void letGo(long fileId) {
    Passed last = passed.remove(fileId);
    if (last != null) {
      synchronized (last.fileIds()) {
        if (last.fileIds().remove(fileId) && last.fileIds().isEmpty()) {
          last.reading().close();
        }
      }
    }
  }

  private void catchUpQuietly() {
    try {
      catchUp();
    } catch (SluiceException _) {
      // The next statement meets the same failure, and has someone to tell.
    }
  }

  private SluiceException readOnly() {
    return new SluiceException(
        SqlState.READ_ONLY_SQL_TRANSACTION, "database \"%s\" is open read-only".formatted(path()));
  }
}
