package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.DirectoryCheck;
import io.sluice.engine.directory.WritableDirectory;
import io.sluice.storage.disk.Disk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Opens a database that was written in each version of the format. Those files never change: a new
/// version gets a folder of its own, which `-Dsluice.rewrite` writes if it is missing.
class StoredFormatsTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("sluice.root"), "sluice-engine/src/test/formats");
  private static final int NEWEST = 1;

  /// Between them they have every type, and call for every encoding.
  private static final List<String> VALUES =
      List.of(
          "i % 3 = 0",
          "(i % 100)::smallint",
          "i / 500",
          "7",
          "i * 3::bigint",
          "hash(i)",
          "nullif(i % 7, 0)",
          "NULL::int",
          "i * 419 % 2000003",
          "(i / 8.0)::real",
          "i / 7::float8",
          "(i * 1.25)::numeric(12,2)",
          "(i * 1e24)::numeric(38,4)",
          "round(i / 8.0, i % 4)",
          "'city ' || i % 5",
          "'the quick order number ' || i",
          "nullif(repeat('é', i % 4), 'é')::varchar(9)",
          "(i % 50)::char(4)",
          "('b' || i % 9)::bytea",
          "md5((i % 20)::text)::uuid",
          "('[' || i % 6 || ']')::json",
          "jsonb_build_object('a', i % 6)",
          "ARRAY[i % 4, NULL]",
          "ARRAY['x' || i % 3]",
          "time '00:00' + i * interval '1 s'",
          "date '2020-01-01' + i / 10",
          "timestamp '2020-01-01' + i * interval '1 h'",
          "timestamptz '2020-01-01 00:00+00' + i % 9 * interval '1 min'",
          "make_interval(months => i % 5, days => i % 3, secs => i)");

  private static final int ROW_COUNT = 5000;

  @ParameterizedTest
  @CsvSource({"1, 2", "1, 3"})
  void opensWhole(int version, int nodeCount, @TempDir Path path) throws IOException {
    if (System.getProperty("sluice.rewrite") != null
        && Files.notExists(FOLDER.resolve("version-" + NEWEST))) {
      write(FOLDER.resolve("version-" + NEWEST));
    }
    Directories.copy(FOLDER.resolve("version-" + version), path);
    assertThat(DirectoryCheck.of(path).damage()).isEmpty();
    assertThat(Directories.segmentFiles(path)).isNotEmpty();

    try (TestDatabase db = Directories.open(path, nodeCount)) {
      TestDatabase.assertSame(
          db.longs("SELECT i FROM kinds"),
          LongStream.rangeClosed(1, ROW_COUNT).filter(i -> i % 100 != 0 && (i < 4001 || i > 4050)));
      for (int column = 0; column < VALUES.size(); column++) {
        assertThat(
                db.rows(
                    "SELECT i FROM kinds WHERE c%d::text IS DISTINCT FROM (%s)::text"
                        .formatted(column, VALUES.get(column))))
            .as(VALUES.get(column))
            .isEmpty();
      }
      assertThat(db.rows("SELECT * FROM shop.priced ORDER BY id"))
          .containsExactly("1|tea|5.00", "2|rice|3.00", "3|salt|2.00");
      assertThat(db.rows("SELECT name FROM shop.items WHERE id = 2")).containsExactly("rice");
      assertThat(db.rows("SELECT i FROM kinds WHERE i = 4321")).containsExactly("4321");
      assertThat(db.rows("TABLE shop.units")).containsExactly("kg", "l");
      assertThat(db.failure("INSERT INTO shop.items (name) VALUES ('tea')").state())
          .isEqualTo(SqlState.UNIQUE_VIOLATION);
      assertThat(db.failure("INSERT INTO shop.items (name, price) VALUES ('air', 0)").state())
          .isEqualTo(SqlState.CHECK_VIOLATION);
      assertThat(db.failure("INSERT INTO shop.items (name) VALUES (NULL)").state())
          .isEqualTo(SqlState.NOT_NULL_VIOLATION);
      assertThat(db.rows("INSERT INTO shop.items (name) VALUES ('oil') RETURNING id > 3, price"))
          .containsExactly("t|1.00");
      assertThat(db.longs("SELECT nextval('tickets')")).containsExactly(90);
      db.run(
          "CREATE USER ann; GRANT USAGE ON SCHEMA shop TO ann; GRANT SELECT ON shop.priced TO ann");
      try (Guest ann = new Guest(db.database, "ann")) {
        assertThat(ann.rows("SELECT name FROM shop.priced WHERE id = 1")).containsExactly("tea");
        ann.isDenied("TABLE shop.items", "TABLE kinds", "DROP VIEW shop.priced");
      }
      assertThat(db.failure("TABLE dropped").state()).isEqualTo(SqlState.UNDEFINED_TABLE);
    }
  }

  /// The first part ends up in the checkpoint, and the second in the log.
  private static void write(Path path) throws IOException {
    String columns =
        IntStream.range(0, VALUES.size())
            .mapToObj(i -> VALUES.get(i) + " AS c" + i)
            .collect(Collectors.joining(", "));
    try (TestDatabase db = Directories.open(path, new WritableDirectory.Options(Disk.REAL, 2, 0))) {
      db.run(
          """
          CREATE TABLE kinds AS SELECT i, %s FROM generate_series(1, %d) s(i);
          ALTER TABLE kinds ADD PRIMARY KEY (i);
          DELETE FROM kinds WHERE i %% 100 = 0;
          CREATE SCHEMA shop;
          CREATE TABLE shop.items (id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY, name text NOT NULL UNIQUE,
            cost numeric(6,2) DEFAULT 1 CHECK (cost > 0)) DISTRIBUTE BY HASH (id);
          INSERT INTO shop.items (name, cost) VALUES ('tea', 2.5), ('rice', 1.5);
          CREATE TABLE dropped (a int);
          CREATE SEQUENCE tickets START 100 INCREMENT -10 MAXVALUE 100;
          CREATE FUNCTION shop.times(x numeric, factor int DEFAULT 2) RETURNS numeric IMMUTABLE RETURN x * factor;
          CREATE VIEW shop.priced AS SELECT id, name, shop.times(cost) FROM shop.items
          """
              .formatted(columns, ROW_COUNT));
    }
    try (TestDatabase db = Directories.open(path)) {
      db.run(
          """
          DELETE FROM kinds WHERE i BETWEEN 4001 AND 4050;
          DROP TABLE dropped;
          CREATE INDEX ON shop.items (cost DESC) INCLUDE (name);
          ALTER TABLE shop.items RENAME cost TO price;
          INSERT INTO shop.items (name) VALUES ('salt');
          CREATE TABLE shop.units DISTRIBUTE BY REPLICATION AS VALUES ('kg'), ('l');
          SELECT nextval('tickets')
          """);
    }
    Files.delete(path.resolve("sluice.lock"));
  }
}
