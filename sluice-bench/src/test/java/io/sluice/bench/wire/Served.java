package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import io.sluice.server.Server;
import io.sluice.server.wire.Limits;
import io.sluice.server.wire.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.DriverManager;
import java.sql.SQLException;

/// An empty database behind a server on loopback.
final class Served implements AutoCloseable {
  static final String PASSWORD = "pässword";

  final Database database;
  final Server server;

  Served(int nodeCount, Limits limits, Tls tls) {
    database = Database.inMemory(nodeCount);

    server =
        new Server(
            database,
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            tls,
            limits,
            Logins.open(database, PASSWORD, _ -> {}));
  }

  Served() {
    this(1, Limits.DEFAULT, null);
  }

  WireClient open() throws IOException {
    return new WireClient(server.port());
  }

  WireClient logIn() throws IOException {
    WireClient client = open();
    assertThat(client.logIn("sluice", PASSWORD, "sluice")).containsExactly("Z I");
    return client;
  }

  java.sql.Connection jdbc(String options) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/sluice?%s".formatted(server.port(), options),
        "sluice",
        PASSWORD);
  }

  @Override
  public void close() {
    server.close();
    database.close();
  }
}
