package io.sluice.server.web;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import io.sluice.plan.DeepStack;
import io.sluice.server.wire.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/// The HTTP port of a server: health checks, metrics and the console.
public final class WebServer implements AutoCloseable {
  private static final int MAX_CONNECTIONS = 256;

  static {
    // The JDK's server has no other way to take limits. It reads them once, and times in seconds.
    Map.of(
            "jdk.httpserver.maxConnections",
            MAX_CONNECTIONS,
            "sun.net.httpserver.maxReqHeaderSize",
            32 << 10,
            "sun.net.httpserver.maxReqTime",
            10,
            "sun.net.httpserver.maxRspTime",
            60,
            "sun.net.httpserver.idleInterval",
            30,
            "sun.net.httpserver.nodelay",
            true)
        .forEach((name, value) -> System.getProperties().putIfAbsent(name, value.toString()));
  }

  private final HttpServer http;
  private final Site site;

  /// A plan is drawn by recursion.
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("sluice-web-", 1).stackSize(DeepStack.BYTES).daemon().factory());

  /// It is alive at once, and ready when it is given a database.
  ///
  /// @param tls may be null only for a loopback address
  public WebServer(InetSocketAddress address, @Nullable Tls tls) throws IOException {
    site = new Site(new Origins(address.getHostString(), tls != null));
    if (tls == null) {
      http = HttpServer.create(address, MAX_CONNECTIONS);
    } else {
      HttpsServer secured = HttpsServer.create(address, MAX_CONNECTIONS);
      secured.setHttpsConfigurator(new HttpsConfigurator(tls.context()));
      http = secured;
    }
    http.createContext("/", site);
    http.setExecutor(threads);
    http.start();
  }

  public int port() {
    return http.getAddress().getPort();
  }

  public void serve(Database database, Logins logins) {
    site.serve(database, logins);
  }

  public void standBy() {
    site.standBy();
  }

  @Override
  public void close() {
    try (threads) {
      site.standBy();
      http.stop(0);
    }
  }
}
