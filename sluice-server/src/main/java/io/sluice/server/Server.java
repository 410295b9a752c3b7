package io.sluice.server;

import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import io.sluice.server.web.DatabaseContent;
import io.sluice.server.web.WebServer;
import io.sluice.server.wire.Addresses;
import io.sluice.server.wire.Limits;
import io.sluice.server.wire.Service;
import io.sluice.server.wire.Tls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/// Listens for PostgreSQL's clients. Each has a thread of its own, on which its small statements
/// also run, so that they pass between no threads.
public final class Server implements AutoCloseable {
  private static final long SWEEP_MILLIS = 200;

  private final ServerSocket listener;
  private final Service service;
  private final ExecutorService threads =
      Executors.newThreadPerTaskExecutor(
          Thread.ofPlatform().name("sluice-client-", 1).daemon().factory());
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          Thread.ofPlatform().name("sluice-deadlines").daemon().factory());
  private final Thread acceptor;
  private final InetSocketAddress address;
  private final @Nullable Tls tls;
  private volatile @Nullable WebServer web;
  private volatile @Nullable DatabaseContent pages;

  public Server(
      Database database,
      InetSocketAddress address,
      @Nullable Tls tls,
      Limits limits,
      Logins logins) {
    this(address, tls, limits);
    serve(database, logins);
  }

  /// One that refuses clients until it is given a database.
  ///
  /// @param address with port 0 for any that is free
  /// @param tls may be null only for a loopback address
  public Server(InetSocketAddress address, @Nullable Tls tls, Limits limits) {
    Addresses.requireSafe(address, tls);
    try {
      listener = new ServerSocket(address.getPort(), limits.connections(), address.getAddress());
    } catch (IOException failure) {
      throw Addresses.cannotListen(address, "--port", failure);
    }
    this.address = address;
    this.tls = tls;
    service = new Service(limits, tls);
    var _ =
        timer.scheduleWithFixedDelay(
            service::enforceDeadlines, SWEEP_MILLIS, SWEEP_MILLIS, TimeUnit.MILLISECONDS);
    acceptor = Thread.ofPlatform().name("sluice-listener").daemon().start(this::acceptAll);
  }

  /// Serves health checks, metrics and the console too, at the same address and with the same
  /// certificate. It comes before [#serve], and returns where.
  public URI openWeb(int port) {
    DatabaseContent content = new DatabaseContent();
    WebServer opened =
        WebServer.ofDatabase(new InetSocketAddress(address.getAddress(), port), tls, content);
    web = opened;
    pages = content;
    return opened.url();
  }

  public void serve(Database database, Logins logins) {
    service.offer(database, logins);
    Optional.ofNullable(pages).ifPresent(open -> open.serve(database, logins));
  }

  /// Ends all connections, and refuses new ones with 57P03.
  public void standBy() {
    Optional.ofNullable(pages).ifPresent(DatabaseContent::standBy);
    service.endAll();
  }

  public int port() {
    return listener.getLocalPort();
  }

  /// Returns once it has been closed.
  public void await() throws InterruptedException {
    acceptor.join();
  }

  /// Tells its clients, rolls back their transactions, and waits for their threads.
  @Override
  public void close() {
    try (timer;
        threads;
        WebServer _ = web) {
      listener.close();
      acceptor.join();
      standBy();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void acceptAll() {
    while (!listener.isClosed()) {
      try {
        service.serve(listener.accept(), threads);
      } catch (IOException _) {
        // Without file descriptors, accepting fails at once until a connection has ended.
        LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
      }
    }
  }
}
