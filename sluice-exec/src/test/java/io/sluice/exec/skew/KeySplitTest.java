package io.sluice.exec.skew;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.vector.FrequentKeys.Count;
import io.sluice.data.vector.ShardMap;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeySplitTest {
  @Test
  void splitsNoMoreKeysThanTheBalanceNeeds() {
    // The hashes 1 and 2 belong to the first of two nodes.
    Tally tally = new Tally(List.of(300L, 450L), 0, List.of(new Count(2, 50), new Count(1, 200)));

    assertThat(split(List.of(tally, tally), 0).keys().isEmpty()).isTrue();

    Tally heavier = new Tally(List.of(300L, 450L), 0, List.of(new Count(1, 900)));
    HotKeys keys = split(List.of(tally, heavier), 0).keys();
    assertThat(keys.contains(1)).isTrue();
    assertThat(keys.contains(2)).isFalse();
  }

  @Test
  void hotRowsLevelTheNodesAndMoveNoMoreThanThatNeeds() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int nodeCount = 2 + random.nextInt(7);
      long[] held = random.longs(nodeCount, 0, 2).map(has -> has * 5000).toArray();
      held[random.nextInt(nodeCount)] = 100_000;
      List<Tally> tallies =
          Arrays.stream(held)
              .mapToObj(
                  rows ->
                      new Tally(
                          random.longs(nodeCount, 0, 1000).boxed().toList(),
                          0,
                          List.of(new Count(1, rows))))
              .map(tally -> Tally.decode(tally.encode(), nodeCount))
              .toList();

      long[] loads = new long[nodeCount];
      for (int sender = 0; sender < nodeCount; sender++) {
        List<Long> sent = tallies.get(sender).sentRows();
        Arrays.setAll(loads, node -> loads[node] + sent.get(node));
        KeySplit split = split(tallies, sender);
        for (long left = held[sender]; left > 0; ) {
          KeySplit.Portion portion = split.take((int) Math.min(left, 2048));
          loads[portion.node()] += portion.rowCount();
          left -= portion.rowCount();
          assertThat(portion.node() == sender || held[sender] > 5000).isTrue();
        }
      }
      var spread = Arrays.stream(loads).summaryStatistics();
      assertThat(spread.getMax() - spread.getMin()).isLessThan(nodeCount);
    }
  }

  private static KeySplit split(List<Tally> tallies, int self) {
    return KeySplit.of(tallies, self, ShardMap.onePerNode(tallies.size()), _ -> false, _ -> true);
  }
}
