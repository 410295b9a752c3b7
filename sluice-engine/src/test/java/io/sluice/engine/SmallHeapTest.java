package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.error.SqlState;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A heap's size is fixed when a JVM starts, so this runs in its own.
class SmallHeapTest {
  @Test
  void aQueryThatOutgrowsTheHeapFailsAlone(@TempDir Path folder) throws Exception {
    ChildJvm.assertSucceeds(Queries.class, folder, "-Xmx64m");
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
