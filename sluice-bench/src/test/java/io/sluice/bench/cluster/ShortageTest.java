package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// A cluster that has lost more nodes than it can do without. Each statement waits for them in
/// vain, so this is only part of a longer run.
@EnabledIfSystemProperty(named = "sluice.faults", matches = ".+")
@EnabledOnOs(OS.LINUX)
class ShortageTest {
  @Test
  void refusesWhatItCannotDoAndRecovers(@TempDir Path folder) throws Exception {
    List<ProcessHandle> frozen = new ArrayList<>();
    try (Running cluster =
            new Running(
                List.of(),
                "1g",
                folder.resolve("log"),
                List.of("cluster", folder.resolve("cluster").toString(), "--nodes=3", "--port=0"));
        var connection = Running.connect(cluster.awaitListening())) {
      Answers.of(connection, "CREATE TABLE small AS SELECT 1 AS i");
      Answers.of(connection, "CREATE TABLE large (i bigint, h bigint) DISTRIBUTE BY HASH (i)");
      Running.await(
          "all nodes serve",
          () -> Answers.of(connection, "SELECT * FROM table_skewness('large')").size() == 3);
      Answers.of(
          connection,
          "INSERT INTO large SELECT i, hash(i) FROM generate_series(1, 500000) AS t(i)");
      for (String node : List.of("node-1", "node-2")) {
        frozen.add(cluster.child(node));
        Running.signal(frozen.getLast(), "STOP");
      }
      assertThatThrownBy(() -> Answers.of(connection, "INSERT INTO small VALUES (2)"))
          .hasMessageContaining("a write needs 2 data nodes for its copies, and 1 can be used");
      assertThat(Answers.of(connection, "SELECT * FROM small")).containsExactly("1");
      assertThatThrownBy(() -> Answers.of(connection, "SELECT sum(i) FROM large"))
          .hasMessageContaining("no node that is up has a sound copy of shard");
      frozen.forEach(ProcessHandle::destroyForcibly);
      Answers.of(connection, "INSERT INTO small VALUES (3)");
      assertThat(Answers.of(connection, "SELECT (SELECT sum(i) FROM small), sum(i) FROM large"))
          .containsExactly("4|125000250000");
      cluster.stop();
    } finally {
      frozen.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
