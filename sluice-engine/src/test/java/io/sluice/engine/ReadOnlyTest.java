package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.WritableDirectory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Reads a directory beside its writer.
class ReadOnlyTest {
  private @TempDir Path path;

  @Test
  void aReaderKeepsItsFilesThroughCheckpointsAndANewWriter() {
    var checkpointsOften = new WritableDirectory.Options(FragileDevice.UNSYNCED, 2, 0);
    try (TestDatabase writer = Directories.open(path, checkpointsOften)) {
      writer.run("CREATE TABLE t AS " + Workload.series(1, 50_000));
    }
    try (TestDatabase reader = Directories.openReadOnly(path);
        Session other = reader.database.connect()) {
      // It maps no file yet, so only the lock keeps them.
      reader.run("BEGIN; SELECT 1 FROM information_schema.tables");
      for (long round = 1; round <= 3; round++) {
        try (TestDatabase writer = Directories.open(path, checkpointsOften)) {
          writer.run(
              "DROP TABLE t; CREATE TABLE t AS "
                  + Workload.series(round * 100_000, round * 100_000 + 30_000));
        }
        try (Result result = other.execute("SELECT min(i) FROM t WHERE h = hash(i)")) {
          assertThat(TestDatabase.longs(result)).containsExactly(round * 100_000);
        }
      }
      TestDatabase.assertSame(
          reader.longs("SELECT i FROM t WHERE h = hash(i)"), LongStream.rangeClosed(1, 50_000));
    }
    Directories.open(path).close();
    Directories.assertSound(path);
  }

  @Test
  void aReaderIsToldWhenTheNodesHaveChanged() {
    try (TestDatabase writer = Directories.open(path, 2)) {
      writer.run("CREATE TABLE t DISTRIBUTE BY HASH (i) AS " + Workload.series(1, 50_000));
    }
    assertThat(Directories.failure(() -> Database.open(path, 3, true)).state())
        .isEqualTo(SqlState.READ_ONLY_SQL_TRANSACTION);
    try (TestDatabase reader = Directories.openReadOnly(path)) {
      reader.run("BEGIN; SELECT 1 FROM information_schema.tables");
      Directories.open(path, 3).close();
      assertThat(reader.longs("SELECT count(*) FROM t WHERE h = hash(i)")).containsExactly(50_000);
      reader.run("COMMIT");
      assertThat(reader.failure("TABLE t").state())
          .isEqualTo(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE);
    }
  }

  @Test
  void aUrlOpensItBesideTheWriterAndCreatesNothing() throws SQLException {
    String url = "jdbc:sluice:" + path.resolve("db");
    assertThatThrownBy(() -> DriverManager.getConnection(url + "?read_only=true"))
        .hasFieldOrPropertyWithValue("SQLState", "58P01");
    assertThat(path).isEmptyDirectory();
    try (Connection writer = DriverManager.getConnection(url);
        Connection reader = DriverManager.getConnection(url + "?read_only=true")) {
      writer.createStatement().execute("CREATE TABLE t AS SELECT 1");
      assertThat(reader.isReadOnly()).isTrue();
      assertThatThrownBy(
              () ->
                  reader
                      .createStatement()
                      .execute("SET default_transaction_read_only = off; DELETE FROM t"))
          .hasFieldOrPropertyWithValue("SQLState", "25006");
      reader.createStatement().execute("BACKUP TO '%s'".formatted(path.resolve("copy")));
    }
    try (TestDatabase copy = Directories.open(path.resolve("copy"))) {
      assertThat(copy.longs("TABLE t")).containsExactly(1);
    }
  }
}
