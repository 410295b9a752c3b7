package io.sluice.engine.catalog;

import io.sluice.engine.key.UniqueKeys;
import io.sluice.engine.node.Cluster;
import io.sluice.plan.catalog.Access;
import io.sluice.plan.catalog.RelationName;
import io.sluice.storage.Rewrite;
import io.sluice.storage.SegmentInfo;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;

/// Publishes one version of the database after another, and frees the segments that none of its
/// readers has any more. Thread-safe.
public final class CatalogStore {
  private final Cluster cluster;
  private final Published published;
  private final CommitQueue queue;
  private final CommitCheck check;
  private final Claims claims = new Claims();
  private final AtomicLong lastId;
  private volatile LongConsumer onWrite = _ -> {};

  public CatalogStore(Cluster cluster, Journal journal, Version first) {
    check = new UniqueKeys(cluster)::requireDisjoint;
    this.cluster = cluster;
    lastId = new AtomicLong(first.lastId);
    published = new Published(first, this::free);
    queue = new CommitQueue(journal, published, lastId::get, this::free);
  }

  public Transaction begin() {
    return new Transaction(this, Set.of());
  }

  /// Begins once no one else has a claim on the relations, and holds one until its end.
  ///
  /// @param checkCancelled throws to end the wait
  public Transaction beginWithClaim(Set<RelationName> names, Runnable checkCancelled) {
    claims.take(names, checkCancelled);
    return new Transaction(this, names);
  }

  public long newTableId() {
    return lastId.incrementAndGet();
  }

  /// Later ids will be higher than this one.
  public void skipIdsTo(long id) {
    lastId.accumulateAndGet(id, Math::max);
  }

  /// As of the last commit.
  public Access access() {
    return published.current().access;
  }

  public Pin pin() {
    return published.pin();
  }

  /// The listener is given the id of each table whose segments a commit has changed.
  public void onWrite(LongConsumer listener) {
    onWrite = listener;
  }

  /// Publishes what another process has committed, in a database that commits nothing itself.
  public void follow(Version next) {
    try (Pin old = pin()) {
      Set<Long> kept = next.segments().stream().map(SegmentInfo::id).collect(Collectors.toSet());
      published.publish(
          old,
          next,
          List.of(),
          old.version().segments().stream().filter(each -> !kept.contains(each.id())).toList());
    }
  }

  Cluster cluster() {
    return cluster;
  }

  Claims claims() {
    return claims;
  }

  /// Frees segments that were never published.
  void discard(List<SegmentInfo> segments) {
    queue.discard(segments);
  }

  /// Applies the work to the latest version: all of it, or none if it throws. Returns the segments
  /// that have joined the database.
  ///
  /// @param lastStep runs once only the journal can fail
  List<SegmentInfo> commit(Pin base, Work work, Runnable lastStep) {
    return commit(
        base,
        latest -> {
          Draft draft = work.replayOn(latest, check);
          lastStep.run();
          return draft;
        });
  }

  /// Does nothing if the table has gone. Returns the segments that have joined the database.
  List<SegmentInfo> commit(Pin base, long tableId, Rewrite rewrite) {
    return commit(
        base,
        latest -> {
          Draft draft = new Draft(latest);
          if (draft.hasTable(tableId)) {
            draft.compact(tableId, rewrite, published.inUse());
          }
          return draft;
        });
  }

  private List<SegmentInfo> commit(Pin base, Function<Version, Draft> step) {
    Draft draft = queue.commit(base, step);
    draft.written().forEach(onWrite::accept);
    return draft.added();
  }

  private void free(List<SegmentInfo> segments) {
    if (!segments.isEmpty()) {
      cluster.members().drop(segments);
    }
  }
}
