package io.sluice.engine;

import static io.sluice.engine.ExchangeScenarios.U;
import static io.sluice.engine.ExchangeScenarios.all;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.TestDatabase.Topology;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The number of carrier threads is fixed when a JVM starts, so this scenario runs in its own.
class VirtualThreadScenarioTest {
  @Test
  void scenario33VirtualThreadClientsOnOneCarrier(@TempDir Path folder) throws Exception {
    ChildJvm.assertSucceeds(
        Clients.class,
        folder,
        "-Djdk.virtualThreadScheduler.parallelism=1",
        "-Djdk.virtualThreadScheduler.maxPoolSize=1");
  }

  static final class Clients {
    static void main() throws Exception {
      try (TestDatabase db = ExchangeScenarios.withTables(Topology.ONE_NODE);
          ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
        assertThat(db.analyze(U + "SELECT i FROM t").modes()).containsExactly("BATCH");

        // This client waits until a host thread, which needs the same carrier, cancels it.
        Cancellation cancellation = new Cancellation();
        Result endless =
            db.session.execute(
                "SELECT i FROM generate_series(1, 1000000000000000) AS s(i) WHERE i % 2 = 2",
                List.of(), cancellation);
        Future<?> waiting =
            threads.submit(
                () -> assertThatThrownBy(endless::next).hasMessageContaining("user request"));

        List<Future<?>> clients = new ArrayList<>();
        for (int client = 0; client < 8; client++) {
          clients.add(
              threads.submit(
                  () -> TestDatabase.assertSame(db.longs(U + "SELECT i FROM t"), all())));
        }
        for (Future<?> client : clients) {
          client.get();
        }
        threads.submit(cancellation::cancel).get();
        waiting.get();
      }
    }

    private Clients() {}
  }
}
