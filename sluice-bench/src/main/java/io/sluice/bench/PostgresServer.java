package io.sluice.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/// A PostgreSQL of its own, on loopback.
public class PostgresServer implements AutoCloseable {
  private final Path programs;
  private final Path data;
  private final int port;
  private final String password = UUID.randomUUID().toString();
  private final AtomicInteger databaseCount = new AtomicInteger();

  /// @param options for the server, as in `-c jit=off`
  PostgresServer(Path programs, Path scratch, String options)
      throws IOException, InterruptedException {
    this.programs = programs;
    data = scratch.resolve("postgres");
    port = Programs.freePort();
    Path passwordFile = Files.writeString(scratch.resolve("password"), password);
    run(
        "initdb",
        "--no-sync",
        "--username=postgres",
        "--auth=scram-sha-256",
        "--pwfile=" + passwordFile,
        "--encoding=UTF8",
        "--locale=C",
        "--locale-provider=builtin",
        "--builtin-locale=C.UTF-8");
    run(
        "pg_ctl",
        "start",
        "--wait",
        "--log=" + scratch.resolve("postgres.log"),
        "--options=-h 127.0.0.1 -p %d -k '' -c log_min_messages=fatal %s".formatted(port, options));
  }

  /// A connection to a new, empty database, in UTC.
  public Connection newDatabase() throws SQLException {
    String name = "test" + databaseCount.incrementAndGet();
    try (Connection admin = connect("postgres");
        Statement statement = admin.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    }
    Connection connection = connect(name);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SET TIME ZONE 'UTC'");
    }
    return connection;
  }

  @Override
  public void close() throws IOException {
    try {
      run("pg_ctl", "stop", "--mode=immediate");
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/%s".formatted(port, database), "postgres", password);
  }

  private void run(String program, String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    // PostgreSQL refuses to run as root, and in a user namespace of its own it is nobody.
    if (System.getProperty("user.name").equals("root")) {
      Collections.addAll(command, "unshare", "--user");
    }
    Collections.addAll(command, programs.resolve(program).toString(), "--pgdata=" + data);
    Collections.addAll(command, arguments);
    Path log = data.resolveSibling(program + ".log");
    if (new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start()
            .waitFor()
        != 0) {
      throw new IOException(program + " failed: " + Files.readString(log));
    }
  }

  public Path program(String name) {
    return programs.resolve(name);
  }

  public int port() {
    return port;
  }

  public String password() {
    return password;
  }
}
