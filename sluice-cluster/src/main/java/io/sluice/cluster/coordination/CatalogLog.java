package io.sluice.cluster.coordination;

import io.sluice.engine.catalog.Delta;
import io.sluice.engine.catalog.Journal;
import io.sluice.engine.catalog.Version;
import io.sluice.engine.directory.Contents;
import io.sluice.engine.directory.LoggedContents;
import io.sluice.engine.sequence.SequenceLog;
import io.sluice.plan.catalog.SequenceDefinition;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/// Makes one term's commits and the positions of its sequences durable. Once the log has outgrown
/// its checkpoint, a thread writes a new one while commits go on. Thread-safe.
final class CatalogLog implements Journal, SequenceLog {
  /// A shorter log is never worth a checkpoint.
  private static final long MIN_LOG_BYTES = 2 << 20;

  /// What an entry costs besides its bytes.
  private static final int ENTRY_BYTES = 1000;

  /// Bounds the reads of a takeover. Commits wait for a checkpoint at three times as many, since
  /// the list of the entries must fit in one answer.
  private static final int MAX_ENTRIES = 10_000;

  private final Lease lease;
  private final StoredCatalog stored;
  private final LoggedContents logged;
  private final long lastCounterId;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition tidied = lock.newCondition();
  private Checkpoint checkpoint;
  private long nextEntry;

  /// Since the last checkpoint began.
  private long logBytes;

  private boolean isTidying = true;

  CatalogLog(ZooKeeperSession session, Lease lease) {
    this.lease = lease;
    stored = new StoredCatalog(session, lease);
    StoredCatalog.Loaded loaded;
    try {
      loaded = stored.load();
    } catch (KeeperException failure) {
      lease.end(failure);
      throw failure.code() == KeeperException.Code.BADVERSION
          ? lease.ended()
          : session.explain(failure);
    }
    Contents found =
        Contents.replay(
            records -> {
              Chunks.join(loaded.chunks(), records);
              Chunks.join(loaded.log(), records);
            });
    lastCounterId = found.lastCounterId();
    logged = new LoggedContents(found.withLiveCounters());
    checkpoint = loaded.checkpoint();
    nextEntry = checkpoint.firstEntry() + loaded.log().size();
    logBytes = Chunks.bytesOf(loaded.log()) + (long) ENTRY_BYTES * loaded.log().size();
    Checkpoint current = checkpoint;
    tidy(
        () -> {
          stored.sweep(current);
          return current;
        });
  }

  long lastCounterId() {
    return lastCounterId;
  }

  Contents contents() {
    lock.lock();
    try {
      return logged.contents();
    } finally {
      lock.unlock();
    }
  }

  @Override
  public void write(List<Delta> commits, Version before) {
    append(LoggedContents.recordsOf(commits), () -> logged.add(commits, before));
  }

  @Override
  public Optional<SequenceDefinition.Position> position(long counter) {
    return logged.position(counter);
  }

  @Override
  public void record(Map<Long, SequenceDefinition.Position> reached) {
    append(LoggedContents.recordsOf(reached), () -> logged.add(reached));
  }

  private void append(List<byte[]> records, Runnable whenDurable) {
    lock.lock();
    try {
      while (isTidying && nextEntry - checkpoint.firstEntry() > 3 * MAX_ENTRIES) {
        tidied.awaitUninterruptibly();
      }
      if (lease.hasEnded()) {
        throw lease.ended();
      }
      appendChunks(records, whenDurable);
    } finally {
      lock.unlock();
    }
  }

  /// Nothing may follow a write that is cut short, so every failure ends the term. Only ZooKeeper
  /// can say that a write is not there. After any other failure its segments must stay.
  private void appendChunks(List<byte[]> records, Runnable whenDurable) {
    try {
      Chunks.split(
          records.stream(),
          (chunk, isLast) -> {
            stored.append(nextEntry++, chunk, isLast);
            logBytes += ENTRY_BYTES + chunk.length;
          });
      whenDurable.run();
      startCheckpointIfDue();
    } catch (KeeperException failure) {
      lease.end(failure);
      throw lease.ended().causedBy(failure);
    } catch (RuntimeException | Error failure) {
      lease.fail("a commit failed: " + failure);
      throw StoredCatalog.unknownOutcome(failure);
    }
  }

  private void startCheckpointIfDue() {
    if (!isTidying
        && !lease.hasEnded()
        && (logBytes > Math.max(MIN_LOG_BYTES, checkpoint.bytes())
            || nextEntry - checkpoint.firstEntry() > MAX_ENTRIES)) {
      Contents contents = logged.contents();
      long firstEntry = nextEntry;
      logBytes = 0;
      isTidying = true;
      tidy(() -> stored.checkpoint(contents, firstEntry));
    }
  }

  /// @param task returns the checkpoint that holds after it
  private void tidy(Callable<Checkpoint> task) {
    Thread.ofPlatform()
        .name("sluice-checkpoint")
        .daemon()
        .start(
            () -> {
              Checkpoint next = null;
              try {
                next = task.call();
              } catch (KeeperException failure) {
                lease.end(failure);
              } catch (Exception | Error failure) {
                lease.fail("it could not write a checkpoint: " + failure);
              } finally {
                finishTidying(next);
              }
            });
  }

  private void finishTidying(@Nullable Checkpoint next) {
    lock.lock();
    try {
      checkpoint = Objects.requireNonNullElse(next, checkpoint);
      isTidying = false;
      tidied.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
