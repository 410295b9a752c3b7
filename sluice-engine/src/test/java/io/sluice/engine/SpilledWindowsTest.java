package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/// Windows that go to disk, beside the same windows in memory. [WindowsTest] checks both against
/// DuckDB.
class SpilledWindowsTest {
  private static final int SEEDS = Integer.getInteger("sluice.windows", 30);
  private static final String LOAD =
      """
    CREATE TABLE t AS
    SELECT id, CASE WHEN id % 10 < 8 THEN 0 ELSE id % 37 END AS hot,
      nullif(id * 104729 % 997, 5) AS many, 'customer ' || id * 31 % 503 AS name,
      nullif(id * id % 1009, 7) AS v, (id * 13 % 2003 * 0.25)::numeric(9,2) AS price,
      (id * 29 % 811 - 400) * 0.5::float8 AS ratio, nullif(id * 7 % 5, 2) AS few,
      (id * 7919 % 12007 - 6000)::integer AS step,
      TIMESTAMP '2020-01-20' + id * 17 % 2500 * INTERVAL '1 hour' AS moment
    FROM generate_series(1::bigint, 9000) s(id)\
    """;
  private static final List<String> PARTITIONS =
      List.of(
          "",
          "",
          "PARTITION BY hot",
          "PARTITION BY few",
          "PARTITION BY many",
          "PARTITION BY name, few");
  private static final List<String> KEYS =
      List.of("v", "few", "price", "ratio", "moment", "name", "hot");
  private static final List<String> OF_POSITIONS =
      List.of(
          "row_number()",
          "ntile(7)",
          "ntile(few::integer + 1)",
          "lag(name)",
          "lead(v, 3000, -1)",
          "lag(price, step)",
          "first_value(name)",
          "last_value(v)",
          "nth_value(id, 700)");
  private static final List<String> OF_PEERS =
      List.of(
          "rank()",
          "dense_rank()",
          "percent_rank()",
          "cume_dist()",
          "count(*)",
          "count(v)",
          "sum(v)",
          "sum(price) FILTER (WHERE few > 1)",
          "sum(ratio)",
          "avg(price)",
          "min(name)",
          "max(moment)",
          "min(ratio)",
          "bit_xor(id)",
          "bool_or(v = 3)",
          "var_samp(v)",
          "sum(moment - TIMESTAMP '2020-01-01')",
          "sum(price::numeric * 1e20)");
  private static final String RARE_NAMES = "string_agg(name, ',') FILTER (WHERE id % 900 = 0)";

  @Test
  void giveWhatTheyGiveInMemory() {
    try (TestDatabase one = new TestDatabase(TestDatabase.Topology.ONE_NODE);
        TestDatabase three = new TestDatabase(TestDatabase.Topology.THREE_NODES_ENCODED)) {
      one.run(LOAD);
      three.run(LOAD + "; SET work_mem = '64kB'; SET stream_min_rows = 1");

      for (int seed = 0; seed < SEEDS; seed++) {
        String query = query(new Random(seed * 7919L));
        one.run("RESET work_mem");
        List<List<String>> expected = one.cells(query);
        one.run("SET work_mem = '64kB'");
        // The table keeps what the first run has cached of it.
        long used = one.usedBytes();
        assertSameRows(one.cells(query), expected, query);
        assertThat(one.usedBytes()).as(query).isEqualTo(used);
        if (seed % 3 == 0) {
          assertSameRows(three.cells(query), expected, query);
        }
        if (seed % 10 == 0) {
          assertThat(one.analyze(query.replace(" ORDER BY 1", "")).total("Spilled Bytes"))
              .as(query)
              .isPositive();
        }
      }
    }
  }

  @Test
  void spanNodes() {
    String query =
        """
    SELECT id, rank() OVER w, dense_rank() OVER w, cume_dist() OVER w, sum(v) OVER w, max(name) OVER w,
      sum(price) OVER (w ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)
    FROM t WINDOW w AS (ORDER BY %s) ORDER BY 1\
    """;
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.THREE_NODES_ENCODED)) {
      db.run(LOAD + "; SET stream_min_rows = 1");
      for (String key : List.of("hot", "v DESC", "name")) {
        db.run("RESET work_mem");
        List<List<String>> expected = db.cells(query.formatted(key));
        db.run("SET work_mem = '64kB'");
        assertSameRows(db.cells(query.formatted(key)), expected, key);
      }
      assertThat(db.rows("EXPLAIN " + query.formatted("hot")))
          .anyMatch(line -> line.contains("RANGE"));
    }
  }

  @Test
  void findFaultsInOffsets() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run(LOAD + "; SET work_mem = '64kB'");
      long used = db.usedBytes();
      assertThat(
              db.failure(
                      "SELECT sum(v) OVER (ORDER BY id ROWS (SELECT min(step) FROM t) PRECEDING) FROM t")
                  .state())
          .isEqualTo(SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE);
      assertThat(
              db.failure(
                      "SELECT sum(v) OVER (ORDER BY id), nth_value(v, 8000 - id::integer) OVER (ORDER BY id) FROM t")
                  .state())
          .isEqualTo(SqlState.INVALID_ARGUMENT_FOR_NTH_VALUE);
      assertThat(db.usedBytes()).isEqualTo(used);
    }
  }

  private static void assertSameRows(
      List<List<String>> actual, List<List<String>> expected, String query) {
    assertThat(actual.size()).as(query).isEqualTo(expected.size());
    for (int row = 0; row < expected.size(); row++) {
      if (!actual.get(row).equals(expected.get(row))) {
        assertThat(actual.get(row)).as(query).isEqualTo(expected.get(row));
      }
    }
  }

  private static String query(Random random) {
    String unit = pick(List.of("ROWS", "RANGE", "GROUPS"), random);
    String key = pick(KEYS, random);
    // Peers come in no order, so a call sees them one by one only where the id tells them apart.
    boolean isUnique = unit.equals("ROWS") || unit.equals("GROUPS") && random.nextBoolean();
    int start = random.nextInt(4);
    int end = Math.max(1, start + random.nextInt(5 - start));
    if (unit.equals("RANGE") && key.equals("name")) {
      start = start / 2 * 2;
      end = Math.max(2, (end + 1) / 2 * 2);
    }
    List<String> calls = new ArrayList<>(List.of("rank()"));
    for (int call = 0; call < 4; call++) {
      calls.add(pick(isUnique && call < 2 ? OF_POSITIONS : OF_PEERS, random));
    }
    if (isUnique && random.nextInt(3) == 0) {
      calls.add(RARE_NAMES);
    }
    return "SELECT id, %s OVER w FROM t WINDOW w AS (%s ORDER BY %s %s NULLS %s%s %s BETWEEN %s AND %s EXCLUDE %s) ORDER BY 1"
        .formatted(
            String.join(" OVER w, ", calls),
            pick(PARTITIONS, random),
            key,
            pick(List.of("ASC", "DESC"), random),
            pick(List.of("FIRST", "LAST"), random),
            isUnique ? ", id" : "",
            unit,
            bound(start, unit, key, random),
            bound(end, unit, key, random),
            pick(List.of("NO OTHERS", "NO OTHERS", "CURRENT ROW", "GROUP", "TIES"), random));
  }

  private static String bound(int reach, String unit, String key, Random random) {
    String offset =
        unit.equals("RANGE") && key.equals("moment")
            ? pick(List.of("INTERVAL '1 month'", "INTERVAL '5 hours'"), random)
            : pick(List.of("0", "1", "40", "300", "5000", "(SELECT max(few) FROM t)"), random);
    return List.of(
            "UNBOUNDED PRECEDING",
            offset + " PRECEDING",
            "CURRENT ROW",
            offset + " FOLLOWING",
            "UNBOUNDED FOLLOWING")
        .get(reach);
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
