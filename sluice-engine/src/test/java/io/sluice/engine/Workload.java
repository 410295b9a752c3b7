package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Transactions of every kind, with what each leaves in the database. Every relation has a column
/// `i`, and a column `h` with its hash, which makes large segments too large for the log.
final class Workload {
  /// The values of `i`, ascending, by the names of the relations that exist.
  record State(Map<String, List<Long>> values) {
    State with(String name, LongStream added) {
      Map<String, List<Long>> next = new TreeMap<>(values);
      next.put(
          name,
          Stream.concat(values.getOrDefault(name, List.of()).stream(), added.boxed())
              .sorted()
              .toList());
      return new State(next);
    }

    State without(String name) {
      Map<String, List<Long>> next = new TreeMap<>(values);
      next.remove(name);
      return new State(next);
    }

    State mapped(String from, String to, UnaryOperator<LongStream> change) {
      return without(to)
          .with(to, change.apply(values.get(from).stream().mapToLong(Long::longValue)));
    }

    @Override
    public String toString() {
      return values.entrySet().stream()
          .map(
              each ->
                  "%s: %d rows, hash %d"
                      .formatted(each.getKey(), each.getValue().size(), each.getValue().hashCode()))
          .toList()
          .toString();
    }
  }

  record Step(String sql, UnaryOperator<State> effect) {
    void run(TestDatabase db) {
      try {
        db.run(sql);
      } catch (SluiceException failure) {
        db.run("ROLLBACK");
        throw failure;
      }
    }
  }

  static final State EMPTY = new State(Map.of());

  private static final List<String> NAMES = List.of("a", "b", "s.c", "d", "v");

  static final List<Step> STEPS =
      List.of(
          new Step("CREATE TABLE a (i bigint, h bigint)", s -> s.with("a", LongStream.empty())),
          new Step("INSERT INTO a " + series(1, 1), s -> s.with("a", LongStream.of(1))),
          new Step(
              "INSERT INTO a " + series(2, 12_000),
              s -> s.with("a", LongStream.rangeClosed(2, 12_000))),
          new Step(
              "CREATE TABLE b DISTRIBUTE BY HASH (i) AS " + series(1, 3000),
              s -> s.with("b", LongStream.rangeClosed(1, 3000))),
          new Step(
              "DELETE FROM a WHERE i % 3 = 0",
              s -> s.mapped("a", "a", all -> all.filter(i -> i % 3 != 0))),
          new Step(
              "BEGIN; UPDATE a SET i = -i, h = hash(-i) WHERE i < 10; DELETE FROM b WHERE i > 100; COMMIT",
              s ->
                  s.mapped("a", "a", all -> all.map(i -> i < 10 ? -i : i))
                      .mapped("b", "b", all -> all.filter(i -> i <= 100))),
          new Step("BEGIN; INSERT INTO a " + series(20_000, 32_000) + "; ROLLBACK", s -> s),
          new Step(
              "BEGIN; CREATE SCHEMA s; CREATE TABLE s.c DISTRIBUTE BY REPLICATION AS "
                  + series(1, 10_000)
                  + "; COMMIT",
              s -> s.with("s.c", LongStream.rangeClosed(1, 10_000))),
          new Step(
              "CREATE VIEW v AS SELECT 7::bigint AS i, hash(7::bigint) AS h",
              s -> s.with("v", LongStream.of(7))),
          new Step("ALTER TABLE b RENAME TO d", s -> s.mapped("b", "d", all -> all).without("b")),
          new Step(
              "UPDATE a SET i = i + 1, h = hash(i + 1)",
              s -> s.mapped("a", "a", all -> all.map(i -> i + 1))),
          new Step(
              "DELETE FROM a WHERE i > 50",
              s -> s.mapped("a", "a", all -> all.filter(i -> i <= 50))),
          new Step("VACUUM FULL", s -> s),
          new Step("DROP TABLE s.c", s -> s.without("s.c")),
          new Step("TRUNCATE d", s -> s.mapped("d", "d", _ -> LongStream.empty())),
          new Step("INSERT INTO d " + series(5, 6), s -> s.with("d", LongStream.of(5, 6))));

  private Workload() {}

  static String series(long first, long last) {
    return "SELECT i, hash(i) AS h FROM generate_series(%d::bigint, %d) t(i)"
        .formatted(first, last);
  }

  static State read(TestDatabase db) {
    State state = EMPTY;
    for (String name : NAMES) {
      try {
        state =
            state.with(
                name,
                Arrays.stream(
                    db.longs("SELECT CASE WHEN h = hash(i) THEN i ELSE -999 END FROM " + name)));
      } catch (SluiceException failure) {
        if (failure.state() != SqlState.UNDEFINED_TABLE
            && failure.state() != SqlState.INVALID_SCHEMA_NAME) {
          throw failure;
        }
      }
    }
    return state;
  }

  static State runAll(TestDatabase db) {
    State state = EMPTY;
    for (Step step : STEPS) {
      step.run(db);
      state = step.effect().apply(state);
    }
    return state;
  }
}
