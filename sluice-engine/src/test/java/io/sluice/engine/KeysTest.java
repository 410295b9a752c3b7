package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Hashes;
import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What case files cannot show of unique keys and indexes: messages, counts, plans and races.
@ParameterizedClass
@EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
class KeysTest {
  private final TestDatabase db;
  private final Session other;

  KeysTest(Topology topology) {
    db = new TestDatabase(topology);
    other = db.database.connect();
  }

  @AfterEach
  void close() {
    db.close();
  }

  /// The texts are PostgreSQL 18's.
  @Test
  void namesTheKeyAsPostgresDoes() {
    db.run(
        """
    SET TIME ZONE 'Asia/Tokyo';
    CREATE TABLE t (id int PRIMARY KEY, "At" timestamptz, c char(3), UNIQUE NULLS NOT DISTINCT ("At", c));
    INSERT INTO t VALUES (1, '2024-01-01 00:00+00', NULL), (2, NULL, 'a'), (3, NULL, NULL)""");
    assertFails(
        "INSERT INTO t VALUES (4, NULL, 'b'), (3, NULL, 'c'), (1, NULL, 'd')",
        "duplicate key value violates unique constraint \"t_pkey\"",
        "Key (id)=(3) already exists.");
    assertFails(
        "INSERT INTO t VALUES (4, '2024-01-01 09:00', NULL)",
        "duplicate key value violates unique constraint \"t_At_c_key\"",
        "Key (\"At\", c)=(2024-01-01 09:00:00+09, null) already exists.");
    db.run("UPDATE t SET c = 'a' WHERE id = 1");
    assertFails(
        "CREATE UNIQUE INDEX ON t (c)",
        "could not create unique index \"t_c_idx\"",
        "Key (c)=(a  ) is duplicated.");
  }

  @Test
  void refusesAFileWithARepeatedKey(@TempDir Path folder) throws IOException {
    db.run("CREATE TABLE t (id int PRIMARY KEY)");
    Path file = Files.writeString(folder.resolve("ids.csv"), "1\n2\n1\n");
    assertThat(db.failure("COPY t FROM '" + file + "' (FORMAT csv, HEADER false)").state())
        .isEqualTo(SqlState.UNIQUE_VIOLATION);
    assertThat(db.rows("TABLE t")).isEmpty();
  }

  @Test
  void tellsKeysWithOneTagApart() {
    // Each of these has a mixed hash of which only the last bits differ.
    String keys =
        LongStream.range(0, 40)
            .map(low -> Hashes.longOf(Hashes.longOf(1L << 40 | low)))
            .mapToObj(key -> "(" + key + ")")
            .collect(Collectors.joining(", "));
    String first = keys.substring(0, keys.indexOf(','));
    db.run(
        "CREATE TABLE t (id bigint PRIMARY KEY); INSERT INTO t VALUES "
            + keys.substring(first.length() + 1));
    assertThat(db.rows("SELECT * FROM t WHERE id = " + first)).isEmpty();
    db.run("INSERT INTO t VALUES " + first);
    assertThat(db.rows("SELECT count(*) FROM t WHERE id = " + first)).containsExactly("1");
    assertThat(db.failure("INSERT INTO t VALUES " + first).state())
        .isEqualTo(SqlState.UNIQUE_VIOLATION);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ROUNDROBIN", "REPLICATION", "HASH (id)", "HASH (n)"})
  void countsEachUpsertedRowOnce(String distribution) {
    db.run("CREATE TABLE t (id int PRIMARY KEY, n int) DISTRIBUTE BY " + distribution);
    assertThat(
            tag(
                "INSERT INTO t SELECT i % 20, i FROM generate_series(0, 29) AS s(i) ON CONFLICT DO NOTHING"))
        .isEqualTo("INSERT 0 20");
    assertThat(tag("INSERT INTO t VALUES (3, 0) ON CONFLICT DO NOTHING")).isEqualTo("INSERT 0 0");
    assertThat(
            tag(
                "INSERT INTO t SELECT i, 0 FROM generate_series(10, 24) AS s(i) ON CONFLICT (id) DO UPDATE SET id = t.id + 100, n = t.n + 1 WHERE t.id < 18"))
        .isEqualTo("INSERT 0 13");
    assertThat(tag("INSERT INTO t VALUES (1, 0) ON CONFLICT (id) DO UPDATE SET id = 200, n = 77"))
        .isEqualTo("INSERT 0 1");
    assertThat(db.rows("SELECT * FROM t WHERE id IN (1, 10, 18, 24, 110, 200) ORDER BY id"))
        .containsExactly("18|18", "24|0", "110|11", "200|77");
    assertThat(db.rows("SELECT id FROM t WHERE n = 77")).containsExactly("200");
    assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("25");
  }

  @Test
  void showsTheIndexThatAStatementUses() {
    db.run("CREATE TABLE t (id int PRIMARY KEY, a text, b int); CREATE INDEX ab ON t (a, b)");
    Map.of(
            "SELECT * FROM t WHERE id = 1",
            "Index Scan using t_pkey on t",
            "SELECT * FROM t WHERE id IN (1, 2) AND a = 'x' AND b = 1",
            "Index Scan using t_pkey on t",
            "UPDATE t SET b = 0 WHERE a = 'x' AND b IN (1, 2)",
            "Index Scan using ab on t",
            "DELETE FROM t AS u WHERE id = 1 OR id = 2",
            "Index Scan using t_pkey on t u",
            "INSERT INTO t VALUES (1), (2) ON CONFLICT (id) DO UPDATE SET b = 1",
            "Index Scan using t_pkey on t",
            "INSERT INTO t VALUES (1) ON CONFLICT DO NOTHING",
            "Index Scan using t_pkey on t",
            "SELECT * FROM t WHERE a = 'x'",
            "Seq Scan on t",
            "SELECT * FROM t WHERE id > 1",
            "Seq Scan on t")
        .forEach(
            (sql, scan) ->
                assertThat(String.join("\n", db.rows("EXPLAIN VERBOSE " + sql)))
                    .as(sql)
                    .contains(scan));
  }

  @Test
  void findsFewRowsInTheirOrderAndManyByScanning() {
    db.run(
        """
    CREATE TABLE t (i int, k text, parity int);
    CREATE INDEX ON t (k);
    CREATE INDEX ON t (parity);
    INSERT INTO t SELECT i, 'k' || i % 30000, i % 2 FROM generate_series(1, 100000) AS s(i);
    DELETE FROM t WHERE i = 30007""");

    assertThat(db.longs("SELECT i FROM t WHERE k IN ('k7', 'k5')"))
        .containsExactly(5, 7, 30005, 60005, 60007, 90005, 90007);
    assertThat(db.longs("SELECT count(*) FROM t WHERE parity = 1")).containsExactly(49_999);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ROUNDROBIN", "REPLICATION", "HASH (id)", "HASH (n)"})
  void commitsOnlyTheFirstOfTwoThatAddAKey(String distribution) {
    db.run("CREATE TABLE t (id int PRIMARY KEY, n int) DISTRIBUTE BY " + distribution);
    db.run("BEGIN; INSERT INTO t VALUES (1, 1), (2, 1)");
    other.execute("INSERT INTO t VALUES (2, 2)").close();
    assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
    db.run("BEGIN; INSERT INTO t VALUES (3, 1), (4, 1), (5, 1); DELETE FROM t WHERE id = 4");
    other.execute("INSERT INTO t VALUES (4, 2), (5, 2)").close();
    other.execute("DELETE FROM t WHERE id = 5").close();
    db.run("COMMIT");
    assertThat(db.rows("SELECT * FROM t ORDER BY id")).containsExactly("2|2", "3|1", "4|2", "5|1");
  }

  @Test
  void checksMoreKeysThanFitInMemory() {
    db.run(
        """
    SET memory_limit = '32MB';
    SET threads = 2;
    CREATE TABLE t (id bigint PRIMARY KEY)""");
    String load =
        "INSERT INTO t SELECT hash(i % DISTINCT_KEYS) FROM generate_series(1, 3000000) AS s(i)";
    assertThat(db.failure(load.replace("DISTINCT_KEYS", "2999999")).detail())
        .isEqualTo("Key (id)=(%s) already exists.", db.rows("SELECT hash(1::bigint)").getFirst());
    assertThat(tag(load.replace("DISTINCT_KEYS", "3000000"))).isEqualTo("INSERT 0 3000000");
  }

  private String tag(String sql) {
    try (Result result = db.session.execute(sql)) {
      return result.commandTag();
    }
  }

  private void assertFails(String sql, String message, String detail) {
    assertThat(db.failure(sql))
        .extracting(
            SluiceException.Report::state,
            SluiceException.Report::message,
            SluiceException.Report::detail)
        .containsExactly(SqlState.UNIQUE_VIOLATION, message, detail);
  }
}
