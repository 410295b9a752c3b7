package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.storage.disk.Disk;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What `catalog.test` cannot ask PostgreSQL about `pg_catalog`.
class CatalogTest {
  private static final String OIDS =
      """
      SELECT oid, relname FROM pg_class UNION ALL SELECT oid, conname FROM pg_constraint
      UNION ALL SELECT oid, adbin FROM pg_attrdef UNION ALL SELECT oid, nspname FROM pg_namespace
      UNION ALL SELECT oid, proname FROM pg_proc ORDER BY 1
      """;

  private static final String SCHEMA =
      """
      CREATE SCHEMA shop;
      CREATE TEMP TABLE scratch (a int);
      CREATE TABLE shop.items (id serial PRIMARY KEY, price int CHECK (price > 0));
      DROP TABLE scratch;
      CREATE VIEW prices AS SELECT price FROM shop.items;
      CREATE FUNCTION twice(x int) RETURNS int RETURN 2 * x
      """;

  @ParameterizedTest
  @ValueSource(longs = {0, 1 << 20})
  void oidsOutlastARestart(long logBytes, @TempDir Path path) {
    List<String> before;
    try (TestDatabase db =
        Directories.open(path, new WritableDirectory.Options(Disk.REAL, 2, logBytes))) {
      db.run(SCHEMA);
      before = db.rows(OIDS);
    }
    try (TestDatabase db = Directories.open(path)) {
      assertThat(db.rows(OIDS)).isEqualTo(before);
      db.run("CREATE TABLE later (a int NOT NULL)");
      assertThat(db.rows(OIDS).stream().map(row -> row.substring(0, row.indexOf('|'))))
          .doesNotHaveDuplicates();
    }
  }

  @Test
  void oidsOutlastACommitAndEveryReplacement(@TempDir Path path) {
    try (TestDatabase db = Directories.open(path)) {
      db.run("BEGIN; " + SCHEMA);
      List<String> before = db.rows(OIDS);
      db.run(
          """
          COMMIT;
          ALTER SCHEMA shop RENAME TO store;
          ALTER SCHEMA store RENAME TO shop;
          CREATE OR REPLACE VIEW prices AS SELECT 1 AS price;
          ALTER TABLE shop.items ALTER price TYPE bigint;
          CREATE OR REPLACE FUNCTION twice(x int) RETURNS int RETURN x + x;
          BEGIN; DROP TABLE shop.items; CREATE TABLE shop.items (a int); ROLLBACK
          """);
      assertThat(db.rows(OIDS)).isEqualTo(before);
    }
  }

  @Test
  void everyColumnOfEveryRelationCanBeRead(@TempDir Path path) {
    try (TestDatabase db = Directories.open(path)) {
      db.run(SCHEMA);
      List<String> names = db.rows("SELECT oid::regclass FROM pg_class WHERE oid < 16384");
      assertThat(names).contains("pg_proc", "information_schema.columns");
      for (String name : names) {
        // This one lists each statement that reads it.
        int growth = name.equals("sluice_queries") ? 1 : 0;
        assertThat(db.longs("SELECT count(*) FROM " + name))
            .as(name)
            .containsExactly(db.rows("TABLE " + name).size() - growth);
      }
    }
  }

  @Test
  void aNameThatCouldGoStaleIsNotStored(@TempDir Path path) {
    try (TestDatabase db = Directories.open(path)) {
      db.run("CREATE TABLE t (a oid)");
      for (String sql :
          List.of(
              "CREATE TABLE u (a regclass[])",
              "CREATE TABLE u AS SELECT 't'::regclass",
              "ALTER TABLE t ADD b regproc",
              "ALTER TABLE t ALTER a TYPE regclass",
              "COPY (SELECT 't'::regclass) TO '%s'"
                  .formatted(path.resolveSibling(path.getFileName() + ".parquet")))) {
        assertThat(db.failure(sql).state()).as(sql).isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
      }
    }
  }

  @Test
  void aFunctionsDefinitionDefinesItAgain(@TempDir Path path) {
    try (TestDatabase db = Directories.open(path)) {
      db.run(SCHEMA);
      String definition = db.rows("SELECT pg_get_functiondef('twice'::regproc)").getFirst();
      db.run("DROP FUNCTION twice");
      db.run(definition);
      assertThat(db.longs("SELECT twice(4)")).containsExactly(8);
    }
  }

  @Test
  void dataNodesNeverNeedTheCatalog() {
    try (TestDatabase db = new TestDatabase(TestDatabase.Topology.TWO_NODES_ENCODED)) {
      assertThat(db.failure("CREATE TABLE t (o oid CHECK (pg_type_is_visible(o)))").state())
          .isEqualTo(SqlState.FEATURE_NOT_SUPPORTED);
      db.run(
          """
    CREATE TABLE t (o oid PRIMARY KEY, n text) DISTRIBUTE BY HASH (o);
    INSERT INTO t SELECT oid FROM pg_type WHERE typname IN ('int4', 'int8', 'text', 'bool');
    UPDATE t SET n = o::regtype WHERE format_type(o, NULL) LIKE '%int%';
    DELETE FROM t WHERE o::regtype::text = 'text';
    INSERT INTO t VALUES (16) ON CONFLICT (o) DO UPDATE SET n = format_type(t.o, NULL)
    """);
      assertThat(
              db.rows(
                  "SELECT max(n), typname FROM t JOIN pg_type ON oid = o GROUP BY o::regtype, 2 ORDER BY 1"))
          .containsExactly("bigint|int8", "boolean|bool", "integer|int4");
    }
  }
}
