package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.bench.wire.Certificate;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// A cluster as it is deployed: three data nodes, each with a member of the coordination service,
/// and two coordinators, each process on a host of its own.
final class Deployment implements AutoCloseable {
  static final int NODES = 3;
  static final int HOSTS = NODES + 2;

  private static final int PORT = 15432;

  /// After which a client gives up on a coordinator that may be frozen, and tries the other.
  private static final int LOGIN_SECONDS = 2;

  private static final int PATIENT_SECONDS = 100;

  final Hosts hosts;
  private final Path folder;
  private final Certificate certificate;
  private final Running[] processes = new Running[HOSTS];
  private volatile int coordinator = NODES;

  Deployment(Path folder, boolean areApart) throws Exception {
    this.folder = folder;
    hosts = new Hosts(HOSTS, areApart);
    certificate = Certificate.create(folder);
    Files.writeString(folder.resolve("secret"), UUID.randomUUID().toString());
  }

  void start(int host) throws IOException {
    String service =
        IntStream.range(0, NODES)
            .mapToObj(each -> hosts.address(each) + ":12181")
            .collect(Collectors.joining(","));
    List<String> arguments =
        new ArrayList<>(
            List.of(
                host < NODES ? "node" : "coordinator",
                folder.resolve("host-" + host).toString(),
                "--stop-with-input",
                "--coordination=" + service,
                "--secret-file=" + folder.resolve("secret")));
    arguments.addAll(
        host < NODES
            ? List.of(
                "--address=" + hosts.address(host) + ":15433",
                "--coordination-member=" + (host + 1))
            : List.of(
                "--listen=" + hosts.address(host),
                "--port=" + PORT,
                "--shards=6",
                "--tls-cert=" + certificate.chain(),
                "--tls-key=" + certificate.key()));
    processes[host] = new Running(hosts.wrapper(host), "320m", log(host), arguments);
  }

  void kill(int host) {
    processes[host].close();
  }

  void signal(int host, String name) throws Exception {
    Running.signal(processes[host].process.toHandle(), name);
  }

  void assertAllRun() throws IOException {
    for (Running each : processes) {
      assertThat(each.process.isAlive()).as(each.output()).isTrue();
    }
  }

  /// The host that last took a client.
  int coordinator() {
    return coordinator;
  }

  int otherCoordinator(int host) {
    return host == NODES ? NODES + 1 : NODES;
  }

  /// Tries one coordinator, and has the next call try the other if that fails.
  java.sql.Connection connect(int timeoutSeconds) throws SQLException {
    int host = coordinator;
    try {
      return connect(host, timeoutSeconds);
    } catch (SQLException _) {
      java.sql.Connection connection = connect(otherCoordinator(host), timeoutSeconds);
      coordinator = otherCoordinator(host);
      return connection;
    }
  }

  /// For a cluster that is whole, however slow the machine is.
  java.sql.Connection connectPatiently() throws SQLException {
    return connect(coordinator, PATIENT_SECONDS, PATIENT_SECONDS);
  }

  java.sql.Connection connect(int host, int timeoutSeconds) throws SQLException {
    return connect(host, LOGIN_SECONDS, timeoutSeconds);
  }

  private java.sql.Connection connect(int host, int loginSeconds, int timeoutSeconds)
      throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://%s:%d/sluice?sslmode=require&loginTimeout=%d&socketTimeout=%d"
            .formatted(hosts.address(host), PORT, loginSeconds, timeoutSeconds),
        "sluice",
        Running.PASSWORD);
  }

  Path log(int host) {
    return folder.resolve("host-" + host + ".log");
  }

  @Override
  public void close() {
    Arrays.stream(processes).filter(Objects::nonNull).forEach(Running::close);
    hosts.close();
  }
}
