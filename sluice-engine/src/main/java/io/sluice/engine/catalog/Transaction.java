package io.sluice.engine.catalog;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.RelationName;
import io.sluice.storage.SegmentInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Reads the version that was current at its first read, with its own changes on top. No one else
/// sees those until it commits, which replays them on the latest version. Thread-safe.
public final class Transaction {
  /// A place to roll back to.
  public static final class Mark {
    private final int changeCount;
    private final @Nullable Version version;

    private Mark(int changeCount, @Nullable Version version) {
      this.changeCount = changeCount;
      this.version = version;
    }
  }

  private final CatalogStore store;
  private final Set<RelationName> claims;
  private final ReentrantLock lock = new ReentrantLock();
  private final List<Change> changes = new ArrayList<>();

  /// Segments that were rolled back, and that an open snapshot may still read.
  private final List<SegmentInfo> undone = new ArrayList<>();

  private CatalogStore.@Nullable Pin base;

  /// Null while it has no changes.
  private @Nullable Version changed;

  private Set<RelationName> contested = Set.of();
  private boolean hasLostRace;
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
          return new Snapshot(this, version(), store.cluster());
        });
  }

  public boolean hasRead() {
    return locked(() -> base != null);
  }

  /// Takes over a statement's change, with its segments unless this throws.
  public void apply(Snapshot seen, Change change) {
    run(
        () -> {
          requireOpen();
          changed = version().merge(seen.version(), List.of(change));
          changes.add(change);
        });
  }

  public Mark mark() {
    return locked(() -> new Mark(changes.size(), changed));
  }

  public void rollBackTo(Mark mark) {
    run(
        () -> {
          List<Change> later = changes.subList(mark.changeCount, changes.size());
          later.forEach(change -> undone.addAll(change.segments()));
          later.clear();
          changed = mark.version;
          freeUnused();
        });
  }

  /// Ends the transaction, with a rollback if it throws.
  ///
  /// @param checkCancelled throws to end a wait for another's claim
  /// @param lastStep runs once nothing else can fail
  public void commit(Runnable checkCancelled, Runnable lastStep) {
    run(
        () -> {
          try {
            requireOpen();
            publish(checkCancelled, lastStep);
            changes.clear();
          } catch (SluiceException failure) {
            if (failure.state() == SqlState.SERIALIZATION_FAILURE) {
              hasLostRace = true;
              contested =
                  changes.stream()
                      .flatMap(each -> each.names().stream())
                      .collect(Collectors.toSet());
            }
            throw failure;
          } finally {
            rollBack();
          }
        });
  }

  /// Commits if no other transaction is open or has committed since this one began. Otherwise it
  /// rolls back.
  public void commitIfAlone() {
    run(
        () -> {
          try {
            requireOpen();
            if (store.commitIfAlone(requireNonNull(base), changes)) {
              changes.clear();
            }
          } finally {
            rollBack();
          }
        });
  }

  /// The relations to claim for another attempt, if its commit met a conflict.
  public Optional<Set<RelationName>> contested() {
    return locked(() -> hasLostRace ? Optional.of(contested) : Optional.empty());
  }

  /// Does nothing once it has ended.
  public void rollBack() {
    run(
        () -> {
          if (!hasEnded) {
            hasEnded = true;
            if (!claims.isEmpty()) {
              store.giveUp(claims);
            }
            rollBackTo(new Mark(0, null));
          }
        });
  }

  void snapshotClosed() {
    run(
        () -> {
          openSnapshots--;
          freeUnused();
        });
  }

  private void publish(Runnable checkCancelled, Runnable lastStep) {
    if (changes.isEmpty()) {
      lastStep.run();
      return;
    }
    Change cleanup = version().endOfTransaction(store::newTableId);
    if (!cleanup.edits().isEmpty()) {
      changes.add(cleanup);
    }
    store.commit(requireNonNull(base), changes, claims, checkCancelled, lastStep);
  }

  private Version version() {
    return changed == null ? requireNonNull(base).version() : changed;
  }

  private void freeUnused() {
    if (openSnapshots == 0) {
      store.free(List.copyOf(undone));
      undone.clear();
      if (hasEnded && base != null) {
        store.release(base);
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
