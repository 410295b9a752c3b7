package io.sluice.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class FrontierTest {
  @Test
  void minimumIsTheFirstOpenBatchInEveryOrderOfClosing() {
    forEachPermutation(
        new ArrayList<>(),
        5,
        order -> {
          Frontier frontier = new Frontier();
          TreeSet<Integer> open = new TreeSet<>(order);
          order.forEach(number -> frontier.move(Frontier.NONE, number, lane(number)));
          for (int number : order) {
            open.remove(number);
            assertThat(frontier.move(number, order.size(), BatchIndex.END))
                .isEqualTo(open.isEmpty() ? BatchIndex.END : lane(open.first()));
          }
        });
  }

  @Test
  void batchThatIsDrawnButNotReportedHoldsTheMinimumBack() {
    Frontier frontier = new Frontier();
    frontier.move(Frontier.NONE, 0, lane(0));
    assertThat(frontier.move(0, 2, lane(2))).isLessThanOrEqualTo(lane(1));
    assertThat(frontier.move(2, 3, BatchIndex.END)).isLessThanOrEqualTo(lane(1));
    assertThat(frontier.move(Frontier.NONE, 1, lane(1))).isEqualTo(lane(1));
    assertThat(frontier.move(1, 3, BatchIndex.END)).isEqualTo(BatchIndex.END);
  }

  @Test
  void reservationsBeyondTheEndDoNotHoldTheMinimumBack() {
    Frontier frontier = new Frontier();
    frontier.move(Frontier.NONE, 0, lane(0));
    frontier.move(Frontier.NONE, 1, lane(1));
    assertThat(frontier.move(0, 1, BatchIndex.END)).isEqualTo(BatchIndex.END);
  }

  @Test
  void minimumsGiveTheLeastAndIgnoreLateValues() {
    Minimums minimums = new Minimums(List.of(lane(0), lane(1)));
    assertThat(minimums.raise(1, lane(3))).isEqualTo(lane(0));
    assertThat(minimums.owesFrontier(1)).isFalse();
    assertThat(minimums.raise(0, BatchIndex.END)).isEqualTo(lane(3));
    assertThat(minimums.raise(1, lane(2))).isEqualTo(lane(3));
    assertThat(minimums.owesFrontier(1)).isTrue();
  }

  private static BatchIndex lane(int number) {
    return new BatchIndex(2 * number + 1, 0);
  }

  private static void forEachPermutation(
      List<Integer> prefix, int size, Consumer<List<Integer>> action) {
    if (prefix.size() == size) {
      action.accept(prefix);
    }
    for (int next = 0; next < size; next++) {
      if (!prefix.contains(next)) {
        prefix.add(next);
        forEachPermutation(prefix, size, action);
        prefix.removeLast();
      }
    }
  }
}
