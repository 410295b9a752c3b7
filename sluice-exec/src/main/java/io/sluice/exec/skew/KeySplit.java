package io.sluice.exec.skew;

import io.sluice.data.vector.FrequentKeys;
import io.sluice.data.vector.FrequentKeys.Count;
import io.sluice.data.vector.ShardMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/// The frozen set of hot keys for one input of a join, and where one node sends its rows of them.
/// Every node works out the same from the same tallies.
///
/// Hot rows fill up the nodes that have fewest others, and stay where they are as far as they can.
public final class KeySplit {
  /// The busiest node's rows over the mean, beyond which keys are split.
  private static final double TOLERATED_SKEW = 1.1;

  private final HotKeys keys;
  private final long[] rowsToSend;

  private KeySplit(HotKeys keys, long[] rowsToSend) {
    this.keys = keys;
    this.rowsToSend = rowsToSend;
  }

  public static KeySplit none() {
    return new KeySplit(HotKeys.NONE, new long[0]);
  }

  /// @param tallies of every node, in order
  /// @param isForced whether a key is hot whatever the balance
  /// @param isWorthwhile whether a key may be split to restore the balance
  public static KeySplit of(
      List<Tally> tallies,
      int self,
      ShardMap shards,
      Predicate<Count> isForced,
      Predicate<Count> isWorthwhile) {
    long[] loads = new long[tallies.size()];
    Arrays.setAll(
        loads, node -> tallies.stream().mapToLong(tally -> tally.sentRows().get(node)).sum());
    List<Count> suspects =
        FrequentKeys.totals(tallies.stream().flatMap(tally -> tally.asideRows().stream()));
    suspects.forEach(key -> loads[shards.nodeOf(key.hash())] += key.count());
    double mostRows = TOLERATED_SKEW * (double) Arrays.stream(loads).sum() / loads.length;

    List<Long> hot = new ArrayList<>();
    for (Count key : suspects) {
      int owner = shards.nodeOf(key.hash());
      if (isForced.test(key) || (double) loads[owner] > mostRows && isWorthwhile.test(key)) {
        hot.add(key.hash());
        loads[owner] -= key.count();
      }
    }
    HotKeys keys = HotKeys.of(hot);
    long[] held =
        tallies.stream()
            .mapToLong(
                tally ->
                    tally.asideRows().stream()
                        .filter(key -> keys.contains(key.hash()))
                        .mapToLong(Count::count)
                        .sum())
            .toArray();
    return new KeySplit(keys, deal(held, roomToLevel(loads, Arrays.stream(held).sum()), self));
  }

  public HotKeys keys() {
    return keys;
  }

  /// So many rows for one node.
  record Portion(int node, int rowCount) {}

  /// Takes at least one of so many hot rows off this node's hands.
  synchronized Portion take(int rowCount) {
    int node = 0;
    for (int other = 1; other < rowsToSend.length; other++) {
      node = rowsToSend[other] > rowsToSend[node] ? other : node;
    }
    int taken = Math.clamp(rowsToSend[node], 1, rowCount);
    rowsToSend[node] -= taken;
    return new Portion(node, taken);
  }

  /// What each node lacks of the lowest level that leaves room for the rows.
  private static long[] roomToLevel(long[] loads, long rowCount) {
    long[] sorted = Arrays.stream(loads).sorted().toArray();
    long total = rowCount;
    long level = Long.MAX_VALUE;
    for (int filled = 0; filled < sorted.length && sorted[filled] < level; filled++) {
      total += sorted[filled];
      level = Math.ceilDiv(total, filled + 1);
    }
    long reached = level;
    return Arrays.stream(loads).map(load -> Math.max(0, reached - load)).toArray();
  }

  /// How many of its rows `self` sends to each node.
  private static long[] deal(long[] held, long[] room, int self) {
    long[] portions = new long[held.length];
    portions[self] = Math.min(held[self], room[self]);
    for (int node = 0; node < held.length; node++) {
      long kept = Math.min(held[node], room[node]);
      held[node] -= kept;
      room[node] -= kept;
    }
    for (int sender = 0; sender <= self; sender++) {
      for (int node = 0; node < room.length; node++) {
        long rows = Math.min(held[sender], room[node]);
        held[sender] -= rows;
        room[node] -= rows;
        portions[node] += sender == self ? rows : 0;
      }
    }
    return portions;
  }
}
