package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs every case file on one node, and on three under each distribution.
class CasesTest {
  /// `-Dsluice.cases=PATH` picks one file or folder.
  static List<Path> files() throws IOException {
    try (Stream<Path> all =
        Files.walk(Path.of(System.getProperty("sluice.cases", "src/test/cases")))) {
      return all.filter(file -> file.toString().endsWith(".test")).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("files")
  void answersAsPostgresDoes(Path file) throws IOException {
    check(file, Topology.ONE_NODE, "ROUNDROBIN");
    check(file, Topology.THREE_NODES_ENCODED, "ROUNDROBIN");
    check(file, Topology.THREE_NODES_ENCODED, "HASH");
    check(file, Topology.THREE_NODES, "REPLICATION");
  }

  private static void check(Path file, Topology topology, String distribution) throws IOException {
    try (TestDatabase db = new TestDatabase(topology)) {
      assertThat(String.join("\n", CaseFile.run(file, db, distribution)))
          .as("%s on %s, %s", file.getFileName(), topology, distribution)
          .isEmpty();
    }
  }
}
