package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import io.sluice.data.vector.LongVector;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A heap's size is fixed when a JVM starts, so this runs in its own.
class SmallHeapTest {
  @Test
  void aQueryThatOutgrowsTheHeapFailsAlone(@TempDir Path folder) throws Exception {
    ChildJvm.assertSucceeds(Queries.class, folder, "-Xmx64m");
  }

  @Test
  void manyLargeQueriesAtOnceAllFinish(@TempDir Path folder) throws Exception {
    ChildJvm.assertSucceeds(Crowd.class, folder, "-Xmx96m");
  }

  /// Each query alone needs about as much memory as all of them together have.
  static final class Crowd {
    private static final String ROWS =
        "(SELECT i, hash(i) AS h FROM generate_series(1, 1000000) s(i))";
    private static final List<String> QUERIES =
        List.of(
            "SELECT count(*) FROM %1$s a JOIN %1$s b ON a.h = b.h",
            "SELECT count(*) FROM (SELECT h, min(i), max(i) FROM %s a GROUP BY h) g",
            "SELECT i FROM %s a ORDER BY i / 2, h OFFSET 999999",
            "SELECT max(n) FROM (SELECT row_number() OVER (ORDER BY h) AS n FROM %s a) w",
            "WITH c AS MATERIALIZED %s SELECT count(*) FROM c WHERE h <= (SELECT max(h) FROM c)");

    static void main() throws Exception {
      try (Database database = Database.inMemory(1);
          ExecutorService clients = Executors.newCachedThreadPool()) {
        List<Future<Long>> answers = new ArrayList<>();
        for (int client = 0; client < 20; client++) {
          String sql = QUERIES.get(client % QUERIES.size()).formatted(ROWS);
          answers.add(
              clients.submit(
                  () -> {
                    try (Session session = database.connect();
                        Result result = session.execute(sql)) {
                      return ((LongVector) result.next().column(0)).values()[0];
                    }
                  }));
        }
        for (Future<Long> answer : answers) {
          assertThat(answer.get()).isEqualTo(1_000_000);
        }
      }
    }

    private Crowd() {}
  }

  static final class Queries {
    static void main() {
      try (TestDatabase db = new TestDatabase(TestDatabase.Topology.ONE_NODE)) {
        db.run("SET memory_limit = '1TB'");
        assertThat(
                db.longs(
                    "SELECT count(DISTINCT repeat('x', 50) || i) FROM generate_series(1, 1500000) t(i)"))
            .containsExactly(1_500_000);
        assertThat(
                db.longs(
                    "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY i) FROM generate_series(1, 4000000) t(i)"))
            .containsExactly(2_000_000);
        assertThat(
                db.longs(
                    "SELECT i FROM generate_series(1, 4000000) t(i) ORDER BY i % 1000, i DESC OFFSET 3999999"))
            .containsExactly(999);
        assertThat(
                db.longs(
                    "SELECT max(total) FROM (SELECT sum(i) OVER (ORDER BY -i) AS total FROM generate_series(1, 3000000) t(i)) q"))
            .containsExactly(4_500_001_500_000L);
        assertThat(
                db.longs(
                    "SELECT count(*) FROM generate_series(1, 5000000) a(i) JOIN generate_series(1, 5000000) b(i) ON hash(a.i) = hash(b.i)"))
            .containsExactly(5_000_000);
        assertThat(
                db.failure(
                        "SELECT length(string_agg(repeat('x', 100), '')) FROM generate_series(1, 700000)")
                    .state())
            .isEqualTo(SqlState.OUT_OF_MEMORY);
        assertThat(db.longs("SELECT count(*) FROM generate_series(1, 100000)"))
            .containsExactly(100_000);
      }
    }

    private Queries() {}
  }
}
