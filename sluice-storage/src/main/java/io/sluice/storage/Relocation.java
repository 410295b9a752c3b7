package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/// Says where a compaction has put the rows that it moved, so that a transaction which began before
/// can still delete them. Immutable.
///
/// Rows keep their order within a lane, which is a shard, a replica, or else the whole table. So
/// the n-th row that left a lane is the n-th that arrived in it.
public final class Relocation {
  /// @param moved counted from `firstRow`
  /// @param rank how many rows left the lane before
  private record Source(long lane, long rank, int firstRow, int rowCount, long[] moved) {}

  private record Target(long segmentId, int firstRow, int rowCount) {}

  private final Map<Long, List<Source>> sourcesBySegment = new HashMap<>();

  /// For each lane, by rank.
  private final Map<Long, NavigableMap<Long, Target>> targets = new HashMap<>();

  Relocation(TableDefinition table, List<Span> from, List<Span> to) {
    Map<Long, Long> left = new HashMap<>();
    for (Span span : from) {
      PlacedSegment.Extent extent = span.extent();
      BitSet moved = span.liveRows();
      long lane = lane(table, span);
      long count = moved.cardinality();
      if (count > 0) {
        sourcesBySegment
            .computeIfAbsent(span.segment().id(), _ -> new ArrayList<>())
            .add(
                new Source(
                    lane,
                    left.merge(lane, count, Long::sum) - count,
                    extent.firstRow(),
                    extent.rowCount(),
                    moved.toLongArray()));
      }
    }
    Map<Long, Long> arrived = new HashMap<>();
    for (Span span : to) {
      PlacedSegment.Extent extent = span.extent();
      long lane = lane(table, span);
      long rank = arrived.merge(lane, (long) extent.rowCount(), Long::sum) - extent.rowCount();
      targets
          .computeIfAbsent(lane, _ -> new TreeMap<>())
          .put(rank, new Target(span.segment().id(), extent.firstRow(), extent.rowCount()));
    }
    if (!left.equals(arrived)) {
      throw new SluiceException(
          SqlState.INTERNAL_ERROR,
          "compacting \"%s\" read the rows %s but wrote %s".formatted(table.name(), left, arrived));
    }
  }

  public Set<Long> sourceIds() {
    return sourcesBySegment.keySet();
  }

  public List<Long> targetIds() {
    return targets.values().stream()
        .flatMap(lane -> lane.values().stream())
        .map(Target::segmentId)
        .toList();
  }

  /// The same rows, named by where they are now.
  public List<Deletion> forward(List<Deletion> deletions) {
    if (deletions.stream().noneMatch(each -> sourcesBySegment.containsKey(each.segmentId()))) {
      return deletions;
    }
    Map<Long, BitSet> rows = new HashMap<>();
    for (Deletion deletion : deletions) {
      BitSet staying = (BitSet) deletion.rows().clone();
      for (Source source : sourcesBySegment.getOrDefault(deletion.segmentId(), List.of())) {
        move(source, staying, rows);
      }
      if (!staying.isEmpty()) {
        rows.put(deletion.segmentId(), staying);
      }
    }
    return rows.entrySet().stream()
        .map(each -> new Deletion(each.getKey(), each.getValue()))
        .toList();
  }

  private void move(Source source, BitSet staying, Map<Long, BitSet> arrived) {
    long[] wanted =
        staying.get(source.firstRow(), source.firstRow() + source.rowCount()).toLongArray();
    NavigableMap<Long, Target> lane = requireNonNull(targets.get(source.lane()));
    long rankOfWord = source.rank();
    for (int word = 0; word < Math.min(wanted.length, source.moved().length); word++) {
      long moved = source.moved()[word];
      for (long bits = wanted[word] & moved; bits != 0; bits &= bits - 1) {
        long rank = rankOfWord + Long.bitCount(moved & (Long.lowestOneBit(bits) - 1));
        Map.Entry<Long, Target> target = requireNonNull(lane.floorEntry(rank));
        arrived
            .computeIfAbsent(target.getValue().segmentId(), _ -> new BitSet(0))
            .set(target.getValue().firstRow() + (int) (rank - target.getKey()));
        staying.clear(source.firstRow() + word * Long.SIZE + Long.numberOfTrailingZeros(bits));
      }
      rankOfWord += Long.bitCount(moved);
    }
  }

  static long lane(TableDefinition table, Span span) {
    return table.distribution() instanceof Distribution.Replication
        ? span.shard()
        : span.segment().info().firstHash();
  }
}
