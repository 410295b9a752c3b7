package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// `sluice_nodes`, `sluice_queries`, and stopping statements from SQL.
class ActivityTest {
  private static final String ENDLESS = "SELECT i FROM generate_series(1, 1000000000000) g (i)";

  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED);

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void listsTheNodesOfThisProcess() {
    long pid = ProcessHandle.current().pid();
    assertThat(db.rows("SELECT name, role, state, address, pid, shards FROM sluice_nodes"))
        .containsExactly(
            "cn1|coordinator|up|null|" + pid + "|0",
            "dn1|data|up|null|" + pid + "|1",
            "dn2|data|up|null|" + pid + "|1");
  }

  @Test
  void listsStatementsWithTheirRowsAndErrors() {
    db.run("CREATE TABLE t AS SELECT i FROM generate_series(1, 5000) g (i); SELECT * FROM t");
    assertThatThrownBy(() -> db.run("SELECT 1 / (i - 5000) FROM t WHERE i = 5000"));
    assertThatThrownBy(() -> db.run("SELEC"));
    assertThat(
            db.rows(
                """
        SELECT left(query, 8), state, rows, sqlstate, ended = started + duration FROM sluice_queries
        WHERE id > 1 AND pid = pg_backend_pid() AND username = current_user
          AND started BETWEEN now() - interval '10 minutes' AND now()"""))
        .containsExactly(
            "CREATE T|finished|5000|null|t",
            "SELECT *|finished|5000|null|t",
            "SELECT 1|failed|0|22012|t",
            "SELEC|failed|0|42601|t",
            "SELECT l|running|0|null|null");
  }

  @Test
  void countsMemoryAndSpillOfAllNodesWhileAStatementRunsAndAfterwards() {
    db.run(
        "CREATE TABLE t AS SELECT hash(i) AS h FROM generate_series(1, 600000) g (i); SET work_mem = '1MB'");
    String usage =
        "SELECT state, memory_bytes > 0, spilled_bytes > 1000000 FROM sluice_queries WHERE query LIKE 'SELECT h %'";
    try (Result result = db.session.execute("SELECT h FROM t ORDER BY h")) {
      result.next();
      assertThat(db.rows(usage)).containsExactly("running|t|t");
    }
    assertThat(db.rows(usage)).containsExactly("finished|t|t");
  }

  @Test
  void theListIsBoundedAndQuickStatementsDoNotPushOutFailures() {
    assertThatThrownBy(() -> db.run("SELECT '" + "x".repeat(100_000) + "'::int"));
    for (int i = 0; i < 1500; i++) {
      db.rows("SHOW threads");
    }
    assertThat(
            db.rows(
                "SELECT count(*) FROM sluice_queries WHERE state = 'finished' AND duration < interval '1 second'"))
        .singleElement()
        .satisfies(count -> assertThat(Long.parseLong(count)).isBetween(990L, 1000L));
    assertThat(
            db.rows(
                "SELECT length(query) < 8200, length(error) < 8200 FROM sluice_queries WHERE state = 'failed'"))
        .containsExactly("t|t");
  }

  @Test
  void noPasswordShowsWhereverItsTextIsCut() {
    db.run("CREATE USER ann PASSWORD 'hush'");
    for (int padding = 8150; padding < 8175; padding++) {
      db.run("ALTER USER ann /*" + "x".repeat(padding) + "*/ PASSWORD 'hush hush hush'");
    }
    assertThatThrownBy(() -> db.rows("ALTER USER ann PASSWORD hush"));
    assertThat(
            db.rows(
                "SELECT query, error FROM sluice_queries UNION ALL SELECT query, '' FROM pg_stat_activity"))
        .hasSizeGreaterThan(27)
        .noneMatch(row -> row.contains("hu"));
  }

  @Test
  void cancellingStopsAStatementAndKeepsItsSession() {
    try (Session other = db.database.connect();
        Result result = other.execute(ENDLESS)) {
      assertThat(
              db.rows(
                  "SELECT pg_cancel_backend(pid) FROM sluice_queries WHERE query = '"
                      + ENDLESS
                      + "' AND state = 'running'"))
          .containsExactly("t");
      assertThatThrownBy(result::next).hasMessage("canceling statement due to user request");
      assertThat(db.rows("SELECT state, sqlstate FROM sluice_queries WHERE pid = " + other.id()))
          .containsExactly("cancelled|57014");
      assertThat(
              db.rows(
                  "SELECT pg_cancel_backend(%d), pg_cancel_backend(-1), pg_terminate_backend(-1)"
                      .formatted(other.id())))
          .containsExactly("t|f|f");
      assertThat(rows(other, "SELECT pg_backend_pid()"))
          .containsExactly(String.valueOf(other.id()));
    }
    assertThatThrownBy(() -> db.run("SELECT pg_cancel_backend(pg_backend_pid())"))
        .hasMessage("canceling statement due to user request");
  }

  @Test
  void terminatingRollsBackAndClosesASession() throws InterruptedException {
    try (Session other = db.database.connect()) {
      rows(other, "BEGIN");
      rows(other, "CREATE TABLE t AS SELECT 1");
      assertThat(
              db.rows(
                  "SELECT query, pg_terminate_backend(pid) FROM pg_stat_activity WHERE state = 'idle in transaction'"))
          .containsExactly("CREATE TABLE t AS SELECT 1|t");
      for (int attempt = 0;
          attempt < 1000 && db.rows("SELECT pid FROM pg_stat_activity").size() > 1;
          attempt++) {
        Thread.sleep(10);
      }
      assertThatThrownBy(() -> other.execute("COMMIT")).hasMessage("the connection is closed");
      assertThat(db.rows("SELECT to_regclass('t')")).containsExactly("null");
    }
  }

  @Test
  void aUserSeesAndStopsOnlyItsOwn() {
    db.run("CREATE USER ann");
    Client ann =
        new Client(
            db.database.access().role("ann").orElseThrow().id(), Map.of(), Client.EMBEDDED.input());
    try (Session first = db.database.connect(ann);
        Session second = db.database.connect(ann);
        Result running = second.execute(ENDLESS)) {
      assertThatThrownBy(() -> db.run("SELECT 'private'::int"));
      assertThat(
              rows(
                  first,
                  "SELECT DISTINCT query, rows, memory_bytes, error FROM sluice_queries WHERE username = 'sluice'"))
          .containsExactly("<insufficient privilege>|null|null|null");
      assertThat(
              rows(
                  first, "SELECT query, state FROM pg_stat_activity WHERE pid <> pg_backend_pid()"))
          .containsExactly("<insufficient privilege>|null", ENDLESS + "|active");
      assertThatThrownBy(() -> rows(first, "SELECT pg_cancel_backend(" + db.session.id() + ")"))
          .hasMessage("permission denied to cancel query");
      assertThatThrownBy(() -> rows(first, "SELECT pg_terminate_backend(" + db.session.id() + ")"))
          .hasMessage("permission denied to terminate process");
      assertThat(rows(first, "SELECT pg_cancel_backend(" + second.id() + ")")).containsExactly("t");
      assertThatThrownBy(running::next).hasMessageContaining("canceling");
      db.run("ALTER USER ann SUPERUSER");
      assertThat(rows(first, "SELECT query FROM sluice_queries WHERE state = 'failed'"))
          .contains("SELECT 'private'::int");
    }
  }

  private static List<String> rows(Session session, String sql) {
    try (Result result = session.execute(sql)) {
      return TestDatabase.cells(result).stream().map(cells -> String.join("|", cells)).toList();
    }
  }
}
