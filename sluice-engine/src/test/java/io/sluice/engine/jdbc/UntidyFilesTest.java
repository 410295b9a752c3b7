package io.sluice.engine.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UntidyFilesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void aLateValueWidensTheTypeUntilRowsHaveGone(int nodes) throws Exception {
    String csv =
        save(
            "a.csv",
            "k,v\n" + "a,1\n".repeat(300_000) + "b,1.5\n" + "a,1\n".repeat(100_000) + "c,x\n");
    String json =
        save(
            "a.jsonl",
            "{\"v\":1}\n".repeat(100_000)
                + "{\"v\":0.5}\n"
                + "{\"v\":1}\n".repeat(30_000)
                + "{\"w\":2}\n");
    try (Connection db = DriverManager.getConnection("jdbc:sluice:?nodes=" + nodes)) {
      assertThat(rows(db, "SELECT count(*), max(v) FROM " + csv)).containsExactly("400002|x");
      assertThat(rows(db, "SELECT sum(v) FROM " + json)).containsExactly("130000.5");
      db.setAutoCommit(false);
      rows(db, "CREATE TABLE t AS SELECT * FROM " + json);
      assertThat(rows(db, "SELECT count(*), sum(w) FROM t")).containsExactly("130002|2");
      db.setAutoCommit(true);
      assertThatThrownBy(() -> rows(db, "SELECT sum(v) FROM " + csv))
          .hasMessageContainingAll("wider type", "line 400003");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 3})
  void rowsAreLeftOutOnlyOnRequestAndStayInSight(int nodes) throws Exception {
    String file = save("a.csv", "1,\"a\nb\"\nx,\"c\"\n" + "2,d\n".repeat(100_000) + "3\n4,e\n");
    try (Connection db = DriverManager.getConnection("jdbc:sluice:?nodes=" + nodes);
        java.sql.Statement statement = db.createStatement()) {
      rows(db, "CREATE TABLE t (i int, s text)");
      assertThatThrownBy(() -> rows(db, "COPY t FROM " + file))
          // Each node stops at the first bad row of its own part.
          .hasMessageFindingMatch("line 3, column \"i\"" + (nodes > 1 ? "|line 100004" : ""));
      assertThatThrownBy(
              () -> rows(db, "COPY t FROM " + file + " (ON_ERROR ignore, REJECT_LIMIT 1)"))
          .hasMessageContaining("REJECT_LIMIT (1)");
      assertThat(
              statement.executeUpdate("COPY t FROM " + file + " (ON_ERROR ignore, REJECT_LIMIT 2)"))
          .isEqualTo(100_002);
      assertThat(statement.getWarnings().getMessage()).contains("2 rows were skipped");
      assertThat(rows(db, "SELECT line, column_name, sqlstate, text FROM sluice_rejects"))
          .containsExactly("3|i|22P02|x,\"c\"", "100004|null|22P04|3");
      assertThat(
              rows(
                  db,
                  "SELECT count(*) FROM read_csv("
                      + file
                      + ", on_error => 'ignore', header => false, types => 'column0 int')"))
          .containsExactly("100002");

      DataStreams streams = db.unwrap(DataStreams.class);
      assertThat(
              streams.copyIn(
                  "COPY t FROM STDIN (ON_ERROR ignore)",
                  new ByteArrayInputStream("x\ty\n".getBytes(UTF_8))))
          .isZero();
      assertThat(rows(db, "SELECT file, line FROM sluice_rejects")).containsExactly("STDIN|1");
    }
  }

  @Test
  void rowsMoveOutAndInAsArrow() throws Exception {
    try (Connection db = DriverManager.getConnection("jdbc:sluice:");
        var query =
            db.prepareStatement("SELECT i, 'n' || i AS s FROM generate_series(1, ?) t(i)")) {
      query.setInt(1, 150_000);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataStreams streams = db.unwrap(DataStreams.class);
      assertThat(streams.writeArrow(query.executeQuery(), bytes)).isEqualTo(150_000);
      rows(db, "CREATE TABLE t (i bigint, s text)");
      assertThat(
              streams.copyIn(
                  "COPY t FROM STDIN (FORMAT arrow)",
                  new ByteArrayInputStream(bytes.toByteArray())))
          .isEqualTo(150_000);
      assertThat(rows(db, "SELECT sum(i) FROM t WHERE s = 'n' || i"))
          .containsExactly("11250075000");
    }
  }

  private String save(String name, String text) throws IOException {
    return "'" + Files.writeString(folder.resolve(name), text) + "'";
  }

  private static List<String> rows(Connection db, String sql) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (java.sql.Statement statement = db.createStatement()) {
      for (ResultSet result = statement.execute(sql) ? statement.getResultSet() : null;
          result != null && result.next(); ) {
        StringJoiner row = new StringJoiner("|");
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          row.add(result.getString(i));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
