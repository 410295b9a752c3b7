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
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/// Makes commits and the positions of sequences durable. Once the log has outgrown its checkpoint,
/// a thread writes a new one while commits go on; they wait only for the records that came
/// meanwhile to be copied, and for the rename. Thread-safe.
final class Log implements Journal, SequenceLog {
  private static final System.Logger LOGGER = System.getLogger(Log.class.getName());

  private final ManifestWriter manifest;
  private final RetiredFiles retired;
  private final Executor background;
  private final long minLogBytes;
  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Long, SequenceDefinition.Position> positions;
  private Entry.Header header;
  private long commitCount;

  /// The last version that a commit started from, and the commits since.
  private Version base;

  private List<Delta> sinceBase = List.of();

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
    positions = new ConcurrentHashMap<>(contents.positions());
    header = contents.header();
    commitCount = contents.commitCount();
    base = contents.version();
  }

  @Override
  public void write(List<Delta> commits, Version before) {
    List<byte[]> records =
        commits.stream().map(Entry.Committed::new).map(EntryFormat::encode).toList();
    List<SegmentInfo> added = commits.stream().flatMap(Contents::segmentsOf).toList();
    lock.lock();
    try {
      append(records);
      retired.noteCommitted(added, commitCount - records.size(), commitCount);
      added.forEach(segment -> header = header.past(segment.id()));
      base = before;
      sinceBase = List.copyOf(commits);

      startCheckpointIfDue();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public Optional<SequenceDefinition.Position> position(long counter) {
    return Optional.ofNullable(positions.get(counter));
  }

  @Override
  public void record(Map<Long, SequenceDefinition.Position> reached) {
    byte[] record = EntryFormat.encode(new Entry.Positions(reached));
    lock.lock();
    try {
      append(List.of(record));
      positions.putAll(reached);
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
        checkpoint(contents());
      }
    } finally {
      lock.unlock();
    }
  }

  private void append(List<byte[]> records) {
    manifest.append(records);
    commitCount += records.size();
    if (arrivals != null) {
      arrivals.addAll(records);
    }
  }

  private void startCheckpointIfDue() {
    if (arrivals == null
        && manifest.logBytes() - failedAtBytes
            > Math.max(minLogBytes, manifest.checkpointBytes())) {
      Contents contents = contents();
      arrivals = new ArrayList<>();
      background.execute(() -> checkpoint(contents));
    }
  }

  private Contents contents() {
    Version version = base;
    for (Delta delta : sinceBase) {
      version = version.apply(delta);
    }
    return new Contents(header, version, positions, commitCount);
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
      LOGGER.log(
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
