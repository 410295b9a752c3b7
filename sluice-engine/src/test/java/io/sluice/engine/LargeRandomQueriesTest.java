package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.engine.TestDatabase.PlanKind;
import io.sluice.engine.TestDatabase.Topology;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random queries over larger tables give DuckDB's rows on every topology and distribution, with
/// tiny buffers and a tiny `work_mem` too, and straight over Parquet.
class LargeRandomQueriesTest {
  private static final int FIRST_SEED = Integer.getInteger("sluice.large.seed", 0);
  private static final int QUERIES = Integer.getInteger("sluice.large.queries", 150);
  private static final List<String> DISTRIBUTIONS =
      List.of("HASH (id)", "ROUNDROBIN", "REPLICATION", "HASH (id)", "HASH (k, id)");

  private static final List<String> WORK_MEMS = List.of("0", "'1kB'", "0", "'256kB'", "0", "0");

  @Test
  void answersAreDuckDbs(@TempDir Path folder) throws SQLException {
    List<TestDatabase> databases = Arrays.stream(Topology.values()).map(TestDatabase::new).toList();
    TestDatabase overFiles = new TestDatabase(Topology.values()[0]);
    List<String> differences = new ArrayList<>();
    try (Duck duck = new Duck()) {
      int turn = 0;
      for (Map.Entry<String, Integer> table : RandomQueries.TABLES.entrySet()) {
        String contents = RandomQueries.contents(table.getValue());
        duck.run("CREATE TABLE %s AS %s".formatted(table.getKey(), contents));
        Path file = folder.resolve(table.getKey() + ".parquet");
        duck.run("COPY %s TO '%s' (ROW_GROUP_SIZE 20000)".formatted(table.getKey(), file));
        overFiles.run("CREATE VIEW %s AS SELECT * FROM '%s'".formatted(table.getKey(), file));
        for (TestDatabase db : databases) {
          db.run(
              "CREATE TABLE %s DISTRIBUTE BY %s AS %s"
                  .formatted(
                      table.getKey(), DISTRIBUTIONS.get(turn++ % DISTRIBUTIONS.size()), contents));
        }
      }
      for (int seed = FIRST_SEED; seed < FIRST_SEED + QUERIES && differences.size() < 8; seed++) {
        String target = seed % 7 < 2 ? DISTRIBUTIONS.get(seed % DISTRIBUTIONS.size()) : null;
        String sql = new RandomQueries(seed).next(target != null);
        List<String> expected = sorted(duck.cells(sql));
        Map<String, TestDatabase> subjects = new LinkedHashMap<>();
        for (int index : List.of(0, 1 + seed % (databases.size() - 1))) {
          subjects.put(Topology.values()[index].name(), databases.get(index));
        }
        subjects.put("Parquet", overFiles);
        for (Map.Entry<String, TestDatabase> subject : subjects.entrySet()) {
          TestDatabase db = subject.getValue();
          db.run(
              "SET threads = %d; SET exchange_buffer = %d; SET statement_timeout = '60s'"
                  .formatted(1 + seed % 4, seed % 5 == 0 ? 1 : 0));
          db.force(seed % 11 < 3 ? PlanKind.values()[seed % 11] : PlanKind.FQS);
          db.run(
              "SET stream_min_rows = %s; SET enable_broadcast = %s"
                  .formatted(seed % 3 == 0 ? "DEFAULT" : 0, seed % 13 > 4));
          db.run("SET work_mem = " + WORK_MEMS.get(seed % 17 % WORK_MEMS.size()));
          String difference = difference(db, sql, target, expected);
          if (difference != null) {
            differences.add(
                "%nseed %d on %s: %s%n  %s".formatted(seed, subject.getKey(), sql, difference));
            break;
          }
        }
      }
    } finally {
      databases.forEach(TestDatabase::close);
      overFiles.close();
    }
    assertThat(String.join("", differences)).isEmpty();
  }

  /// With a distribution, the rows go through a table that has it.
  private static String difference(
      TestDatabase db, String sql, String distribution, List<String> expected) {
    List<String> actual;
    try {
      if (distribution != null) {
        db.run(
            "CREATE OR REPLACE TABLE stored DISTRIBUTE BY %s AS %s".formatted(distribution, sql));
      }
      actual = sorted(db.cells(distribution == null ? sql : "TABLE stored"));
    } catch (SluiceException failure) {
      return failure.report().toString();
    }
    int row = Arrays.mismatch(actual.toArray(), expected.toArray());
    return row < 0
        ? null
        : "%d rows, not %d; row %d is %s, not %s"
            .formatted(
                actual.size(),
                expected.size(),
                row,
                actual.stream().skip(row).findFirst(),
                expected.stream().skip(row).findFirst());
  }

  private static List<String> sorted(List<List<String>> rows) {
    return Duck.comparable(rows).stream().sorted().toList();
  }
}
