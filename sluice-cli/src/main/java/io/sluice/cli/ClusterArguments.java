package io.sluice.cli;

import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.coordination.Ensemble;
import io.sluice.cluster.coordination.EnsembleMember;
import io.sluice.cluster.net.ClusterSecret;
import io.sluice.cluster.process.ProcessFolder;
import io.sluice.data.error.FileErrors;
import io.sluice.engine.directory.Directory;
import io.sluice.engine.function.Plugin;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// The options by which a command finds its cluster.
final class ClusterArguments {
  static final String HELP =
      """
        --coordination LIST   HOST:PORT of each member of the coordination service, with commas.
        --zookeeper STRING    The connect string of an existing ZooKeeper, in place of that.
        --secret-file FILE    The cluster's secret, unless SLUICE_CLUSTER_SECRET holds it.
      """;

  static final String PROCESS_HELP =
      HELP
          + """
        --coordination-member N  Run the Nth member of that list inside this process.
        --plugins DIR         Load Java functions from the jars in this folder.
        --stop-with-input     End when standard input does.
      """;

  /// Long enough for the other machines of a cluster to start.
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final CommandLine line;
  private final ClusterSecret secret;

  ClusterArguments(CommandLine line) throws ParseException {
    this.line = line;
    if (line.hasOption("coordination") == line.hasOption("zookeeper")) {
      throw new ParseException("give either --coordination or --zookeeper");
    }
    String text =
        line.hasOption("secret-file")
            ? read(Path.of(line.getOptionValue("secret-file")))
            : System.getenv("SLUICE_CLUSTER_SECRET");
    if (text == null) {
      throw new ParseException("give --secret-file, or set SLUICE_CLUSTER_SECRET");
    }
    secret = ClusterSecret.of(text);
  }

  static Options addTo(Options options) {
    return Arguments.withValues(options, "coordination", "zookeeper", "secret-file");
  }

  static Options addToProcess(Options options) {
    return Arguments.withValues(addTo(options), "coordination-member", "plugins")
        .addOption(null, "stop-with-input", false, null);
  }

  static Path directory(CommandLine line) throws ParseException {
    if (line.getArgList().size() != 1) {
      throw new ParseException("name one directory");
    }
    return Directory.resolve(line.getArgList().getFirst());
  }

  static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException failure) {
      throw FileErrors.reading(file.toString(), failure);
    }
  }

  /// From `HOST:PORT`.
  static InetSocketAddress address(String option, String text) throws ParseException {
    try {
      URI parsed = new URI("//" + text.strip()).parseServerAuthority();
      return new InetSocketAddress(parsed.getHost(), parsed.getPort());
    } catch (URISyntaxException | IllegalArgumentException _) {
      throw new ParseException("--%s takes HOST:PORT, not \"%s\"".formatted(option, text));
    }
  }

  ClusterSecret secret() {
    return secret;
  }

  List<Plugin> plugins() {
    return line.hasOption("plugins")
        ? Plugin.load(Path.of(line.getOptionValue("plugins")))
        : List.of();
  }

  /// Starts this process's member of the coordination service, if it has one, and connects.
  Coordination join(ProcessFolder folder, Lifetime lifetime) throws ParseException {
    if (line.hasOption("stop-with-input")) {
      lifetime.endWithInput();
    }
    if (line.hasOption("coordination-member")) {
      if (!line.hasOption("coordination")) {
        throw new ParseException("--coordination-member needs --coordination");
      }
      List<InetSocketAddress> all = members();
      int number = Arguments.number(line, "coordination-member", 1, all.size()).orElseThrow();
      lifetime
          .own(EnsembleMember.start(folder.folder("coordination"), all, number - 1, secret))
          .whenFailed(lifetime::fail);
    }
    return lifetime.own(connect(PATIENCE));
  }

  Coordination connect(Duration patience) throws ParseException {
    return Coordination.connect(
        line.hasOption("zookeeper")
            ? Ensemble.existing(line.getOptionValue("zookeeper"))
            : Ensemble.own(members()),
        secret,
        patience);
  }

  private List<InetSocketAddress> members() throws ParseException {
    List<InetSocketAddress> members = new ArrayList<>();
    for (String each : line.getOptionValue("coordination").split(",", -1)) {
      members.add(address("coordination", each));
    }
    return members;
  }
}
