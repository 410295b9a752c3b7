package io.sluice.bench.wire;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Database;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.engine.user.Logins;
import io.sluice.plan.catalog.QueryStatus;
import io.sluice.plan.catalog.Role;
import io.sluice.server.Server;
import io.sluice.server.wire.Limits;
import io.sluice.server.wire.Tls;
import io.sluice.sql.Script;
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
  final Logins logins;
  final int webPort;

  Served(int nodeCount, Limits limits, Tls tls) {
    this(nodeCount, limits, tls, false);
  }

  Served(int nodeCount, Limits limits, Tls tls, boolean hasWeb) {
    database = Database.inMemory(nodeCount);

    logins = Logins.open(database, PASSWORD, _ -> {});
    server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), tls, limits);
    webPort = hasWeb ? server.openWeb(0).getPort() : 0;
    server.serve(database, logins);
  }

  Served() {
    this(1, Limits.DEFAULT, null);
  }

  static Served withWeb(int nodeCount) {
    return new Served(nodeCount, Limits.DEFAULT, null, true);
  }

  /// Waits until the statement of that text runs.
  QueryStatus awaitRunning(String text) throws InterruptedException {
    for (int attempt = 0; attempt < 3000; attempt++) {
      for (QueryStatus query : database.monitor(Role.ADMINISTRATOR_ID).queries()) {
        if (query.state() == QueryStatus.State.RUNNING
            && query.details().text().equals(text)
            && database.monitor(Role.ADMINISTRATOR_ID).hasPlan(query.id())) {
          return query;
        }
      }
      Thread.sleep(10);
    }
    throw new AssertionError("it never ran: " + text);
  }

  /// Runs statements as the administrator, and returns the last one's id.
  long run(String script) {
    try (Session session = database.connect()) {
      for (Script.Piece piece : Script.split(script)) {
        try (Result result = session.execute(piece.text())) {
          while (result.next() != null) {
            /* Only the effect counts. */
          }
        }
      }
    }
    return database.monitor(Role.ADMINISTRATOR_ID).queries().getLast().id();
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
