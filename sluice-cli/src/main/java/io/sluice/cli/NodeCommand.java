package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.Terminal;
import io.sluice.cluster.process.NodeProcess;
import io.sluice.cluster.process.ProcessFolder;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.function.Plugin;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// `sluice node`: one data node of a cluster.
final class NodeCommand {
  /// The exit status of a node that has been drained, and must not be started again.
  static final int REMOVED = 3;

  private static final String HELP =
      """
      Usage: sluice node DIR [OPTION]...
      Runs a data node of a cluster, which keeps its segments in DIR.

        --address HOST:PORT   Where the other processes reach it, 127.0.0.1 and any port by default.
      %s
      It exits with status 3 once it has been drained.\
      """
          .formatted(ClusterArguments.PROCESS_HELP);

  private NodeCommand() {}

  static int run(String[] arguments, Terminal terminal, Output out)
      throws ParseException, InterruptedException {
    CommandLine line =
        Arguments.parse(
            ClusterArguments.addToProcess(Arguments.withValues(new Options(), "address")),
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
    try (Lifetime lifetime = new Lifetime(terminal, Duration.ofSeconds(4))) {
      ProcessFolder folder = lifetime.own(ProcessFolder.open(directory, "node"));
      NodeProcess node =
          lifetime.own(
              new NodeProcess(
                  folder, cluster.join(folder, lifetime), cluster.secret(), address, plugins));
      out.announce("Joined as " + node.name());
      node.awaitRemoval();
      out.announce("Drained, and removed from the cluster");
      return REMOVED;
    } catch (SluiceException failure) {
      if (failure.state() != SqlState.UNDEFINED_OBJECT) {
        throw failure;
      }
      // It was removed while it was down.
      terminal.report(failure);
      return REMOVED;
    }
  }
}
