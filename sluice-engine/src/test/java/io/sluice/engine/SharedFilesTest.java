package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import io.sluice.engine.node.Message;
import io.sluice.engine.node.Transport;
import io.sluice.plan.catalog.FileVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Files that the data nodes read, each its own share.
class SharedFilesTest {
  private static final int ROWS = 150_000;

  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() {
    try (TestDatabase db = new TestDatabase(Topology.ONE_NODE)) {
      String rows =
          "COPY (SELECT i, E'a\\n\"' || i %% 7 AS t FROM generate_series(%d, %d) s (i)) TO %s";
      db.run(rows.formatted(1, ROWS, file("all.csv")));
      db.run(rows.formatted(1, ROWS, file("all.parquet")) + " (ROW_GROUP_SIZE 10000)");
      for (int part = 0; part < 6; part++) {
        db.run(
            rows.formatted(
                part * ROWS / 6 + 1, (part + 1) * ROWS / 6, file("part" + part + ".csv")));
      }
      db.run(rows.formatted(1, 5, file("small.csv")));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"all.csv", "all.parquet", "part*.csv"})
  void everyNodeReadsAShareAndTheOrderHolds(String name) {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES_ENCODED)) {
      String query = "SELECT i FROM " + file(name);
      assertThat(rowsPerNode(db, query)).hasSize(3).allMatch(rows -> rows > 0);
      TestDatabase.assertSame(db.longs(query), LongStream.rangeClosed(1, ROWS));
      assertThat(db.longs(query + " LIMIT 2 OFFSET 99999")).containsExactly(100_000, 100_001);
      assertThat(
              db.rows(
                  "SELECT count(*) FROM (SELECT i, row_number() OVER () n FROM %s) f WHERE i = n"
                      .formatted(file(name))))
          .containsExactly("" + ROWS);
      TestDatabase.assertSame(
          db.longs(
              "%s WHERE i > 140000 UNION ALL SELECT i FROM %s UNION ALL %1$s WHERE i < 3"
                  .formatted(query, file("small.csv"))),
          LongStream.concat(
              LongStream.rangeClosed(140_001, ROWS), LongStream.of(1, 2, 3, 4, 5, 1, 2)));
    }
  }

  @ParameterizedTest
  @EnumSource(TestDatabase.PlanKind.class)
  void loadsAndJoinsUnderEveryKindOfPlan(TestDatabase.PlanKind kind) {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES)) {
      db.force(kind);
      for (String distribution : List.of("ROUNDROBIN", "REPLICATION", "HASH (i)")) {
        db.run("CREATE TABLE t (i bigint, t text) DISTRIBUTE BY " + distribution);
        db.run("COPY t FROM " + file("all.csv"));
        TestDatabase.assertSame(
            db.longs("SELECT i FROM t" + (distribution.startsWith("HASH") ? " ORDER BY i" : "")),
            LongStream.rangeClosed(1, ROWS));
        db.run(
            "DELETE FROM t USING %s f WHERE t.i = f.i AND f.i > 10".formatted(file("all.parquet")));
        assertThat(
                db.rows(
                    "SELECT count(*), sum(t.i) FROM %s f LEFT JOIN t USING (i, t)"
                        .formatted(file("part*.csv"))))
            .containsExactly(ROWS + "|55");
        db.run("DROP TABLE t");
      }
    }
  }

  @Test
  void aLoadMovesNoRowsUnlessTooFewNodesWouldGetThem() {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES)) {
      String load = "EXPLAIN CREATE TABLE t AS SELECT * FROM ";
      assertThat(db.rows(load + file("all.parquet"))).startsWith("Plan: FQS");
      db.run(
          "COPY (SELECT * FROM %s) TO %s (ROW_GROUP_SIZE 75000)"
              .formatted(file("all.parquet"), file("two.parquet")));
      assertThat(db.rows(load + file("two.parquet"))).anyMatch(line -> line.contains("ROUNDROBIN"));
    }
  }

  @Test
  void anErrorOnADataNodeNamesItsFileAndLine() throws IOException {
    Path bad = Files.copy(folder.resolve("all.csv"), folder.resolve("bad.csv"));
    Files.writeString(bad, "x,y\n", StandardOpenOption.APPEND);
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES_ENCODED)) {
      db.run("CREATE TABLE t (i bigint, t text)");
      SluiceException.Report error = db.failure("COPY t FROM " + file("bad.csv"));
      assertThat(error.state()).isEqualTo(SqlState.INVALID_TEXT_REPRESENTATION);
      assertThat(error.context()).contains(bad.toString(), "line " + (2 * ROWS + 2));
      assertThat(db.rows("SELECT count(*) FROM t")).containsExactly("0");
    }
  }

  @Test
  void theCoordinatorReadsWhatIsSmallOrNotToBeShared() {
    try (TestDatabase db = new TestDatabase(Topology.THREE_NODES)) {
      assertThat(db.rows("EXPLAIN SELECT * FROM " + file("small.csv")))
          .noneMatch(line -> line.contains("datanodes"));
      db.run("SET enable_shared_files = off");
      assertThat(db.rows("EXPLAIN SELECT * FROM " + file("all.csv")))
          .noneMatch(line -> line.contains("datanodes"));
    }
  }

  /// The last node finds no file under the name, or a copy with the same bytes and time.
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theCoordinatorReadsWhatOneNodeSeesOtherwise(boolean hasCopy, @TempDir Path elsewhere)
      throws IOException {
    Path other = elsewhere.resolve("all.parquet");
    if (hasCopy) {
      Files.copy(folder.resolve("all.parquet"), other, StandardCopyOption.COPY_ATTRIBUTES);
    }
    try (TestDatabase db =
        new TestDatabase(new Database(3, (direct, _) -> new OtherDisk(direct, other)))) {
      String query = "SELECT i FROM " + file("all.parquet");
      assertThat(db.rows("EXPLAIN " + query)).noneMatch(line -> line.contains("datanodes"));
      TestDatabase.assertSame(db.longs(query), LongStream.rangeClosed(1, ROWS));
    }
  }

  private record OtherDisk(Transport direct, Path file) implements Transport {
    @Override
    public void tell(int member, Message.Notice notice) {
      direct.tell(member, notice);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <R> R ask(int member, Message.Request<R> request) {
      if (member == 2 && request instanceof Message.LookAtFiles(var files)) {
        FileVersion seen =
            new FileVersion(file.toString(), files.getFirst().size(), files.getFirst().tag());
        return (R) direct.ask(member, new Message.LookAtFiles(List.of(seen)));
      }
      return direct.ask(member, request);
    }
  }

  private static String file(String name) {
    return "'" + folder + "/" + name + "'";
  }

  private static List<Long> rowsPerNode(TestDatabase db, String query) {
    String plan = String.join("", db.rows("EXPLAIN (ANALYZE, FORMAT JSON) " + query));
    Matcher scan =
        Pattern.compile("(?s)(?:CSV|Parquet) Scan.*?\"Rows Per Node\": \\[(.*?)]").matcher(plan);
    assertThat(scan.find()).as(plan).isTrue();
    return Pattern.compile(",")
        .splitAsStream(scan.group(1))
        .map(String::strip)
        .map(Long::valueOf)
        .toList();
  }
}
