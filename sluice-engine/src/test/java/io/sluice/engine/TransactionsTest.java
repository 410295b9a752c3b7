package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import io.sluice.sql.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/// What sessions see of each other, and what is left when they are done.
@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class TransactionsTest {
  private static final String MANY = "SELECT hash(i) AS h FROM generate_series(1, 200000) AS s(i)";
  private static final long MANY_BYTES = 200_000 * 8;

  private final TestDatabase db;
  private final Session other;
  @TempDir Path folder;

  TransactionsTest(Topology topology) {
    db = new TestDatabase(topology);
    other = db.database.connect();
    db.run("CREATE TABLE t (k integer, n integer); INSERT INTO t VALUES (1, 0), (2, 0)");
  }

  @AfterEach
  void close() {
    db.close();
  }

  /// Returns the last statement's tag.
  private static String run(Session session, String script) {
    String tag = "";
    for (Script.Piece piece : Script.split(script)) {
      try (Result result = session.execute(piece.text())) {
        TestDatabase.cells(result);
        tag = result.commandTag();
      }
    }
    return tag;
  }

  private void inParallel(int sessionCount, BiConsumer<Session, Integer> work) {
    try (ExecutorService clients = Executors.newFixedThreadPool(sessionCount)) {
      IntStream.range(0, sessionCount)
          .mapToObj(
              client ->
                  CompletableFuture.runAsync(
                      () -> {
                        try (Session session = db.database.connect()) {
                          work.accept(session, client);
                        }
                      },
                      clients))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  @Test
  void theSnapshotIsTakenAtTheFirstQuery() {
    db.run("BEGIN; SET threads = 2");
    run(other, "INSERT INTO t VALUES (3, 0)");
    db.run("SELECT 1; INSERT INTO t VALUES (4, 0); CREATE TABLE mine (i integer)");
    run(other, "INSERT INTO t VALUES (5, 0); DELETE FROM t WHERE k = 1; ALTER TABLE t RENAME TO u");
    assertThat(db.rows("SELECT k FROM t")).containsExactly("1", "2", "3", "4");
    assertThat(run(other, "TABLE u")).isEqualTo("SELECT 3");
    assertThatThrownBy(() -> run(other, "TABLE mine")).hasMessageContaining("does not exist");
    db.run("UPDATE t SET n = 1 WHERE k IN (2, 4); COMMIT");
    assertThat(db.rows("TABLE u ORDER BY k")).containsExactly("2|1", "3|0", "4|1", "5|0");
  }

  @Test
  void theSecondOfTwoConflictingTransactionsFails() {
    String conflicts =
        """
        UPDATE t SET n = 1 WHERE k = 1 | DELETE FROM t WHERE k = 1
        INSERT INTO t VALUES (3, 0) | TRUNCATE t
        INSERT INTO t VALUES (3, 0) | ALTER TABLE t ADD z integer
        INSERT INTO t VALUES (3, NULL) | ALTER TABLE t ALTER n SET NOT NULL
        UPDATE t SET n = 1 | DROP TABLE t
        ALTER TABLE t RENAME k TO a | ALTER TABLE t RENAME n TO b
        CREATE VIEW v AS TABLE t | DROP TABLE t
        CREATE VIEW v AS TABLE t | ALTER TABLE t RENAME TO u
        CREATE VIEW v AS TABLE t | ALTER TABLE t DROP n
        CREATE TABLE u (i integer) | CREATE VIEW u AS SELECT 1
        CREATE TABLE s.u (i integer) | DROP SCHEMA s
        """;
    for (String line : conflicts.lines().toList()) {
      List<String> pair = List.of(line.split("\\|", -1));
      for (List<String> order : List.of(pair, pair.reversed())) {
        db.run("DROP SCHEMA IF EXISTS public, s CASCADE; CREATE SCHEMA public; CREATE SCHEMA s");
        db.run("CREATE TABLE t AS SELECT 1 AS k, 0 AS n");
        db.run("BEGIN; CREATE TABLE lost (i integer);" + order.getFirst());
        run(other, order.getLast());
        assertThat(db.failure("COMMIT").state())
            .as("%s", order)
            .isEqualTo(SqlState.SERIALIZATION_FAILURE);
        assertThat(db.failure("TABLE lost").state()).isEqualTo(SqlState.UNDEFINED_TABLE);
      }
    }
  }

  @Test
  void twoTransactionsCannotTakeOneNameForIndexes() {
    db.run("CREATE TABLE u (k integer); BEGIN; CREATE INDEX i ON t (k)");
    run(other, "CREATE INDEX i ON u (k)");
    assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
    db.run("BEGIN; CREATE TABLE j (k integer)");
    run(other, "CREATE INDEX j ON u (k)");
    assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
  }

  @Test
  void vacuumNeedsToBeOnItsOwn() {
    assertThat(run(other, "VACUUM (FULL, ANALYZE off) t")).isEqualTo("VACUUM");
    assertThat(db.failure("VACUUM missing").state()).isEqualTo(SqlState.UNDEFINED_TABLE);
    assertThat(db.failure("VACUUM (fast) t").state()).isEqualTo(SqlState.SYNTAX_ERROR);
    db.run("BEGIN");
    assertThat(db.failure("VACUUM").state()).isEqualTo(SqlState.ACTIVE_SQL_TRANSACTION);
    db.run("ROLLBACK");
    db.session.beginImplicitly();
    assertThat(db.failure("VACUUM").state()).isEqualTo(SqlState.ACTIVE_SQL_TRANSACTION);
  }

  @Test
  void statementsOnTheirOwnAllSucceed() {
    inParallel(
        4,
        (session, client) -> {
          for (int i = 0; i < 15; i++) {
            run(session, "CREATE TABLE IF NOT EXISTS log (i integer)");
            assertThat(run(session, "UPDATE t SET n = n + 1 WHERE k = 1 RETURNING n"))
                .isEqualTo("UPDATE 1");
            run(session, "INSERT INTO t (k, n) VALUES (3, 1)");
            if (i % 5 == 0) {
              run(session, "ALTER TABLE t ADD c%s_%s integer".formatted(client, i));
            }
          }
        });
    assertThat(db.rows("SELECT k, sum(n) FROM t GROUP BY k ORDER BY k"))
        .containsExactly("1|60", "2|0", "3|60");
  }

  @Test
  void transfersKeepTheTotal() {
    inParallel(
        4,
        (session, client) -> {
          for (int done = 0; done < 5; ) {
            run(
                session,
                "BEGIN; UPDATE t SET n = n - 1 WHERE k = 1; UPDATE t SET n = n + 1 WHERE k = 2");
            assertThat(db.rows("SELECT sum(n) FROM t")).containsExactly("0");
            try {
              run(session, "COMMIT");
              done++;
            } catch (SluiceException lost) {
              assertThat(lost.state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
            }
          }
        });
    assertThat(db.rows("TABLE t ORDER BY k")).containsExactly("1|-20", "2|20");
  }

  @Test
  void rowsAreFreedOnceNoOneCanSeeThem() {
    String scripts =
        """
        CREATE TABLE m AS %1$s; TRUNCATE m
        CREATE TABLE m AS %1$s; DELETE FROM m
        CREATE TABLE m AS %1$s; ALTER TABLE m ALTER h TYPE boolean USING true
        CREATE TABLE m (h bigint); BEGIN; INSERT INTO m %1$s; ROLLBACK
        CREATE TABLE m (h bigint); BEGIN; INSERT INTO m %1$s; DELETE FROM m; COMMIT
        CREATE TABLE m (h bigint); BEGIN; SAVEPOINT a; INSERT INTO m %1$s; ROLLBACK TO a
        CREATE TEMP TABLE m ON COMMIT DELETE ROWS AS %1$s
        """
            .formatted(MANY);
    // A reader that started earlier holds none of them.
    run(other, "BEGIN; TABLE t");
    db.run("CREATE TABLE m AS " + MANY);
    long limit = db.usedBytes() - MANY_BYTES / 2;
    for (String script : scripts.lines().toList()) {
      db.run("ROLLBACK; DROP TABLE m;" + script);
      assertThat(db.usedBytes()).as(script).isLessThan(limit);
    }
    run(
        other,
        "COMMIT; CREATE TEMP TABLE own AS %1$s; BEGIN; CREATE TABLE pending AS %1$s"
            .formatted(MANY));
    assertThat(db.failure("TABLE own").state()).isEqualTo(SqlState.UNDEFINED_TABLE);
    other.close();
    assertThat(db.usedBytes()).isLessThan(limit);
  }

  @Test
  void aResultOutlivesItsTransaction() {
    db.run("SET result_buffer = '16kB'; SET exchange_buffer = '16kB'");
    for (String end : List.of("ROLLBACK", "COMMIT; DROP TABLE m")) {
      db.run("BEGIN; CREATE TABLE m AS SELECT i FROM generate_series(0::bigint, 499999) AS s(i)");
      try (Result result = db.session.execute("TABLE m")) {
        db.run(end + "; CREATE OR REPLACE TABLE noise AS " + MANY);
        TestDatabase.assertSame(TestDatabase.longs(result), LongStream.range(0, 500_000));
      }
    }
  }

  @Test
  void aRewriteKeepsTheOrder() {
    db.run("CREATE TABLE m AS SELECT i FROM generate_series(0::bigint, 499999) AS s(i)");
    db.run(
        "SET preserve_insertion_order = off; ALTER TABLE m ADD z integer; RESET preserve_insertion_order");
    TestDatabase.assertSame(db.longs("TABLE m"), LongStream.range(0, 500_000));
  }

  @Test
  void aLongTransactionOfSmallInsertsCommitsBesideAnother() {
    db.run("BEGIN");
    IntStream.range(0, 500).forEach(i -> db.run("INSERT INTO t VALUES (3, " + i + ")"));
    run(other, "INSERT INTO t VALUES (4, 0)");
    db.run("COMMIT");
    TestDatabase.assertSame(db.longs("SELECT n FROM t WHERE k = 3"), LongStream.range(0, 500));
  }

  @Test
  void anExportAndItsWriteHappenTogetherOrNotAtAll() throws IOException {
    Path file = folder.resolve("out.csv");
    String export = "COPY (DELETE FROM t RETURNING 1 / (k - %s) AS q) TO '" + file + "'";
    assertThat(db.failure(export.replace("%s", "2")).state()).isEqualTo(SqlState.DIVISION_BY_ZERO);
    assertThat(folder).isEmptyDirectory();
    assertThat(run(db.session, export.replace("%s", "0"))).isEqualTo("COPY 2");
    assertThat(Files.readAllLines(file)).endsWith("1", "0");
    assertThat(db.rows("TABLE t")).isEmpty();
  }

  @Test
  void anExportThatLosesARaceWritesOnlyWhatItCommits() throws IOException {
    String export = "COPY (UPDATE t SET n = n + 1 WHERE k = 1 RETURNING n) TO ";
    inParallel(
        4,
        (session, client) ->
            IntStream.range(0, 5)
                .forEach(
                    i -> run(session, export + "'%s/%s_%s.csv'".formatted(folder, client, i))));
    List<Integer> exported = new ArrayList<>();
    try (var files = Files.newDirectoryStream(folder)) {
      for (Path file : files) {
        exported.add(Integer.valueOf(Files.readAllLines(file).getLast()));
      }
    }
    assertThat(exported)
        .containsExactlyInAnyOrderElementsOf(IntStream.rangeClosed(1, 20).boxed().toList());
  }

  @Test
  void theSharedMemoryLimitIsRolledBackToo() {
    db.run("SET memory_limit = '300MB'; BEGIN; SET memory_limit = '200MB'; ROLLBACK");
    assertThat(db.rows("SHOW memory_limit")).containsExactly("300MB");
    db.run("BEGIN");
    run(other, "SET memory_limit = '250MB'");
    db.run("SET threads = 1; RESET ALL; ROLLBACK");
    assertThat(db.rows("SHOW memory_limit")).containsExactly("250MB");
  }

  @Test
  void commandTagsArePostgres() {
    String tags =
        """
        START TRANSACTION | START TRANSACTION
        SAVEPOINT a | SAVEPOINT
        ROLLBACK TO a | ROLLBACK
        RELEASE a | RELEASE
        END | COMMIT
        ABORT | ROLLBACK
        CREATE SCHEMA s | CREATE SCHEMA
        ALTER TABLE t ADD z integer | ALTER TABLE
        CREATE TABLE u AS TABLE t WITH NO DATA | CREATE TABLE AS
        PREPARE p AS UPDATE t SET n = $1 | PREPARE
        EXECUTE p(1) | UPDATE 2
        EXPLAIN EXECUTE p(1) | EXPLAIN
        DEALLOCATE ALL | DEALLOCATE ALL
        TRUNCATE t | TRUNCATE TABLE
        SET threads TO DEFAULT | SET
        BEGIN | BEGIN
        """;
    for (String line : tags.lines().toList()) {
      String[] parts = line.split(" \\| ", -1);
      assertThat(run(db.session, parts[0])).isEqualTo(parts[1]);
    }
    assertThat(db.failure("SET TRANSACTION ISOLATION LEVEL SERIALIZABLE").state())
        .isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
    assertThat(run(db.session, "COMMIT")).isEqualTo("ROLLBACK");
  }
}
