package io.sluice.exec.aggregate;

import static io.sluice.exec.aggregate.AggregateRun.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.TestTask;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Result types, scales and errors, by PostgreSQL's rules.
class AggregatesTest {
  private static final SqlType WIDEST = SqlType.numeric(38, 0);
  private static final BigDecimal HUGE = new BigDecimal("9e37").setScale(0);

  private final TestTask task = new TestTask();

  @AfterEach
  void close() {
    task.close();
  }

  @Test
  void sumsWiden() {
    assertThat(compute("sum", SqlType.INTEGER, 2147483647L, 1L)).isEqualTo(2147483648L);
    assertThat(compute("sum", SqlType.BIGINT, Long.MAX_VALUE, Long.MAX_VALUE))
        .isEqualTo(new BigDecimal("18446744073709551614"));
    assertThat(compute("sum", SqlType.NUMERIC, new BigDecimal("1.5"), new BigDecimal("2.500")))
        .isEqualTo(new BigDecimal("4.000"));
    assertThat(compute("sum", SqlType.REAL, 0.5, 0.25)).isEqualTo(0.75);
  }

  @Test
  void averagesHaveTheScaleOfADivision() {
    assertThat(compute("avg", SqlType.INTEGER, 1L, 2L, null))
        .isEqualTo(new BigDecimal("1.5000000000000000"));
    assertThat(compute("avg", SqlType.INTEGER, 1L, 0L, 0L))
        .isEqualTo(new BigDecimal("0.33333333333333333333"));
    assertThat(compute("avg", SqlType.DOUBLE, 1.0, 2.0)).isEqualTo(1.5);
    assertThat(compute("avg", SqlType.INTERVAL, new Interval(1, 0, 0), new Interval(0, 0, 0)))
        .isEqualTo(new Interval(0, 15, 0));
  }

  @Test
  void aggregatesOfNothingAreNull() {
    for (SqlType type :
        List.of(SqlType.INTEGER, SqlType.NUMERIC, SqlType.DOUBLE, SqlType.INTERVAL)) {
      for (String name : List.of("sum", "avg", "min")) {
        assertThat(compute(name, type)).isNull();
        assertThat(compute(name, type, null, null)).isNull();
      }
    }
  }

  @Test
  void onlyTheTotalCanOverflow() {
    for (SqlType type : List.of(WIDEST, SqlType.NUMERIC)) {
      for (BigDecimal up : List.of(HUGE, HUGE.negate())) {
        BigDecimal down = up.negate();
        assertThat(compute("sum", type, up, up, up, up, up, down, down, down, down)).isEqualTo(up);
        assertOverflows(type, up, up);
      }
    }
    assertOverflows(SqlType.DOUBLE, 1e308, 1e308);
  }

  @Test
  void sumsOfQuotientsShedDigitsToFit() {
    LaneVectorBuilder values = new LaneVectorBuilder(SqlType.NUMERIC, Allocator.HEAP, 2);
    values.appendWide(666, 0, 30 | Numerics.INEXACT);
    values.appendWide(1_000_000_000, 0, 0);
    List<Chunk> chunks = List.of(new Chunk(new Vector[] {values.build()}, 2));
    assertThat(run("sum", SqlType.NUMERIC).single(chunks, 1).getFirst())
        .containsExactly(new BigDecimal("1000000000.0000000000000000000000000007"));
  }

  @Test
  void sumsFloatsByGroup() {
    List<SqlType> types = List.of(SqlType.INTEGER, SqlType.DOUBLE);
    List<List<Object>> rows = List.of(List.of(1L, 0.5), List.of(2L, -4.0), List.of(1L, 1.0));
    AggregateRun run = new AggregateRun(types, 1, task).call("sum", 1).call("count", NONE);
    assertThat(run.single(TestTask.chunks(types, rows), 1))
        .containsExactlyInAnyOrder(List.of(1L, 1.5, 2L), List.of(2L, -4.0, 1L));
  }

  private void assertOverflows(SqlType type, Object... values) {
    assertThatThrownBy(() -> compute("sum", type, values))
        .isInstanceOfSatisfying(
            SluiceException.class,
            error -> {
              assertThat(error.state()).isEqualTo(SqlState.NUMERIC_VALUE_OUT_OF_RANGE);
              assertThat(error.report().offset()).isEqualTo(AggregateRun.CALL_OFFSET);
            });
  }

  private AggregateRun run(String name, SqlType type) {
    return new AggregateRun(List.of(type), 0, task).call(name, 0);
  }

  /// The result, which must be the same in one phase and in two.
  private Object compute(String name, SqlType type, Object... values) {
    List<Chunk> chunks = new ArrayList<>();
    for (Object value : values) {
      chunks.addAll(TestTask.chunks(List.of(type), List.of(Collections.singletonList(value))));
    }
    List<List<Object>> rows = run(name, type).single(chunks, 2);
    assertThat(run(name, type).inPhases(chunks, new Random(0))).hasSize(1).isEqualTo(rows);
    return rows.getFirst().getFirst();
  }
}
