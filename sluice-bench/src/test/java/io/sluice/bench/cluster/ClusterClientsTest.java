package io.sluice.bench.cluster;

import io.sluice.bench.wire.ClientsContract;
import io.sluice.bench.wire.Endpoint;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.io.TempDir;

/// PostgreSQL's clients against `sluice cluster`.
class ClusterClientsTest extends ClientsContract {
  private static @TempDir Path folder;
  private Running cluster;

  @Override
  protected Endpoint start() throws Exception {
    cluster =
        new Running(
            List.of(),
            "1g",
            folder.resolve("log"),
            List.of("cluster", folder.resolve("cluster").toString(), "--nodes=2", "--port=0"));
    return new Endpoint(cluster.awaitListening(), Running.PASSWORD);
  }

  @AfterAll
  void stopCluster() throws Exception {
    if (cluster != null) {
      cluster.stop();
    }
  }
}
