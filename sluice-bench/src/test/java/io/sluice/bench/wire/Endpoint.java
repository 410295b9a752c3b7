package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/// The database `sluice` of a server on loopback, as the user `sluice`.
public record Endpoint(int port, String password) {
  Connection jdbc() throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/sluice".formatted(port), "sluice", password);
  }

  /// Runs a client that reads libpq's variables, and returns all that it prints. It must succeed.
  String run(Map<String, String> environment, List<String> command)
      throws IOException, InterruptedException {
    Path output = Files.createTempFile("client", ".txt");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
    builder.environment().putAll(environment);
    builder
        .environment()
        .putAll(
            Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                Integer.toString(port),
                "PGUSER",
                "sluice",
                "PGDATABASE",
                "sluice",
                "PGPASSWORD",
                password,
                "PGCLIENTENCODING",
                "UTF8",
                "TZ",
                "UTC"));
    Process process = builder.start();
    try {
      boolean hasSucceeded = process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0;
      String printed = Files.readString(output);
      assertThat(hasSucceeded).as("%s printed %s", command, printed).isTrue();
      return printed;
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }
}
