package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// What statements do to a database, above all when they fail.
@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class StatementsTest {
  private static final String ENDLESS =
      "SELECT i FROM generate_series(1, 1000000000000000) AS s(i) WHERE i % 2 = 2";

  private final TestDatabase db;
  @TempDir Path folder;

  StatementsTest(Topology topology) {
    db = new TestDatabase(topology);
    db.run(
        "CREATE TABLE t (i integer NOT NULL, s text) DISTRIBUTE BY HASH (i); INSERT INTO t VALUES (1, 'a')");
  }

  @AfterEach
  void close() {
    db.close();
  }

  /// The statement fails at the place where `marker` starts, and leaves the table as it was.
  private SluiceException.Report assertFails(String sql, String state, String marker) {
    SluiceException.Report report = db.failure(sql);
    assertThat(report.state().code()).as("%s", report).isEqualTo(state);
    if (marker != null) {
      assertThat(report.offset()).as("%s", report).isEqualTo(sql.indexOf(marker));
    }
    assertThat(db.rows("TABLE t")).containsExactly("1|a");
    return report;
  }

  @Test
  void badSqlHasItsPlace() {
    assertFails("INSERT INTO t SELEC 1", "42601", "SELEC");
    assertThat(assertFails("SELECT ss FROM t", "42703", "ss").hint()).contains("\"s\"");
    assertFails("SELECT * FROM nowhere", "42P01", "nowhere");
    assertFails("SELECT i FROM t FOR UPDATE", "0A000", null);
    assertFails("SET threads = 0", "22023", "threads");
    assertFails("SET thread = 1", "42704", "thread");
  }

  @Test
  void aMissingFileIsNamed() {
    String path = "'" + folder.resolve("absent.csv") + "'";
    assertThat(assertFails("COPY t FROM " + path, "58P01", path).message()).contains("absent.csv");
  }

  @Test
  void aMalformedRowHasItsLineAndLoadsNothing() throws IOException {
    Path file = folder.resolve("rows.csv");
    Files.write(
        file,
        IntStream.range(0, 1_500_000)
            .mapToObj(i -> i == 1_400_000 ? "oops,x" : i + ",some text")
            .toList());
    SluiceException.Report report = assertFails("COPY t FROM '" + file + "'", "22P02", null);
    assertThat(report.message()).contains("oops");
    assertThat(report.context()).contains("rows.csv", "line 1400001");
  }

  @Test
  void anOverflowHasItsPlaceAndWritesNothing() {
    String late = "SELECT i * 2000, 'x' AS s FROM generate_series(1, 1500000) AS g(i)";
    assertFails("INSERT INTO t " + late, "22003", "* 2000");
    assertFails("CREATE OR REPLACE TABLE t AS " + late, "22003", "* 2000");
    assertFails("INSERT INTO t VALUES (2, 'b') RETURNING i * 2147483647", "22003", "* 2147483647");
    assertFails("INSERT INTO t VALUES (2, 'b'), (NULL, 'c')", "23502", null);
    for (String target :
        List.of("out.parquet'", "out.csv'", "parts' (FORMAT csv, PARTITION_BY (s))")) {
      assertFails("COPY (%s) TO '%s/%s".formatted(late, folder, target), "22003", "* 2000");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void aTimeoutOrACancellationStopsAWrite() {
    db.run("SET statement_timeout = '50ms'");
    assertThat(db.failure("INSERT INTO t (i) " + ENDLESS).message()).contains("statement timeout");
    db.run("RESET statement_timeout");
    Cancellation cancellation = new Cancellation();
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS).execute(cancellation::cancel);
    assertThatThrownBy(
            () -> db.session.execute("INSERT INTO t (i) " + ENDLESS, List.of(), cancellation))
        .hasMessageContaining("user request");
    assertThat(db.rows("TABLE t")).containsExactly("1|a");
  }

  @Test
  void aQueryBeyondTheMemoryLimitFailsAlone() {
    db.run("SET memory_limit = '32MB'");
    assertFails(
        "SELECT string_agg(repeat('x', 100), '') FROM generate_series(1, 400000)", "53200", null);
  }

  @Test
  void anOpenResultKeepsItsSnapshot() {
    db.run(
        "CREATE TABLE big AS SELECT i FROM generate_series(0::bigint, 999999) AS s(i); SET result_buffer = '16kB'; SET exchange_buffer = '16kB'");
    try (Result result = db.session.execute("TABLE big")) {
      db.run(
          "DROP TABLE big; CREATE TABLE other AS SELECT -i AS i FROM generate_series(0::bigint, 999999) AS s(i)");
      TestDatabase.assertSame(TestDatabase.longs(result), LongStream.range(0, 1_000_000));
    }
  }

  @Test
  void concurrentInsertsAllArrive() {
    try (ExecutorService clients = Executors.newFixedThreadPool(4)) {
      for (int client = 0; client < 4; client++) {
        clients.execute(
            () -> {
              try (Session session = db.database.connect()) {
                IntStream.range(0, 50)
                    .forEach(i -> session.execute("INSERT INTO t VALUES (" + i + ", 'b')").close());
              }
            });
      }
    }
    assertThat(db.rows("SELECT count(*), sum(i) FROM t WHERE s = 'b'")).containsExactly("200|4900");
  }

  @Test
  void commandTagsArePostgres() {
    Map<String, String> tags = new LinkedHashMap<>();
    tags.put("INSERT INTO t VALUES (2, 'b'), (3, 'c')", "INSERT 0 2");
    tags.put("CREATE TABLE u DISTRIBUTE BY REPLICATION AS TABLE t", "SELECT 3");
    tags.put("CREATE TABLE IF NOT EXISTS u AS TABLE t", "CREATE TABLE AS");
    tags.put(
        "WITH w AS (INSERT INTO u TABLE t RETURNING i) INSERT INTO t SELECT max(i) FROM w",
        "INSERT 0 1");
    tags.put("COPY u TO '" + folder.resolve("u.csv") + "'", "COPY 6");
    tags.put("COPY u FROM '" + folder.resolve("u.csv") + "'", "COPY 6");
    tags.put("ANALYZE", "ANALYZE");
    tags.put("CREATE VIEW v AS TABLE u", "CREATE VIEW");
    tags.put("DROP TABLE u CASCADE", "DROP TABLE");
    tags.forEach(
        (sql, tag) -> assertThat(db.session.execute(sql).commandTag()).as(sql).isEqualTo(tag));
    assertThat(db.failure("TABLE v").state()).isEqualTo(SqlState.UNDEFINED_TABLE);
  }

  @Test
  void aViewGuardsItsTable() {
    db.run("CREATE VIEW v AS SELECT i FROM t");
    assertFails("DROP TABLE t", "2BP01", null);
    assertFails("DROP TABLE v", "42809", "v");
    assertFails("CREATE TABLE v (i integer)", "42P07", null);
  }

  @Test
  void settingsShowAsTheyWereSet() {
    db.run(
        "SET memory_limit = '1.5GB'; SET statement_timeout = 120000; SET enable_cte_batch_scan TO false");
    assertThat(db.rows("SHOW memory_limit")).containsExactly("1536MB");
    assertThat(db.rows("SHOW statement_timeout")).containsExactly("2min");
    assertThat(db.rows("SHOW enable_cte_batch_scan")).containsExactly("off");
  }

  @Test
  void closingTheDatabaseStopsARunningStatement() {
    Result result = db.session.execute(ENDLESS);
    CompletableFuture<?> fetch = CompletableFuture.supplyAsync(result::next);
    db.database.close();
    assertThatThrownBy(fetch::join).hasMessageContaining("closed");
  }
}
