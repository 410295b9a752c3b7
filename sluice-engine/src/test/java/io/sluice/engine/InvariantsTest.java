package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.vector.Hashes;
import io.sluice.engine.TestDatabase.PlanKind;
import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/// The kinds of wrong result that distributed engines have had, one to a case file. Each runs on
/// one node, and on 2, 3 or 5 in turn under every distribution and forced path. Its small tables
/// leave some nodes empty.
class InvariantsTest {
  private record Steering(PlanKind kind, String settings) {}

  private static final List<Steering> STEERINGS =
      List.of(
          new Steering(PlanKind.FQS, "SET best_agg_plan = 0"),
          new Steering(
              PlanKind.STREAM,
              "SET best_agg_plan = 1; SET enable_adaptive_stream = off; SET enable_ranged_window = off"),
          new Steering(PlanKind.STREAM, "SET best_agg_plan = 2; SET enable_broadcast = off"),
          new Steering(
              PlanKind.STREAM,
              "SET best_agg_plan = 3; SET broadcast_limit = '1kB'; SET skew_option = lazy"),
          new Steering(PlanKind.REMOTE_QUERY, "SET best_agg_plan = 0"));

  /// The tables of a file take these in turn.
  private static final List<List<String>> DISTRIBUTIONS =
      List.of(
          List.of("HASH"),
          List.of("ROUNDROBIN"),
          List.of("REPLICATION"),
          List.of("HASH", "REPLICATION"));

  static List<Path> files() throws IOException {
    return CaseFile.below("src/test/invariants");
  }

  @ParameterizedTest
  @MethodSource("files")
  void holds(Path file) throws IOException {
    check(file, Topology.ONE_NODE, DISTRIBUTIONS.getFirst(), STEERINGS.getFirst());
    boolean isSampled = !"all".equals(System.getProperty("sluice.layouts"));
    int turn = files().indexOf(file);
    for (List<String> distributions : DISTRIBUTIONS) {
      for (Steering steering : STEERINGS) {
        Topology sampled = Topology.CLUSTERS.get(turn++ % Topology.CLUSTERS.size());
        for (Topology topology : isSampled ? List.of(sampled) : Topology.CLUSTERS) {
          check(file, topology, distributions, steering);
        }
      }
    }
  }

  @Test
  void theKeysOfInvariant4DoCollide() {
    assertThat(Hashes.combine(Hashes.ofLong(3), Hashes.ofLong(-1098233618830905233L)))
        .isEqualTo(Hashes.combine(Hashes.ofLong(1), Hashes.ofLong(2)));
  }

  @ParameterizedTest
  @EnumSource
  void invariant6AllTablesShareOneShardMap(Topology topology) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run(
          """
          CREATE TABLE loaded DISTRIBUTE BY HASH (k) AS SELECT generate_series(1, 500) k;
          CREATE TEMP TABLE altered AS SELECT k::numeric(9, 2) FROM loaded;
          ALTER TABLE altered DISTRIBUTE BY HASH (k)""");
      assertThat(
              db.rows(
                  "SELECT count(*), count(DISTINCT l.xc_node_id) FROM loaded l JOIN altered a USING (k) WHERE l.xc_node_id = a.xc_node_id"))
          .containsExactly("500|" + topology.nodes);
    }
  }

  @ParameterizedTest
  @EnumSource
  void invariant27ASortedWriteStaysSorted(Topology topology) {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.run("SET stream_min_rows = 0; SET exchange_buffer = '8kB'");
      for (String source : List.of("HASH (k)", "ROUNDROBIN", "REPLICATION")) {
        db.run(
            "CREATE OR REPLACE TABLE t DISTRIBUTE BY %s AS SELECT i * 7919 %% 60000 k FROM generate_series(1, 60000) i"
                .formatted(source));
        for (PlanKind kind : PlanKind.values()) {
          db.force(kind);
          for (String target : List.of("ROUNDROBIN", "REPLICATION")) {
            db.run(
                "CREATE OR REPLACE TABLE s DISTRIBUTE BY %s AS SELECT k FROM t ORDER BY k"
                    .formatted(target));
            TestDatabase.assertSame(db.longs("TABLE s"), LongStream.range(0, 60_000));
          }
        }
      }
    }
  }

  private static void check(
      Path file, Topology topology, List<String> distributions, Steering steering)
      throws IOException {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.force(steering.kind());
      db.run("SET threads = 2; SET stream_min_rows = 0; " + steering.settings());
      assertThat(String.join("\n", CaseFile.run(file, db, distributions)))
          .as("%s on %s, %s, %s", file.getFileName(), topology, distributions, steering)
          .isEmpty();
    }
  }
}
