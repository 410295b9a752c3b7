package io.sluice.exec.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.exchange.Budget;
import io.sluice.exchange.Exchange;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// The sizes of one seeded run on plain threads.
record Shape(int seed, int tasks, int permits, int rowsPerChunk, long budgetBytes) {
  static final int MORSEL_COUNT = 20;
  private static final int COUNT = Integer.getInteger("sluice.shapes", 12);

  static List<Shape> all() {
    Random random = new Random(1);
    long[] budgets = {1, 4 << 10, 8 << 20};
    return IntStream.range(0, COUNT)
        .mapToObj(
            seed ->
                new Shape(
                    seed,
                    random.nextInt(1, 6),
                    random.nextInt(1, 5),
                    random.nextInt(1, 129),
                    budgets[seed % budgets.length]))
        .toList();
  }

  Rig newRig() {
    return new Rig(tasks, permits);
  }

  Random random() {
    return new Random(seed);
  }

  Budget budget() {
    return Budget.of(budgetBytes);
  }

  Numbers numbers(long first) {
    return Numbers.random(new Random(seed + first), first, rowsPerChunk, MORSEL_COUNT);
  }

  /// Each task of a union's two branches may add a chunk to the budgets.
  void assertBoundHeld(Exchange exchange) {
    long chunkBytes = 128 * Long.BYTES + 256;
    assertThat(exchange.usage().peakBytes())
        .isLessThanOrEqualTo(budget().residentBytes() + 2L * tasks * chunkBytes);
  }
}
