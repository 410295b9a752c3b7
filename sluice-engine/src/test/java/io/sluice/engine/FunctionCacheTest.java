package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.function.JavaFunction;
import java.math.BigDecimal;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class FunctionCacheTest {
  private static final int ROWS = 12_000;
  private static final long CALL_NANOS = 5000;

  private final TestDatabase db;
  private final int nodes;
  private final AtomicLong calls = new AtomicLong();

  FunctionCacheTest(TestDatabase.Topology topology) {
    db = new TestDatabase(topology);
    nodes = topology.nodes;
    db.run(
        """
        SET threads = 1;
        CREATE TABLE t DISTRIBUTE BY HASH (i) AS
        SELECT i::bigint, i::bigint % 100 AS k, nullif(i % 5, 0)::bigint AS gappy
        FROM generate_series(1, 12000) i
        """);
    register(JavaFunction.of("twice", LongUnaryOperator.class, n -> slowly(2 * n)).immutable());
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void aCostlyFunctionRunsOnceForEachArgumentOnEachNode() {
    assertCalls("SELECT sum(twice(k)) FROM t", "1188000", 100);
    assertCalls("SELECT count(*) FROM t WHERE twice(k) < 20", "1200", 100);
    assertCalls("SELECT sum(twice(i % 10) + i) FROM t", "72114000", 10);
    assertCalls("SELECT sum(CASE WHEN k < 3 THEN twice(k) END) FROM t", "720", 3);
  }

  @Test
  void argumentsNeedNotRepeatSoon() {
    assertCalls("SELECT sum(twice(i % 4000)) FROM t", "47988000", 4000);
  }

  @Test
  void allArgumentsMakeTheKey() {
    register(
        JavaFunction.of("mix", LongBinaryOperator.class, (a, b) -> slowly(a * 10 + b)).stable());
    assertCalls("SELECT sum(mix(i % 3, i % 4)) FROM t", "138000", 12);
    assertCalls("SELECT count(mix(i % 2, gappy)) FROM t", "9600", 8);
  }

  @Test
  void nullIsAnArgumentAndAResult() {
    register(
        JavaFunction.of(
                "label",
                Long.class,
                String.class,
                n -> slowly(n == null ? "none" : n == 1 ? null : "n" + n))
            .immutable()
            .calledOnNullInput());
    assertThat(db.rows("SELECT label(gappy), count(*) FROM t GROUP BY 1 ORDER BY 1"))
        .containsExactly("n2|2400", "n3|2400", "n4|2400", "none|2400", "null|2400");
    assertThat(calls.get()).isBetween(5L, 5L * nodes);
  }

  @Test
  void equalValuesThatPrintDifferentlyAreDifferentArguments() {
    register(
        JavaFunction.of("shown", BigDecimal.class, String.class, n -> slowly(n.toString()))
            .immutable());
    register(JavaFunction.of("inverse", DoubleUnaryOperator.class, x -> slowly(1 / x)).immutable());
    assertThat(db.rows("SELECT DISTINCT shown(round(1::numeric, (i % 3)::int)) FROM t ORDER BY 1"))
        .containsExactly("1", "1.0", "1.00");
    assertThat(db.rows("SELECT DISTINCT inverse(0::float8 * (i % 2 - 0.5)) FROM t ORDER BY 1"))
        .containsExactly("-Infinity", "Infinity");
    assertThat(calls.get()).isBetween(5L, 5L * nodes);
  }

  @Test
  void theBodyOfAnSqlFunctionIsCached() {
    db.run(
        """
        CREATE FUNCTION tag(n bigint) RETURNS text IMMUTABLE
        RETURN regexp_replace('n' || twice(n), '[0-9]$', '#') || twice(n + 100)
        """);
    assertCalls("SELECT count(*) FROM t WHERE tag(i % 50) = 'n1#210'", "240", 100);
  }

  @Test
  void volatileFunctionsAndTheSettingCallForEveryRow() {
    register(JavaFunction.of("each", LongUnaryOperator.class, n -> slowly(n)));
    db.run("SELECT sum(each(k)) FROM t");
    assertThat(calls.getAndSet(0)).isEqualTo(ROWS);
    db.run("SET enable_function_cache = off; SELECT sum(twice(k)) FROM t");
    assertThat(calls.get()).isEqualTo(ROWS);
  }

  @Test
  void noResultOutlivesItsStatement() {
    AtomicLong offset = new AtomicLong();
    register(
        JavaFunction.of("moved", LongUnaryOperator.class, n -> slowly(n + offset.get())).stable());
    assertThat(db.rows("SELECT max(moved(k)) FROM t")).containsExactly("99");
    offset.set(1);
    assertThat(db.rows("SELECT max(moved(k)) FROM t")).containsExactly("100");
  }

  @Test
  void onlyARowThatReachesTheCallFails() {
    register(JavaFunction.of("part", LongUnaryOperator.class, n -> slowly(100 / n)).immutable());
    SluiceException.Report cached = db.failure("SELECT sum(part(k)) FROM t");
    assertThat(db.rows("SELECT count(*) FROM t WHERE k * i <> 0 AND part(k) > 40"))
        .containsExactly("240");
    assertThat(db.rows("SELECT max(CASE WHEN k > 0 THEN part(k) END) FROM t"))
        .containsExactly("100");
    db.run("SET enable_function_cache = off");
    assertThat(db.failure("SELECT sum(part(k)) FROM t")).isEqualTo(cached);
  }

  @Test
  void theCacheIsBoundedAndGivesWayToTheMemoryLimit() {
    db.run("SET memory_limit = '24MB'");
    assertThat(
            db.rows(
                """
                SELECT sum(length(regexp_replace(repeat('x', 500) || i, '^x', '')))
                FROM generate_series(100000, 139999) i
                """))
        .containsExactly(Integer.toString(40_000 * 505));
  }

  private void assertCalls(String query, String answer, long distinct) {
    calls.set(0);
    assertThat(db.rows(query)).containsExactly(answer);
    assertThat(calls.get()).as(query).isBetween(distinct, distinct * nodes);
  }

  /// A function that took no time would rightly do without the cache.
  private <T> T slowly(T result) {
    calls.incrementAndGet();
    for (long end = System.nanoTime() + CALL_NANOS; System.nanoTime() < end; ) {
      Thread.onSpinWait();
    }
    return result;
  }

  private void register(JavaFunction function) {
    db.database.functions().register(function);
  }
}
