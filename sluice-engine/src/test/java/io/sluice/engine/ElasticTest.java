package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.SequencedSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Statements on a cluster whose shards move, and whose members come and go.
class ElasticTest {
  private static final List<String> DISTRIBUTIONS = List.of("HASH", "ROUNDROBIN", "REPLICATION");

  private @TempDir Path folder;

  /// A third of them, unless `-Dsluice.layouts=all`.
  static List<Path> files() throws IOException {
    List<Path> all = CasesTest.files();
    int step = "all".equals(System.getProperty("sluice.layouts")) ? 1 : 3;
    return IntStream.range(0, all.size()).filter(i -> i % step == 0).mapToObj(all::get).toList();
  }

  @ParameterizedTest
  @MethodSource("files")
  void answersAsPostgresDoes(Path file) throws IOException {
    int turn = files().indexOf(file);
    try (TestDatabase db = new ShiftingMembers(folder, 3, turn).open()) {
      db.run("SET stream_min_rows = " + turn % 2 * 1000);
      assertThat(String.join("\n", CaseFile.run(file, db, List.of(DISTRIBUTIONS.get(turn % 3)))))
          .isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"HASH (i)", "ROUNDROBIN", "REPLICATION"})
  void writesAreDoneOnceAndKeepTheirOrderThoughMembersAreLost(String distribution)
      throws Exception {
    Random random = new Random(distribution.length());
    ShiftingMembers members = new ShiftingMembers(folder, 4, 1);
    SequencedSet<Long> model = new LinkedHashSet<>();
    try (TestDatabase db = members.open()) {
      db.run(
          "CREATE TABLE t (i bigint PRIMARY KEY, h bigint UNIQUE) DISTRIBUTE BY " + distribution);
      long next = 0;
      for (int round = 0; round < 60; round++) {
        members.loseOneAfter(random.nextInt(40));
        db.run(round % 6 == 0 ? "BEGIN" : round % 6 == 3 ? "COMMIT" : "");
        int count = random.nextInt(8) == 0 ? 20_000 : 1 + random.nextInt(5);
        db.run("INSERT INTO t " + Workload.series(next, next + count - 1));
        LongStream.range(next, next + count).forEach(model::add);
        next += count;
        int remainder = random.nextInt(50);
        db.run("DELETE FROM t WHERE i % 50 = " + remainder + (round % 12 == 4 ? "; VACUUM t" : ""));
        model.removeIf(i -> i % 50 == remainder);
        assertThat(db.longs("SELECT count(*) FROM t a JOIN t b USING (i) JOIN t c ON c.h = b.h"))
            .containsExactly(model.size());
        assertThat(db.longs("SELECT count(*) FROM t WHERE i = " + (next - 1)))
            .containsExactly(model.contains(next - 1) ? 1 : 0);
      }
      members.loseOneAfter(-1);
      assertThat(
              db.failure("INSERT INTO t VALUES (-1, hash(%d::bigint))".formatted(model.getFirst()))
                  .state())
          .isEqualTo(SqlState.UNIQUE_VIOLATION);
      TestDatabase.assertSame(
          db.longs("SELECT i FROM t" + (distribution.startsWith("HASH") ? " ORDER BY i" : "")),
          model.stream().mapToLong(i -> i));
      assertThat(members.lossCount).hasValueGreaterThan(20);
    }
  }
}
