package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.user.Logins;
import io.sluice.plan.Quoting;
import io.sluice.sql.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What users may do with the things that PostgreSQL lacks, and where Sluice is stricter.
class UsersTest {
  private final TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED);
  private Guest ann;

  @BeforeEach
  void createUser() {
    db.run("CREATE USER ann; CREATE SCHEMA AUTHORIZATION ann; CREATE TABLE t AS SELECT 1 AS a");
    ann = new Guest(db.database, "ann");
  }

  @AfterEach
  void close() {
    db.close();
  }

  @Test
  void onlySuperusersReachFiles(@TempDir Path folder) throws IOException {
    String file = Quoting.literal(Files.writeString(folder.resolve("a.csv"), "a\n7\n").toString());
    String out = Quoting.literal(folder.resolve("out.csv").toString());
    ann.run("CREATE TABLE own (a int)");
    ann.isDenied(
        "SELECT * FROM " + file,
        "SELECT * FROM " + out,
        "SELECT (SELECT a FROM read_csv(" + file + "))",
        "EXPLAIN SELECT * FROM read_parquet(" + file + ")",
        "PREPARE p AS SELECT * FROM " + file,
        "COPY own FROM " + file,
        "COPY own TO " + out,
        "EXPLAIN ANALYZE COPY (SELECT 1) TO " + out,
        "BACKUP TO " + out,
        "CREATE VIEW v AS SELECT * FROM " + file,
        "CREATE FUNCTION f() RETURNS bigint LANGUAGE sql AS $$SELECT a FROM " + file + "$$");
    assertThat(folder.resolve("out.csv")).doesNotExist();

    db.run(
        "CREATE VIEW shared AS SELECT * FROM %1$s; GRANT SELECT ON shared TO ann; CREATE FUNCTION g() RETURNS bigint RETURN (SELECT a FROM %1$s)"
            .formatted(file));
    ann.run("CREATE VIEW over AS TABLE shared");
    assertThat(ann.rows("TABLE over")).containsExactly("7");
    ann.isDenied("SELECT g()");

    db.run("ALTER USER ann SUPERUSER");
    ann.run(
        "CREATE VIEW v AS SELECT * FROM "
            + file
            + "; CREATE VIEW w AS SELECT g(); CREATE FUNCTION f() RETURNS bigint RETURN g()");
    db.run("ALTER USER ann NOSUPERUSER");
    for (String sql : List.of("TABLE ann.v", "TABLE ann.w", "SELECT ann.f()")) {
      ann.isDenied(sql);
      assertThat(db.failure(sql).state()).as(sql).isEqualTo(SqlState.INSUFFICIENT_PRIVILEGE);
    }
  }

  @Test
  void onlySuperusersSetWhatAffectsOthers() {
    ann.isDenied(
        "SET memory_limit = '1MB'",
        "RESET memory_limit",
        "SET LOCAL \"Memory_Limit\" = '1MB'",
        "SET temp_directory = '/nonexistent'",
        "SET temp_file_limit = '2TB'",
        "SET exchange_buffer = '1GB'",
        "SET result_buffer = '1GB'",
        "SET threads = 1024");
    ann.run(
        "SET threads = 1; SET work_mem = '1MB'; RESET threads; RESET is_superuser; RESET ALL; DISCARD ALL");
    assertThat(ann.rows("SHOW is_superuser")).containsExactly("off");
    assertThat(db.rows("SHOW is_superuser")).containsExactly("on");
  }

  @Test
  void needsTheRightsOnceAStatementIsBound() {
    ann.isDenied(
        "PREPARE p AS TABLE t",
        "CREATE VIEW v AS TABLE t",
        "CREATE FUNCTION f() RETURNS int RETURN (TABLE t)");
    db.run("CREATE TABLE numbered (id int GENERATED ALWAYS AS IDENTITY)");
    ann.isDenied("CREATE TABLE u (a int DEFAULT nextval('numbered_id_seq'))");
  }

  @Test
  void guardsSluicesOwnStatements() {
    db.run("GRANT CREATE ON SCHEMA public TO ann; GRANT DELETE ON t TO ann");
    ann.run("CREATE TABLE own AS SELECT 1 AS a");
    ann.isDenied(
        "CREATE OR REPLACE TABLE public.t AS SELECT 2 AS a",
        "ALTER TABLE t DISTRIBUTE BY REPLICATION",
        "DELETE FROM t WHERE xc_node_id = 1",
        "SELECT * FROM table_skewness('t')",
        "SELECT * FROM table_skewness('t', 'a')",
        "SELECT * FROM table_distribution('public', 't')");
    assertThat(ann.rows("SELECT tablename FROM pgxc_get_table_skewness")).containsExactly("own");
    assertThat(ann.rows("SELECT DISTINCT tablename FROM table_distribution()"))
        .containsExactly("own");
    db.run(
        "GRANT SELECT ON t TO ann; CREATE OR REPLACE TABLE t AS SELECT 2 AS a; ALTER TABLE t DISTRIBUTE BY HASH (a)");
    assertThat(ann.rows("TABLE t")).containsExactly("2");
  }

  @Test
  void refusesWhatItWouldNotEnforce() {
    for (String sql :
        List.of(
            "CREATE USER b CREATEROLE",
            "CREATE USER b NOINHERIT",
            "CREATE USER b VALID UNTIL '2030-01-01'",
            "CREATE USER b CONNECTION LIMIT 1",
            "CREATE USER b PASSWORD 'md5" + "0".repeat(32) + "'",
            "ALTER USER ann SET work_mem = '1MB'",
            "ALTER USER sluice NOSUPERUSER",
            "ALTER USER sluice NOLOGIN",
            "GRANT SELECT (a) ON t TO ann",
            "GRANT SELECT ON t TO ann WITH GRANT OPTION",
            "GRANT sluice TO ann WITH ADMIN OPTION",
            "GRANT REFERENCES ON t TO ann",
            "REVOKE GRANT OPTION FOR SELECT ON t FROM ann",
            "REVOKE EXECUTE ON FUNCTION f() FROM PUBLIC",
            "REVOKE CONNECT ON DATABASE sluice FROM PUBLIC",
            "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO ann",
            "SET ROLE ann",
            "SET SESSION AUTHORIZATION ann",
            "CREATE POLICY p ON t")) {
      assertThat(db.failure(sql).state()).as(sql).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
    }
  }

  @Test
  void temporaryTablesStayPrivate() {
    db.run("CREATE TEMP TABLE mine AS SELECT 1 AS a; GRANT SELECT ON mine TO ann");
    String schema =
        db.rows("SELECT table_schema FROM information_schema.tables WHERE table_name = 'mine'")
            .getFirst();
    ann.fails(
        SqlState.FEATURE_NOT_SUPPORTED,
        "TABLE " + schema + ".mine",
        "DROP TABLE " + schema + ".mine");
    ann.run(
        "SET search_path = "
            + schema
            + "; CREATE TEMP TABLE emptied (a int) ON COMMIT DELETE ROWS; INSERT INTO emptied VALUES (1)");
    ann.fails(SqlState.UNDEFINED_TABLE, "TABLE mine");
    assertThat(ann.rows("TABLE emptied")).isEmpty();
  }

  @Test
  void aDroppedUsersSessionCanDoNothing() {
    db.run("GRANT ALL ON t TO PUBLIC; DROP SCHEMA ann");
    ann.run("CREATE TEMP TABLE scratch (a int); BEGIN; DELETE FROM t");
    db.run("DROP USER ann; CREATE USER ann SUPERUSER");
    ann.fails(SqlState.INVALID_AUTHORIZATION_SPECIFICATION, "COMMIT", "TABLE t");
    ann.close();
    assertThat(db.rows("TABLE t")).containsExactly("1");
  }

  @Test
  void aRewriteDoesNotBringBackARevokedGrant() {
    db.run("ALTER TABLE t OWNER TO ann; CREATE USER bob; GRANT SELECT ON t TO bob");
    ann.run("BEGIN; TRUNCATE t");
    db.run("REVOKE SELECT ON t FROM bob");
    ann.run("COMMIT");
    new Guest(db.database, "bob").isDenied("TABLE t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      GRANT SELECT ON t TO bob      | DROP USER bob
      DROP USER bob                 | GRANT SELECT ON t TO bob
      DROP USER bob                 | GRANT bob TO ann
      GRANT bob TO ann              | DROP USER bob
      GRANT SELECT ON t TO bob      | GRANT SELECT ON t TO ann
      GRANT SELECT ON t TO bob      | DROP TABLE t; CREATE TABLE t (secret int)
      CREATE USER cy                | CREATE USER cy
      ALTER USER bob PASSWORD NULL; GRANT ann TO bob | ALTER USER bob NOLOGIN
      """)
  void theLaterOfTwoClashingCommitsFails(String later, String first) {
    db.run("CREATE USER bob; CREATE USER boss SUPERUSER");
    Guest boss = new Guest(db.database, "boss");
    boss.run("BEGIN; " + later);
    db.run(first);
    boss.fails(SqlState.SERIALIZATION_FAILURE, "COMMIT");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE USER b PASSWORD 'hush'",
        "create role b pasword 'hush'",
        "ALTER USER ann PASSWORD hush",
        "ALTER USER ann PASSWORD \"hush\"",
        "ALTER USER ann PASSWORD 'it's hush'",
        "ALTER USER ann PASSWORD 'hush",
        "ALTER USER ann PASSWORD $$hush$$ hush",
        "ALTER USER ann PASSWORD U&'\\hush'",
        "CRATE USER b PASSWORD 'hush'",
        "CREATE USER PASSWORD 'hush'",
        "CREATE USER ann PASSWORD 'hush'",
        "SELECT 1; ALTER USER ann WITH E'hush'"
      })
  void passwordsShowNowhere(String sql) {
    assertThat(Secrets.redact(sql)).doesNotContain("hush");
    assertThatThrownBy(() -> ann.rows(sql))
        .isInstanceOfSatisfying(
            SluiceException.class,
            failure -> assertThat(failure.report().toString()).doesNotContain("hush"));
  }

  @Test
  void otherStatementsAreListedWhole() {
    for (String sql :
        List.of(
            "UPDATE users SET password = 'x'",
            "CREATE TABLE u (password text DEFAULT 'x')",
            "CREATE USER b LOGIN")) {
      assertThat(Secrets.redact(sql)).isEqualTo(sql);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "pä😀ss", " ", "it's", "SCRAM-SHA-256$1:a$b:c"})
  void anyTextIsAPassword(String password) {
    ann.run("ALTER USER ann PASSWORD " + Quoting.literal(password));
    Logins logins = Logins.open(db.database, "other", _ -> {});
    assertThat(logins.check("ann", password)).isPresent();
    assertThat(logins.check("ann", password + "x")).isEmpty();
    assertThat(logins.check("ann", "")).isEmpty();
    assertThat(logins.check("nobody", password)).isEmpty();
  }

  @Test
  void aPasswordCannotBeOnlyASoftHyphen() {
    ann.fails(SqlState.INVALID_PARAMETER_VALUE, "ALTER USER ann PASSWORD U&'\\00AD'");
  }

  @Test
  void damagedStatementsFailCleanly() {
    Mutations mutations =
        new Mutations(
            List.of(
                "CREATE USER b WITH NOLOGIN IN ROLE ann ROLE sluice",
                "ALTER ROLE ann RENAME TO b",
                "DROP ROLE IF EXISTS ann, b",
                "GRANT SELECT, UPDATE ON TABLE t, t TO ann, PUBLIC",
                "REVOKE ALL PRIVILEGES ON ALL TABLES IN SCHEMA public FROM current_user CASCADE",
                "GRANT ann TO sluice",
                "DROP OWNED BY ann CASCADE",
                "REASSIGN OWNED BY ann TO sluice",
                "ALTER TABLE t OWNER TO ann",
                "ALTER SCHEMA ann OWNER TO sluice",
                "CREATE SCHEMA s AUTHORIZATION ann"),
            1);
    for (int i = Integer.getInteger("sluice.fuzz", 1000); i > 0; i--) {
      String sql = mutations.next();
      db.run("BEGIN");
      try {
        db.rows(sql);
      } catch (SluiceException failure) {
        assertThat(failure.state()).as(sql).isNotEqualTo(SqlState.INTERNAL_ERROR);
      }
      db.run("ROLLBACK");
    }
  }

  @Test
  void theCatalogShowsEveryoneDefinitionsButNotSizes() {
    assertThat(ann.rows("SELECT 1 FROM information_schema.columns WHERE table_name = 't'"))
        .isEmpty();
    assertThat(
            ann.rows(
                "SELECT has_table_privilege(oid, 'SELECT'), reltuples, pg_table_size(oid) IS NULL FROM pg_class WHERE relname = 't'"))
        .containsExactly("f|-1|t");
    ann.isDenied("SELECT set_config('memory_limit', '1MB', false)");
    db.run("GRANT SELECT ON t TO ann");
    assertThat(
            ann.rows("SELECT column_name FROM information_schema.columns WHERE table_name = 't'"))
        .containsExactly("a");
    assertThat(
            ann.rows(
                "SELECT has_table_privilege(oid, 'SELECT'), reltuples FROM pg_class WHERE relname = 't'"))
        .containsExactly("t|1");
  }
}
