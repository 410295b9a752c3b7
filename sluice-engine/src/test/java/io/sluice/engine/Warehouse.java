package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/// Eight nodes with three tables, and the same tables in DuckDB, which judges every answer.
///
/// No table is hashed on `account`, which is unique. In `orders`, `customer` is even, `payer` is 1
/// in half of the rows, and `referrer` is NULL in six of ten.
final class Warehouse implements AutoCloseable {
  static final int NODES = 8;
  static final int ORDERS = 40_000;
  static final int CUSTOMERS = 20_000;
  static final int REGIONS = 50;

  /// The busiest node's rows over the mean, up to which work counts as even.
  static final double EVEN = 1.2;

  static final String NOT_ADAPTIVE = "enable_adaptive_stream = off";
  static final String NO_FILTERS = "enable_runtime_filter = off";
  static final String NO_BROADCAST = "enable_broadcast = off";
  static final String NO_SPLITS = "skew_option = off";

  final TestDatabase db = new TestDatabase(new Database(NODES, (direct, _) -> direct));
  private final Duck duck = new Duck();

  Warehouse() throws SQLException {
    db.run("SET stream_min_rows = 2000");
    create(
        "TABLE orders",
        "HASH (id)",
        """
        SELECT i AS id, i * 7 % 20000 + 1 AS customer, i % 400 + 1 AS shop,
          CASE WHEN i % 2 = 0 THEN 1 ELSE i % 20000 + 1 END AS payer,
          CASE WHEN i % 5 >= 3 THEN i % 20000 + 1 END AS referrer, i * 31 % 1009 AS amount
        FROM generate_series(1, 40000) g (i)
        """);
    create(
        "TABLE customers",
        "HASH (id)",
        "SELECT i AS id, 20001 - i AS account, i % 50 AS region FROM generate_series(1, 20000) g (i)");
    create(
        "TABLE shops",
        "HASH (id)",
        "SELECT i AS id, i % 50 AS region FROM generate_series(1, 400) g (i)");
  }

  /// @param table `TABLE name` or `TEMP TABLE name`
  void create(String table, String distribution, String query) throws SQLException {
    db.run("CREATE %s DISTRIBUTE BY %s AS %s".formatted(table, distribution, query));
    duck.run("CREATE %s AS %s".formatted(table, query));
  }

  void change(String statement) throws SQLException {
    db.run(statement);
    duck.run(statement);
  }

  void defineInDuck(String macro) throws SQLException {
    duck.run("CREATE MACRO " + macro);
  }

  /// Runs a query once, and checks its answer against DuckDB's.
  ///
  /// @param settings each as `name = value`, for this query only
  List<String> answer(String query, String... settings) throws SQLException {
    List<String> answer = with(settings, () -> Duck.comparable(db.cells(query)));
    assertThat(answer).as(query).isEqualTo(Duck.comparable(duck.cells(query)));
    return answer;
  }

  /// Checks the answer likewise, and then runs the query under EXPLAIN ANALYZE.
  Run run(String query, String... settings) throws SQLException {
    return new Run(answer(query, settings), with(settings, () -> JoinProfile.of(db, query)));
  }

  private <T> T with(String[] settings, Supplier<T> work) {
    Arrays.stream(settings).forEach(setting -> db.run("SET " + setting));
    try {
      return work.get();
    } finally {
      Arrays.stream(settings).forEach(setting -> db.run("RESET " + setting.split(" ", 2)[0]));
    }
  }

  record Run(List<String> answer, JoinProfile profile) {
    long bytes() {
      return profile.bytesSent();
    }

    List<String> values(String label) {
      return profile.values(label);
    }

    List<String> operators() {
      return values("Node Type");
    }

    List<String> diagnoses() {
      return values("Diagnosis");
    }

    /// The types of the streams between data nodes that moved rows.
    List<String> streams() {
      return profile.streamTypes().stream()
          .filter(type -> !type.equals("GATHER") && !type.equals("LOCAL"))
          .toList();
    }

    /// What all operators put out whose name contains the text.
    long rows(String operator) {
      return Arrays.stream(rowsPerNode(operator)).sum();
    }

    /// The busiest node's part of those rows, over an even part.
    double skew(String operator) {
      long busiest = Arrays.stream(rowsPerNode(operator)).max().orElseThrow();
      return (double) busiest * NODES / (double) rows(operator);
    }

    private long[] rowsPerNode(String operator) {
      List<MatchResult> found =
          Pattern.compile(
                  "(?s)\"Node Type\": \"[^\"]*%s.*?\"Rows Per Node\": \\[([^]]*)]"
                      .formatted(Pattern.quote(operator)))
              .matcher(profile.json())
              .results()
              .toList();
      assertThat(found).as("%s in %s", operator, profile.json()).isNotEmpty();
      long[] rows = new long[NODES];
      for (MatchResult each : found) {
        String[] counts = each.group(1).split(", ", -1);
        for (int node = 0; node < counts.length; node++) {
          rows[node] += Long.parseLong(counts[node]);
        }
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    try (duck) {
      db.close();
    }
  }
}
