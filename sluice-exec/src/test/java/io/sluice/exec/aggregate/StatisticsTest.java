package io.sluice.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.TestTask;
import io.sluice.exec.rows.RandomRows;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Statistics over many chunks, in one phase and in two.
class StatisticsTest {
  private final TestTask task = new TestTask();
  private final Random random = new Random(3);

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void countsFewValuesExactlyAndManyClosely() {
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.TEXT);
    List<List<Object>> rows = new ArrayList<>();
    for (long size : new long[] {0, 1, 2, 3, 5, 17, 255, 256, 257, 258, 300, 3000, 40_000}) {
      rows.add(Arrays.asList(size, null));
      for (long value = 0; value < 2 * size; value++) {
        rows.add(List.of(size, size + " " + value / 2));
      }
    }
    Collections.shuffle(rows, random);
    AggregateRun run = new AggregateRun(types, 1, task).call("approx_count_distinct", 1);
    List<List<Object>> counts = run.single(RandomRows.chunks(types, rows, random), 1);
    for (List<Object> row : counts) {
      long size = (Long) row.getFirst();
      assertThat((Long) row.getLast()).isCloseTo(size, withinPercentage(size <= 256 ? 0 : 5));
    }
    assertThat(run.inPhases(RandomRows.chunks(types, rows.reversed(), random), random))
        .containsExactlyInAnyOrderElementsOf(counts);
  }

  @Test
  void roundsRootsAsBigIntegersDo() {
    for (int trial = 0; trial < 20_000; trial++) {
      BigInteger root = new BigInteger(1 + trial % 59, random);
      // The last square that rounds down, its neighbours, and those of the exact square.
      BigInteger edge = root.multiply(trial % 2 == 0 ? root : root.add(BigInteger.ONE));
      BigInteger square = edge.add(BigInteger.valueOf(trial % 3 - 1)).abs();
      assertThat(Spread.squareRoot(square.longValue(), Numerics.highHalf(square)))
          .isEqualTo((square.shiftLeft(2).sqrt().longValueExact() + 1) / 2);
    }
  }

  /// The numbers from 1 to n have the variance n(n + 1)/12, however far they are shifted.
  @Test
  void findsASmallVarianceFarFromZero() {
    int count = 11_999;
    List<SqlType> types = List.of(SqlType.BIGINT, SqlType.NUMERIC, SqlType.DOUBLE, SqlType.DOUBLE);
    List<List<Object>> rows = new ArrayList<>();
    for (long i = 1; i <= count; i++) {
      BigDecimal huge = BigDecimal.TEN.pow(37).add(BigDecimal.valueOf(i));
      rows.add(List.of(Long.MAX_VALUE - i, huge, 1e11 + (double) i, 7.0 - (double) (3 * i)));
    }
    Collections.shuffle(rows, random);
    AggregateRun run = new AggregateRun(types, 0, task);
    run.call("variance", 0).call("variance", 1).call("variance", 2);
    run.call(
        "regr_slope", List.of(run.column(3), run.column(2)), AggregateRun.NONE, false, List.of());
    List<Chunk> chunks = RandomRows.chunks(types, rows, random);
    for (List<Object> row :
        List.of(run.single(chunks, 3).getFirst(), run.inPhases(chunks, random).getFirst())) {
      assertThat((BigDecimal) row.get(0)).isEqualByComparingTo("11999000");
      assertThat((BigDecimal) row.get(1)).isEqualByComparingTo("11999000");
      assertThat((Double) row.get(2)).isCloseTo(11_999_000, withinPercentage(1e-6));
      assertThat((Double) row.get(3)).isCloseTo(-3, withinPercentage(1e-6));
    }
  }
}
