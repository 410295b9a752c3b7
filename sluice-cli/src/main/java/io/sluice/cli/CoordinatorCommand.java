package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.Terminal;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.process.ActiveCoordinator;
import io.sluice.cluster.process.CoordinatorProcess;
import io.sluice.cluster.process.ProcessFolder;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.directory.Directory;
import io.sluice.engine.function.Plugin;
import io.sluice.server.Server;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// `sluice coordinator`: serves a cluster's clients while it is active, and else stands by.
final class CoordinatorCommand {
  static final String FOUNDING_HELP =
      """
        --shards N            For a new cluster: into how many shards its tables are cut.
        --replicas N          For a new cluster: how many copies each shard has, 2 by default.
        --from DIR            For a new cluster: a database or backup to start with.
      """;

  static final int DEFAULT_REPLICAS = 2;
  static final int MAX_SHARDS = 4096;
  static final int MAX_REPLICAS = 5;

  private static final int DEFAULT_SHARDS = 24;

  private static final String HELP =
      """
      Usage: sluice coordinator DIR [OPTION]...
      Runs a coordinator, and creates the cluster if there is none. While another is active it stands by. It keeps temporary files in DIR.

      %s%s%s  --await-nodes N       Wait up to a minute for N data nodes before serving.

      There are 24 shards by default. SLUICE_PASSWORD holds the password of the user sluice.\
      """
          .formatted(Listening.HELP, ClusterArguments.PROCESS_HELP, FOUNDING_HELP);

  private CoordinatorCommand() {}

  static Options addFoundingTo(Options options) {
    return Arguments.withValues(options, "shards", "replicas", "from");
  }

  static int run(String[] arguments, Terminal terminal, Output out)
      throws ParseException, InterruptedException {
    Options options =
        addFoundingTo(Listening.addTo(Arguments.withValues(new Options(), "await-nodes")));
    CommandLine line = Arguments.parse(ClusterArguments.addToProcess(options), arguments);
    if (line.hasOption("help")) {
      out.announce(HELP);
      return 0;
    }
    Path directory = ClusterArguments.directory(line);
    ClusterArguments cluster = new ClusterArguments(line);
    Listening listening = Listening.of(line);
    CoordinatorProcess.Founding founding =
        new CoordinatorProcess.Founding(
            Arguments.number(line, "shards", 2, MAX_SHARDS).orElse(DEFAULT_SHARDS),
            Arguments.number(line, "replicas", 1, MAX_REPLICAS).orElse(DEFAULT_REPLICAS),
            line.hasOption("from") ? Directory.resolve(line.getOptionValue("from")) : null);
    int nodeCount = Arguments.number(line, "await-nodes", 0, Short.MAX_VALUE).orElse(0);
    List<Plugin> plugins = cluster.plugins();
    try (Lifetime lifetime = new Lifetime(terminal, Duration.ofSeconds(6))) {
      ProcessFolder folder = lifetime.own(ProcessFolder.open(directory, "coordinator"));
      Coordination coordination = cluster.join(folder, lifetime);
      Server server = lifetime.own(listening.open(terminal));
      InetSocketAddress clients =
          new InetSocketAddress(listening.address().getHostString(), server.port());
      String where = clients.getHostString() + ":" + clients.getPort();
      CoordinatorProcess process =
          new CoordinatorProcess(folder, coordination, cluster.secret(), founding, plugins);
      for (; !lifetime.isEnding(); nodeCount = 0) {
        out.announce("Standing by on " + where);
        try {
          ActiveCoordinator active = process.awaitTurn(clients, nodeCount);
          AutoCloseable turn =
              lifetime.own(
                  () -> {
                    try (active) {
                      server.standBy();
                    }
                  });
          try {
            server.serve(active.database(), ServeCommand.logins(active.database(), terminal));
            out.announce(ServeCommand.LISTENING + where);
            active.awaitEnd();
          } finally {
            lifetime.release(turn);
          }
        } catch (SluiceException failure) {
          if (!lifetime.isEnding() && !endsOnlyTheTerm(failure)) {
            throw failure;
          }
        }
      }
      return 0;
    }
  }

  private static boolean endsOnlyTheTerm(SluiceException failure) {
    return failure.state() == SqlState.ADMIN_SHUTDOWN || failure.state().code().startsWith("08");
  }
}
