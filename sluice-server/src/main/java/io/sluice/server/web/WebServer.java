package io.sluice.server.web;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.sluice.engine.node.NodeLoad;
import io.sluice.plan.DeepStack;
import io.sluice.server.wire.Addresses;
import io.sluice.server.wire.Tls;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The HTTP port of a process: health checks, metrics and, for a database, the console.
public final class WebServer implements AutoCloseable {
  /// The environment variable from which a data node takes the password of its metrics.
  public static final String NODE_PASSWORD_VARIABLE = "SLUICE_METRICS_PASSWORD";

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
  private final URI url;

  /// A plan is drawn by recursion.
  private final ExecutorService threads =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("sluice-web-", 1).stackSize(DeepStack.BYTES).daemon().factory());

  private WebServer(InetSocketAddress address, @Nullable Tls tls, Site.Content content) {
    Addresses.requireSafe(address, tls);
    try {
      http = tls == null ? HttpServer.create(address, MAX_CONNECTIONS) : secured(address, tls);
    } catch (IOException failure) {
      throw Addresses.cannotListen(address, "--http-port", failure);
    }
    url =
        URI.create(
            "%s://%s:%d/"
                .formatted(
                    tls == null ? "http" : "https",
                    address.getHostString().replaceFirst(".*:.*", "[$0]"),
                    http.getAddress().getPort()));
    http.createContext("/", new Site(new Origins(address.getHostString(), tls != null), content));
    http.setExecutor(threads);
    http.start();
  }

  /// It is alive at once, and ready when its content is given a database.
  ///
  /// @param tls may be null only for a loopback address
  public static WebServer ofDatabase(
      InetSocketAddress address, @Nullable Tls tls, DatabaseContent content) {
    return new WebServer(address, tls, content);
  }

  /// @param load is empty until the node has joined its cluster
  /// @param password of the metrics, which nobody may read if it is empty
  public static WebServer ofNode(
      InetSocketAddress address,
      @Nullable Tls tls,
      Supplier<Optional<NodeLoad>> load,
      String password) {
    return new WebServer(address, tls, new NodeContent(load, password));
  }

  public URI url() {
    return url;
  }

  @Override
  public void close() {
    try (threads) {
      http.stop(0);
    }
  }

  private static HttpServer secured(InetSocketAddress address, Tls tls) throws IOException {
    HttpsServer server = HttpsServer.create(address, MAX_CONNECTIONS);
    server.setHttpsConfigurator(new HttpsConfigurator(tls.context()));
    return server;
  }
}
