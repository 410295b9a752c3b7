package io.sluice.server.wire;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import java.io.IOException;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// What all the connections of one server share. Thread-safe.
public final class Service {
  /// A message's text is held as a string and as a syntax tree too.
  private static final int HEAP_DIVISOR = 16;

  record Offer(Database database, Logins logins) {}

  final Limits limits;
  final @Nullable Tls tls;

  final AtomicLong messageBytesLeft =
      new AtomicLong(Runtime.getRuntime().maxMemory() / HEAP_DIVISOR);
  final Semaphore sessions;

  private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
  private volatile @Nullable Offer offer;

  public Service(Limits limits, @Nullable Tls tls) {
    this.limits = limits;
    this.tls = tls;

    sessions = new Semaphore(limits.connections());
  }

  /// Serves the socket on a thread of its own, and closes it in the end.
  public void serve(Socket socket, Executor threads) throws IOException {
    // Those beyond the limit may still cancel, or be told why they cannot come in.
    if (connections.size() >= 2L * limits.connections() + 16) {
      socket.close();
      return;
    }
    Connection connection = new Connection(this, new Line(socket));
    connections.add(connection);
    threads.execute(
        () -> {
          try {
            connection.run();
          } finally {
            connections.remove(connection);
          }
        });
  }

  public void enforceDeadlines() {
    connections.forEach(Connection::enforceDeadline);
  }

  public void offer(Database database, Logins logins) {
    offer = new Offer(database, logins);
  }

  Offer offer() {
    Offer now = offer;
    if (now == null) {
      throw new SluiceException(
              SqlState.CANNOT_CONNECT_NOW, "the database system is not accepting connections")
          .detail("This coordinator is starting, or stands by for another.");
    }
    return now;
  }

  /// Tells each client, and stops its statements. New ones are refused until the next offer.
  public void endAll() {
    offer = null;
    connections.forEach(each -> each.end(Farewells.SHUTDOWN));
  }

  void cancel(Startup.Cancel request) {
    connections.forEach(each -> each.cancel(request));
  }
}
