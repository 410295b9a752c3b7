package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.zookeeper.server.NIOServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// The commands for many machines, on a ZooKeeper that is not Sluice's own. It starts seven JVMs,
/// so it is only part of a longer run.
@EnabledIfSystemProperty(named = "sluice.faults", matches = ".+")
@EnabledOnOs(OS.LINUX)
class ExistingZooKeeperTest {
  private final List<Running> started = new ArrayList<>();
  private final List<String> shared = new ArrayList<>();

  @TempDir Path folder;

  @Test
  void servesAndDrainsADeadNode() throws Exception {
    NIOServerCnxnFactory service = new NIOServerCnxnFactory();
    service.configure(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    File logs = Files.createDirectory(folder.resolve("zookeeper")).toFile();
    // The tick of ZooKeeper's sample configuration.
    service.startup(new ZooKeeperServer(logs, logs, 2000));
    shared.add("--zookeeper=127.0.0.1:%d/sales".formatted(service.getLocalPort()));
    shared.add(
        "--secret-file="
            + Files.writeString(folder.resolve("secret"), UUID.randomUUID().toString()));
    try {
      Running first = start("node", directory("a"), "--http-port=0");
      URI health =
          URI.create(first.awaitMatch("Health and metrics on (\\S+)\n")).resolve("health/");
      assertThat(status(health.resolve("live"))).isEqualTo(200);
      assertThat(status(health.resolve("ready"))).isEqualTo(503);

      Running lost = start("node", directory("b"));
      start("node", directory("c"));
      Running coordinator = start("coordinator", directory("d"), "--port=0", "--await-nodes=3");
      try (var connection = Running.connect(coordinator.awaitListening())) {
        Running.await("the node is ready", () -> status(health.resolve("ready")) == 200);
        Answers.of(
            connection,
            "CREATE TABLE t AS SELECT i, hash(i) AS h FROM generate_series(1, 500000) AS s(i)");
      }

      String name = lost.awaitMatch("Joined as (\\w+)\n");
      lost.close();
      Running drain = start("drain", name);
      assertThat(drain.awaitExit()).as(drain.output()).isZero();
      assertThat(start("node", directory("b")).awaitExit()).isEqualTo(10);

      first.close();
      coordinator.close();
      try (var connection =
          Running.connect(start("coordinator", directory("e"), "--port=0").awaitListening())) {
        assertThat(Answers.of(connection, "SELECT sum(i) FROM t WHERE h = hash(i)"))
            .containsExactly("125000250000");
      }
    } finally {
      started.forEach(Running::close);
      service.shutdown();
    }
  }

  private String directory(String name) {
    return folder.resolve(name).toString();
  }

  private Running start(String... arguments) throws IOException {
    started.add(
        new Running(
            List.of(),
            "256m",
            folder.resolve(started.size() + ".log"),
            Stream.concat(Stream.of(arguments), shared.stream()).toList()));
    return started.getLast();
  }

  private static int status(URI page) throws IOException, InterruptedException {
    try (HttpClient client = HttpClient.newHttpClient()) {
      return client
          .send(HttpRequest.newBuilder(page).build(), HttpResponse.BodyHandlers.discarding())
          .statusCode();
    }
  }
}
