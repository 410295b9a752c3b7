package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.RelationName;
import io.sluice.storage.Rewrite;
import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Reads the version that was current at its first read, with its own changes on top. No one else
/// sees those until it commits, which replays them on the latest version. Thread-safe.
public final class Transaction {
  /// A place to roll back to.
  public static final class Mark {
    private final long segmentCount;
    private final @Nullable Work work;

    private Mark(long segmentCount, @Nullable Work work) {
      this.segmentCount = segmentCount;
      this.work = work;
    }
  }

  /// @param number how many segments the transaction had written before
  private record Owned(SegmentInfo segment, long number) {}

  private final CatalogStore store;
  private final Set<RelationName> claims;
  private final ReentrantLock lock = new ReentrantLock();

  /// The segments that it has written, by their ids and oldest first.
  private final SequencedMap<Long, Owned> owned = new LinkedHashMap<>();

  /// Segments that it no longer needs, and that an open snapshot may still read.
  private final List<SegmentInfo> undone = new ArrayList<>();

  private final Map<Long, Integer> writeCounts = new HashMap<>();
  private Set<Long> lastWritten = Set.of();
  private long segmentCount;

  /// A rollback to a mark may need the segments with lower numbers again.
  private long segmentCountAtMark;

  private @Nullable Pin base;

  /// Null while it has no changes.
  private @Nullable Work changes;

  private @Nullable Set<RelationName> contested;
  private int openSnapshots;
  private boolean hasEnded;

  Transaction(CatalogStore store, Set<RelationName> claims) {
    this.store = store;
    this.claims = claims;
  }

  /// For one statement, which closes it. It stays good after the transaction's end.
  public Snapshot snapshot() {
    return locked(
        () -> {
          requireOpen();
          if (base == null) {
            base = store.pin();
          }
          openSnapshots++;
          return new Snapshot(
              this, changes == null ? base.version() : changes.version(), store.cluster());
        });
  }

  public boolean isOpen() {
    return locked(() -> !hasEnded);
  }

  public boolean hasRead() {
    return locked(() -> base != null);
  }

  /// Takes over a statement's change, with its segments unless this throws.
  public void apply(Snapshot seen, Change change) {
    run(() -> apply(seen.version(), change));
  }

  /// The tables that it has written to at least so often since they were last named here.
  public List<Long> takeBusyTables(int writeCount) {
    return locked(
        () -> {
          List<Long> ids =
              lastWritten.stream()
                  .filter(id -> writeCounts.getOrDefault(id, 0) >= writeCount)
                  .toList();
          ids.forEach(writeCounts::remove);
          return ids;
        });
  }

  /// Where the rows begin that it has added to a table.
  public long firstOwnPosition(long tableId) {
    return locked(
        () -> {
          Table table = work().base().tables.get(tableId);
          return table == null ? 0 : table.manifest().end();
        });
  }

  /// Swaps in a copy of rows that it has added, and takes over the copy's segments unless this
  /// throws.
  public void apply(Snapshot seen, long tableId, Rewrite rewrite) {
    run(
        () -> {
          requireOpen();
          if (work().version() != seen.version()) {
            throw new SluiceException(
                SqlState.QUERY_CANCELED, "another statement has come between");
          }
          Draft draft = new Draft(seen.version());
          draft.compact(
              tableId, rewrite, List.of(openSnapshots == 1 ? seen.version() : work().base()));
          changes = work().seeing(draft.finish(0));
          account(draft.added(), draft.removed());
        });
  }

  /// Takes over the segments of a rewrite that it is to commit.
  public void own(Rewrite rewrite) {
    run(() -> account(rewrite.segments(), List.of()));
  }

  /// Swaps in a copy of committed rows, and ends the transaction, which has done nothing else.
  public void commit(long tableId, Rewrite rewrite) {
    run(
        () -> {
          try {
            requireOpen();
            store
                .commit(requireNonNull(base), tableId, rewrite)
                .forEach(segment -> owned.remove(segment.id()));
          } finally {
            rollBack();
          }
        });
  }

  public Mark mark() {
    return locked(
        () -> {
          segmentCountAtMark = segmentCount;
          return new Mark(segmentCount, changes);
        });
  }

  public void rollBackTo(Mark mark) {
    run(
        () -> {
          while (!owned.isEmpty() && owned.lastEntry().getValue().number() >= mark.segmentCount) {
            undone.add(owned.pollLastEntry().getValue().segment());
          }
          changes = mark.work;
          freeUnused();
        });
  }

  /// Ends the transaction, with a rollback if it throws.
  ///
  /// @param checkCancelled throws to end a wait for another's claim
  /// @param lastStep runs once only the journal can fail
  public void commit(Runnable checkCancelled, Runnable lastStep) {
    run(
        () -> {
          try {
            requireOpen();
            publish(checkCancelled, lastStep);
          } catch (SluiceException failure) {
            if (failure.state() == SqlState.SERIALIZATION_FAILURE) {
              contested = work().names();
            }
            throw failure;
          } finally {
            rollBack();
          }
        });
  }

  /// The relations to claim for another attempt, if its commit met a conflict.
  public Optional<Set<RelationName>> contested() {
    return locked(() -> Optional.ofNullable(contested));
  }

  /// Does nothing once it has ended.
  public void rollBack() {
    run(
        () -> {
          if (!hasEnded) {
            hasEnded = true;
            if (!claims.isEmpty()) {
              store.claims().giveUp(claims);
            }
            rollBackTo(new Mark(0, null));
          }
        });
  }

  Access remaining(Access seen) {
    Access atStart = locked(() -> requireNonNull(base).version().access);
    Access latest = store.access();
    return latest == atStart ? seen : new RemainingAccess(seen, atStart, latest);
  }

  void snapshotClosed() {
    run(
        () -> {
          openSnapshots--;
          freeUnused();
        });
  }

  private void apply(Version seen, Change change) {
    requireOpen();
    Draft draft = new Draft(work().version());
    changes =
        work()
            .with(
                seen, Numbering.numbered(change, work().version().oids, store::newTableId), draft);
    lastWritten = draft.written();
    lastWritten.forEach(id -> writeCounts.merge(id, 1, Integer::sum));
    account(draft.added(), draft.removed());
  }

  private void account(List<SegmentInfo> added, List<SegmentInfo> removed) {
    added.forEach(segment -> owned.put(segment.id(), new Owned(segment, segmentCount++)));
    for (SegmentInfo segment : removed) {
      Owned own = owned.get(segment.id());
      if (own != null && own.number() >= segmentCountAtMark) {
        owned.remove(segment.id());
        undone.add(segment);
      }
    }
  }

  private void publish(Runnable checkCancelled, Runnable lastStep) {
    if (changes == null || changes.isEmpty()) {
      lastStep.run();
      return;
    }
    Change cleanup = changes.cleanup(store::newTableId);
    if (!cleanup.edits().isEmpty()) {
      apply(work().version(), cleanup);
    }
    // One that holds a claim must not wait for another, who might be waiting for it.
    if (claims.isEmpty()) {
      store.claims().awaitFree(work()::names, checkCancelled);
    }
    store
        .commit(requireNonNull(base), work(), lastStep)
        .forEach(segment -> owned.remove(segment.id()));
  }

  private Work work() {
    return changes == null ? Work.on(requireNonNull(base).version()) : changes;
  }

  private void freeUnused() {
    if (openSnapshots == 0) {
      if (!undone.isEmpty()) {
        store.discard(List.copyOf(undone));
        undone.clear();
      }
      if (hasEnded && base != null) {
        base.close();
        base = null;
      }
    }
  }

  /// Another thread of the session can end it under a running statement.
  private void requireOpen() {
    if (hasEnded) {
      throw new SluiceException(
          SqlState.NO_ACTIVE_SQL_TRANSACTION, "the transaction ended while the statement ran");
    }
  }

  private void run(Runnable action) {
    var _ =
        locked(
            () -> {
              action.run();
              return this;
            });
  }

  private <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      lock.unlock();
    }
  }
}
