package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.PlanKind;
import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs every case file on one node, and on 2, 3 and 5 under each distribution and kind of plan.
/// Each file takes a sample of those layouts, unless `-Dsluice.layouts=all`.
class CasesTest {

  private static final List<String> DISTRIBUTIONS = List.of("HASH", "ROUNDROBIN", "REPLICATION");

  /// `-Dsluice.cases=PATH` picks one file or folder.
  static List<Path> files() throws IOException {
    return CaseFile.below(System.getProperty("sluice.cases", "src/test/cases"));
  }

  @ParameterizedTest
  @MethodSource("files")
  void answersAsPostgresDoes(Path file) throws IOException {
    check(file, Topology.ONE_NODE, "ROUNDROBIN", PlanKind.FQS);
    int turn = files().indexOf(file);
    for (int cluster = 0; cluster < 3; cluster++) {
      for (int distribution = 0; distribution < 3; distribution++) {
        for (PlanKind kind : PlanKind.values()) {
          boolean isSampled =
              distribution == (cluster + turn) % 3 && kind.ordinal() == (cluster + turn / 3) % 3;
          if (isSampled || "all".equals(System.getProperty("sluice.layouts"))) {
            check(file, Topology.CLUSTERS.get(cluster), DISTRIBUTIONS.get(distribution), kind);
          }
        }
      }
    }
  }

  private static void check(Path file, Topology topology, String distribution, PlanKind kind)
      throws IOException {
    try (TestDatabase db = new TestDatabase(topology)) {
      db.force(kind);
      if (kind == PlanKind.STREAM) {
        db.run("SET stream_min_rows = 0");
      }
      assertThat(String.join("\n", CaseFile.run(file, db, List.of(distribution))))
          .as("%s on %s, %s, %s", file.getFileName(), topology, distribution, kind)
          .isEmpty();
    }
  }
}
