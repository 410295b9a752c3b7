package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.Terminal;
import io.sluice.cluster.process.NodeProcess;
import io.sluice.cluster.process.ProcessFolder;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.function.Plugin;
import io.sluice.server.web.WebServer;
import io.sluice.server.wire.Tls;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// `sluice node`: one data node of a cluster.
final class NodeCommand {
  /// What a node says last when it has been drained, and must not be started again.
  static final String FAREWELL = "Drained, and removed from the cluster";

  /// Its exit status then. The JVM has its own uses for those up to 3.
  private static final int REMOVED = 10;

  private static final String HELP =
      """
      Usage: sluice node DIR [OPTION]...
      Runs a data node of a cluster, which keeps its segments in DIR.

        --address HOST:PORT   Where the other processes reach it, 127.0.0.1 and any port by default.
        --http-port P         Serve health checks and metrics on this port of that host.
        --tls-cert FILE       For that port, unless it is on loopback: a certificate, in PEM.
        --tls-key FILE        Its private key, in PEM.
      %s
      SLUICE_METRICS_PASSWORD holds the password of the metrics.
      It exits with status 10 once it has been drained.\
      """
          .formatted(ClusterArguments.PROCESS_HELP);

  private NodeCommand() {}

  static int run(String[] arguments, Terminal terminal, Output out)
      throws ParseException, InterruptedException {
    CommandLine line =
        Arguments.parse(
            ClusterArguments.addToProcess(
                Arguments.withValues(new Options(), "address", "http-port", "tls-cert", "tls-key")),
            arguments);
    if (line.hasOption("help")) {
      out.announce(HELP);
      return 0;
    }
    Path directory = ClusterArguments.directory(line);
    ClusterArguments cluster = new ClusterArguments(line);
    InetSocketAddress address =
        ClusterArguments.address("address", line.getOptionValue("address", "127.0.0.1:0"));
    if (address.isUnresolved() || address.getAddress().isAnyLocalAddress()) {
      throw new ParseException("--address must name a host that the other processes can reach");
    }
    List<Plugin> plugins = cluster.plugins();
    Optional<Integer> httpPort = Arguments.number(line, "http-port", 0, 65_535);
    Tls tls = Listening.tls(line);
    try (Lifetime lifetime = new Lifetime(terminal, Duration.ofSeconds(4))) {
      ProcessFolder folder = lifetime.own(ProcessFolder.open(directory, "node"));
      CompletableFuture<NodeProcess> joined = new CompletableFuture<>();
      if (httpPort.isPresent()) {
        WebServer web =
            lifetime.own(
                WebServer.ofNode(
                    new InetSocketAddress(address.getHostString(), httpPort.get()),
                    tls,
                    () -> Optional.ofNullable(joined.getNow(null)).map(NodeProcess::load),
                    Objects.requireNonNullElse(
                        System.getenv(WebServer.NODE_PASSWORD_VARIABLE), "")));
        terminal.err().println("Health and metrics on " + web.url());
      }
      NodeProcess node =
          lifetime.own(
              new NodeProcess(
                  folder, cluster.join(folder, lifetime), cluster.secret(), address, plugins));
      joined.complete(node);
      out.announce("Joined as " + node.name());
      node.awaitRemoval();
    } catch (NodeProcess.RemovedException removed) {
      terminal.report(SluiceException.from(requireNonNull(removed.getCause())));
    }
    out.announce(FAREWELL);
    return REMOVED;
  }
}
