package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.nio.file.Path;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What no case file can show: refusals, files, messages and several sessions.
class ConstraintsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE TABLE x (a int REFERENCES t)",
        "CREATE TABLE x (a int, CONSTRAINT f FOREIGN KEY (a) REFERENCES t (a))",
        "CREATE TABLE x (a int, EXCLUDE USING btree (a WITH =))",
        "CREATE TABLE x (a int UNIQUE DEFERRABLE)",
        "CREATE TABLE x (a int, PRIMARY KEY (a) INITIALLY DEFERRED)",
        "CREATE TABLE x (a int CHECK (a > 0) NOT ENFORCED)",
        "CREATE TABLE x (a int UNIQUE WITH (fillfactor = 50))",
        "CREATE TABLE x (a int, b int GENERATED ALWAYS AS (a + 1) STORED)",
        "ALTER TABLE t ADD CHECK (a > 0) NOT VALID",
        "ALTER TABLE t ADD NOT NULL a NOT VALID",
        "ALTER TABLE t ADD b int REFERENCES t",
        "ALTER TABLE t ADD CHECK (a < nextval('t_id_seq'))",
        "ALTER TABLE t ADD CHECK (a < total())",
        "CREATE UNIQUE INDEX ON t ((a + 1))",
        "CREATE UNIQUE INDEX ON t (a, abs(a))",
        "CREATE UNIQUE INDEX ON t (a) WHERE a > 0",
        "CREATE INDEX ON t (a int4_ops)",
        "CREATE INDEX ON t USING gin (a)"
      })
  void refusesWhatItDoesNotEnforce(String sql) {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run(
          "CREATE TABLE t (id serial, a int); CREATE FUNCTION total() RETURNS bigint RETURN (SELECT sum(a) FROM t)");
      SluiceException.Report report = db.failure(sql);
      assertThat(report.state()).as(report.message()).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
      assertThat(report.hint()).isNotEmpty();
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
  void copyChecksAndNumbersItsRows(TestDatabase.Topology topology, @TempDir Path folder) {
    try (TestDatabase db = new TestDatabase(topology)) {
      Path file = folder.resolve("rows.csv");
      db.run(
          "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, a int CONSTRAINT z CHECK (a < 300000) CHECK (a <> 300000))");
      db.run(
          "COPY (SELECT * FROM generate_series(1, 200000)) TO '%s' (HEADER false); COPY t (a) FROM '%1$s'"
              .formatted(file));
      assertThat(db.rows("SELECT count(*) FROM t WHERE id = a")).containsExactly("200000");
      db.run("COPY (VALUES (-1, 1)) TO '%s' (HEADER false); COPY t FROM '%1$s'".formatted(file));
      db.run("COPY (VALUES (1), (300000)) TO '%s' (HEADER false)".formatted(file));
      assertThat(db.failure("COPY t (a) FROM '%s'".formatted(file)).message())
          .isEqualTo("new row for relation \"t\" violates check constraint \"t_a_check\"");
      assertThat(db.rows("SELECT count(*), min(id) FROM t")).containsExactly("200001|-1");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"ONE_NODE", "THREE_NODES_ENCODED"})
  void anIndexOrACheckKeepsTheOrderOfRows(TestDatabase.Topology topology) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run(
          "CREATE TABLE t AS SELECT i * 7 % 70001 AS a FROM generate_series(1, 70000) AS g(i); SET preserve_insertion_order = off");
      db.run(
          "CREATE UNIQUE INDEX ON t (a); ALTER TABLE t ADD CHECK (a > 0), ADD id serial; RESET preserve_insertion_order");
      TestDatabase.assertSame(
          db.longs("SELECT a FROM t"), LongStream.rangeClosed(1, 70_000).map(i -> i * 7 % 70_001));
      TestDatabase.assertSame(db.longs("SELECT id FROM t"), LongStream.rangeClosed(1, 70_000));
    }
  }

  @Test
  void aNewCheckAndAWriterThatDidNotSeeItDoNotBothCommit() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE);
        Session other = db.database.connect()) {
      db.run("CREATE TABLE t (a int); BEGIN; INSERT INTO t VALUES (-1)");
      other.execute("ALTER TABLE t ADD CHECK (a > 0)").close();
      assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
      db.run("BEGIN; ALTER TABLE t ADD CHECK (a > 5)");
      other.execute("INSERT INTO t VALUES (1)").close();
      assertThat(db.failure("COMMIT").state()).isEqualTo(SqlState.SERIALIZATION_FAILURE);
    }
  }

  @Test
  void sessionsShareASequenceButNotItsCurrentValue() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE);
        Session other = db.database.connect()) {
      db.run("CREATE TABLE t (id serial); BEGIN; INSERT INTO t DEFAULT VALUES");
      other.execute("INSERT INTO t DEFAULT VALUES").close();
      db.run("COMMIT");
      assertThat(db.rows("SELECT id, lastval() FROM t ORDER BY id")).containsExactly("1|1", "2|1");
    }
  }

  @Test
  void aReplacedTableGivesUpItsSequencesAndIndexes() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
      db.run(
          "CREATE TABLE t (id serial PRIMARY KEY); INSERT INTO t DEFAULT VALUES; CREATE OR REPLACE TABLE t (id serial PRIMARY KEY)");
      assertThat(db.rows("INSERT INTO t DEFAULT VALUES RETURNING id, currval('t_id_seq')"))
          .containsExactly("1|1");
      assertThat(db.rows("SELECT indexname FROM pg_indexes")).containsExactly("t_pkey");
      db.run(
          "CREATE OR REPLACE TABLE t AS SELECT 1 AS id; CREATE SEQUENCE t_id_seq; CREATE SEQUENCE t_pkey");
    }
  }
}
