package io.sluice.cluster.process;

import static io.sluice.cluster.coordination.TestService.SECRET;
import static io.sluice.cluster.coordination.TestService.assertFails;
import static io.sluice.cluster.coordination.TestService.await;
import static io.sluice.cluster.coordination.TestService.loopback;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.cluster.coordination.TestService;
import io.sluice.data.text.TextForm;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Database;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A coordinator and its nodes, all in this JVM.
class ProcessesTest {
  private static final String TOTAL = "SELECT sum(i) FROM t WHERE h = hash(i)";
  private static final List<String> EXPECTED = List.of("" + 200_000L * 200_001 / 2);

  private final TestService service = new TestService();

  /// What each process has open, the last first.
  private final Map<String, Deque<AutoCloseable>> processes = new LinkedHashMap<>();

  @TempDir Path folder;
  private Path source;

  @BeforeEach
  void fillADatabase() {
    source = folder.resolve("source");
    try (Database single = Database.open(source, null, false)) {
      ask(
          single,
          "CREATE TABLE t DISTRIBUTE BY HASH (i) AS SELECT i, hash(i) AS h FROM generate_series(1, 200000) AS s(i)");
    }
  }

  @AfterEach
  void stopAll() throws Exception {
    for (String name : List.copyOf(processes.keySet())) {
      stop(name);
    }
    service.close();
  }

  @Test
  void anInterruptedRestoreGoesOn() throws Exception {
    for (int attempt = 0; attempt < 2; attempt++) {
      startCoordinator(source);
      stop("coordinator");
    }
    assertFails("55000", () -> startCoordinator(folder.resolve("another")));
    stop("coordinator");
    ProcessFolder.delete(source);

    Database database = serve(startCoordinator(null), 2);
    assertThat(folder.resolve("coordinator/seed")).doesNotExist();
    stop("node-1");
    assertThat(ask(database, TOTAL)).isEqualTo(EXPECTED);

    stop("coordinator");
    assertFails("42710", () -> startCoordinator(source));
  }

  @Test
  void aNodeThatIsLostForGoodIsDrained() throws Exception {
    Database database = serve(startCoordinator(source), 3);
    stop("node-1");
    Draining.drain(service.connect(), "dn1", () -> {});
    assertThat(ask(database, "EXPLAIN SELECT h FROM t WHERE i = 1"))
        .anyMatch(line -> line.matches(" *Node/s: dn[23]"));
    assertThatThrownBy(() -> startNode("node-1")).isInstanceOf(NodeProcess.RemovedException.class);

    // Each of the two that are left has all.
    stop("node-2");
    assertThat(ask(database, TOTAL)).isEqualTo(EXPECTED);
    assertThat(ask(database, "EXPLAIN SELECT h FROM t WHERE i = 1"))
        .anyMatch(line -> line.matches(" *Node/s: dn3"));
  }

  private Database serve(CoordinatorProcess coordinator, int nodeCount) throws Exception {
    List<NodeProcess> nodes = new ArrayList<>();
    for (int number = 1; number <= nodeCount; number++) {
      nodes.add(startNode("node-" + number));
    }
    assertThat(nodes).noneMatch(node -> node.load().isReady());
    ActiveCoordinator active = own("coordinator", coordinator.awaitTurn(loopback(1), nodeCount));
    await(() -> nodes.stream().allMatch(node -> node.load().isReady()));
    return active.database();
  }

  private CoordinatorProcess startCoordinator(@Nullable Path from) {
    return new CoordinatorProcess(
        own("coordinator", ProcessFolder.open(folder.resolve("coordinator"), "coordinator")),
        own("coordinator", service.connect()),
        SECRET,
        new CoordinatorProcess.Founding(6, 2, from),
        List.of());
  }

  private NodeProcess startNode(String name) throws NodeProcess.RemovedException {
    return own(
        name,
        new NodeProcess(
            own(name, ProcessFolder.open(folder.resolve(name), "node")),
            own(name, service.connect()),
            SECRET,
            loopback(0),
            List.of()));
  }

  private <T extends AutoCloseable> T own(String process, T resource) {
    processes.computeIfAbsent(process, _ -> new ArrayDeque<>()).push(resource);
    return resource;
  }

  private void stop(String process) throws Exception {
    for (AutoCloseable resource : processes.remove(process)) {
      resource.close();
    }
  }

  /// The first column.
  private static List<String> ask(Database database, String sql) {
    List<String> values = new ArrayList<>();
    try (Session session = database.connect();
        Result result = session.execute(sql)) {
      for (Chunk chunk = result.next(); chunk != null; chunk = result.next()) {
        TextForm form = TextForm.of(result.fields().getFirst().type());
        for (int row = 0; row < chunk.rowCount(); row++) {
          values.add(form.format(chunk.column(0), row));
        }
      }
    }
    return values;
  }
}
