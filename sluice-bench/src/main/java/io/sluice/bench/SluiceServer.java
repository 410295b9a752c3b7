package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.UUID;

/// `sluice serve` or `sluice cluster`, started as a user would, on loopback.
final class SluiceServer implements AutoCloseable {
  private final String password = UUID.randomUUID().toString();
  private final int port;
  private final Daemon daemon;

  private SluiceServer(Laboratory lab, String command, int nodeCount) throws IOException {
    port = Programs.freePort();
    Path scratch = Files.createTempDirectory(lab.directory(), command);
    var launcher =
        new ProcessBuilder(
            Programs.root().resolve("sluice").toString(),
            command,
            scratch.resolve("data").toString(),
            "--nodes=" + nodeCount,
            "--port=" + port);
    launcher.environment().put("SLUICE_PASSWORD", password);
    launcher
        .environment()
        .merge(
            "SLUICE_JAVA_OPTS",
            String.join(" ", lab.jvmOptions()),
            (own, more) -> own + " " + more);
    daemon = new Daemon(launcher, scratch.resolve("log"));
    try {
      daemon.awaitOutput("Listening on");
    } catch (IOException | BenchException failure) {
      daemon.close();
      throw failure;
    }
  }

  static SluiceServer serve(Laboratory lab) throws IOException {
    return new SluiceServer(lab, "serve", 1);
  }

  static SluiceServer cluster(Laboratory lab, int nodeCount) throws IOException {
    return new SluiceServer(lab, "cluster", nodeCount);
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/sluice".formatted(port), "sluice", password);
  }

  /// What all its processes hold, without mapped files.
  long residentBytes() {
    return daemon.processes().stream()
        .mapToLong(each -> Programs.statusBytes(each, "RssAnon").orElse(0))
        .sum();
  }

  @Override
  public void close() {
    daemon.close();
  }
}
