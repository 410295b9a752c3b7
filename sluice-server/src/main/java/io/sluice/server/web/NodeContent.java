package io.sluice.server.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.sluice.engine.node.NodeLoad;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.Optional;
import java.util.function.Supplier;

/// A data node's metrics. A node knows no users, so they have a password of their own. Thread-safe.
final class NodeContent implements Site.Content {
  private final Passwords passwords = new Passwords();
  private final PrometheusRegistry lasting = Metrics.ofProcess();
  private final Supplier<Optional<NodeLoad>> load;
  private final String password;

  NodeContent(Supplier<Optional<NodeLoad>> load, String password) {
    this.load = load;
    this.password = password;
  }

  @Override
  public boolean isReady() {
    return load.get().filter(NodeLoad::isReady).isPresent();
  }

  @Override
  public Reply answer(HttpExchange exchange, String path) throws IOException, InterruptedException {
    if (!path.equals("/metrics")) {
      return Reply.text(404, "a data node has only /health/live, /health/ready and /metrics");
    }
    if (password.isEmpty()) {
      return Reply.text(403, WebServer.NODE_PASSWORD_VARIABLE + " is not set for this node");
    }
    var _ =
        passwords.authenticate(
            exchange,
            (user, given) ->
                Optional.of(user)
                    .filter(
                        _ ->
                            MessageDigest.isEqual(
                                given.getBytes(UTF_8), password.getBytes(UTF_8))));
    PrometheusRegistry present = new PrometheusRegistry();
    Optional<NodeLoad> now = load.get();
    Metrics.gauge(
            present, "sluice_node_ready", "1 once the active coordinator has taken this node in")
        .set(now.filter(NodeLoad::isReady).isPresent() ? 1 : 0);
    now.ifPresent(
        known -> {
          Metrics.addMemory(present, known.usedBytes(), known.limitBytes());
          Metrics.gauge(present, "sluice_node_peers", "Other data nodes that it is connected to")
              .set(known.peerCount());
          Metrics.gauge(present, "sluice_disk_free_bytes", "Room on the disk of its directory")
              .set((double) known.freeDiskBytes());
        });
    return Metrics.reply(lasting, present);
  }
}
