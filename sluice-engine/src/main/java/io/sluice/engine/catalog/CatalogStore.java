package io.sluice.engine.catalog;

import io.sluice.engine.node.Cluster;
import io.sluice.exchange.task.Caller;
import io.sluice.plan.catalog.RelationName;
import io.sluice.storage.SegmentInfo;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/// Publishes one version of the database after another, and frees the segments that none of its
/// readers has any more. Thread-safe.
///
/// The first of two conflicting transactions to commit wins. The loser may claim the relations for
/// its next attempt; other commits to them then wait, so that it cannot lose for ever.
public final class CatalogStore {
  private static final long CANCELLATION_CHECK_MILLIS = 20;

  /// A version whose segments stay until it is released.
  record Pin(long reader, Version version) {}

  private final Cluster cluster;
  private final ReentrantLock lock = new ReentrantLock();
  private final Condition claimsChanged = lock.newCondition();
  private final AtomicLong tableCount = new AtomicLong();
  private final SegmentLifetimes lifetimes = new SegmentLifetimes();
  private final Set<RelationName> claimed = new HashSet<>();
  private Version current = Version.INITIAL;

  /// The ids of tables that have been written since they were last offered for compaction.
  private final Set<Long> written = new HashSet<>();

  /// Each compaction that is thrown away doubles the idle moments to let pass before the next.
  private long pause;

  private long pauseLeft;

  public CatalogStore(Cluster cluster) {
    this.cluster = cluster;
  }

  public Transaction begin() {
    return new Transaction(this, Set.of());
  }

  /// Begins once no one else has a claim on the relations, and holds one until its end.
  ///
  /// @param checkCancelled throws to end the wait
  public Transaction beginWithClaim(Set<RelationName> names, Runnable checkCancelled) {
    lock.lock();
    try {
      awaitUnclaimed(names, checkCancelled);
      claimed.addAll(names);
      return new Transaction(this, names);
    } finally {
      lock.unlock();
    }
  }

  public long newTableId() {
    return tableCount.incrementAndGet();
  }

  /// None unless the database is idle.
  public List<Long> takeTablesToCompact() {
    lock.lock();
    try {
      if (written.isEmpty() || lifetimes.readerCount() > 0 || pauseLeft-- > 0) {
        return List.of();
      }
      List<Long> wasteful =
          written.stream()
              .map(current.tables()::get)
              .filter(Objects::nonNull)
              .map(Table::manifest)
              .filter(manifest -> manifest.wastefulEnd().isPresent())
              .map(manifest -> manifest.definition().id())
              .toList();
      written.clear();
      if (!wasteful.isEmpty()) {
        pause = 2 * pause + 1;
        pauseLeft = pause;
      }
      return wasteful;
    } finally {
      lock.unlock();
    }
  }

  boolean commitIfAlone(Pin base, List<Change> changes) {
    lock.lock();
    try {
      boolean isAlone =
          lifetimes.readerCount() == 1
              && claimed.isEmpty()
              && current.tables() == base.version().tables();
      if (isAlone) {
        commit(base, changes, Set.of(), () -> {}, () -> {});
        pause = 0;
        pauseLeft = 0;
      }
      return isAlone;
    } finally {
      lock.unlock();
    }
  }

  Cluster cluster() {
    return cluster;
  }

  Pin pin() {
    lock.lock();
    try {
      return new Pin(lifetimes.open(), current);
    } finally {
      lock.unlock();
    }
  }

  void release(Pin pin) {
    List<SegmentInfo> unused;
    lock.lock();
    try {
      unused = lifetimes.close(pin.reader());
    } finally {
      lock.unlock();
    }
    free(unused);
  }

  void free(List<SegmentInfo> segments) {
    if (!segments.isEmpty()) {
      cluster.drop(segments);
    }
  }

  /// Applies the changes to the latest version: all of them, or none if it throws.
  ///
  /// @param own the claims that the transaction holds
  /// @param lastStep runs once nothing else can fail
  void commit(
      Pin base,
      List<Change> changes,
      Set<RelationName> own,
      Runnable checkCancelled,
      Runnable lastStep) {
    Set<RelationName> names = new HashSet<>();
    changes.forEach(change -> names.addAll(change.names()));
    List<SegmentInfo> added = changes.stream().flatMap(each -> each.segments().stream()).toList();
    lock.lock();
    try {
      // One that holds a claim must not wait for another, who might be waiting for it.
      if (own.isEmpty()) {
        awaitUnclaimed(names, checkCancelled);
      }
      Version next = current.merge(base.version(), changes);
      Set<SegmentInfo> removed = new HashSet<>();
      if (!changes.stream().allMatch(Change::onlyAppends)) {
        removed.addAll(added);
        removed.addAll(current.segmentsOfTablesNotIn(next));
        removed.removeAll(next.segmentsOfTablesNotIn(current));
      }
      lastStep.run();
      lifetimes.commit(base.reader(), added, removed);
      current = next;
      changes.forEach(change -> change.writes().forEach(write -> written.add(write.table().id())));
    } finally {
      lock.unlock();
    }
  }

  void giveUp(Set<RelationName> claims) {
    lock.lock();
    try {
      claimed.removeAll(claims);
      claimsChanged.signalAll();
    } finally {
      lock.unlock();
    }
  }

  private void awaitUnclaimed(Set<RelationName> names, Runnable checkCancelled) {
    while (!Collections.disjoint(claimed, names)) {
      checkCancelled.run();
      try {
        var _ = claimsChanged.await(CANCELLATION_CHECK_MILLIS, TimeUnit.MILLISECONDS);
      } catch (InterruptedException interrupted) {
        throw Caller.cancelledBy(interrupted);
      }
    }
  }
}
