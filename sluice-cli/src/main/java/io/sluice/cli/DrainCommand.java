package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cluster.coordination.Coordination;
import io.sluice.cluster.process.Draining;
import io.sluice.engine.directory.Directory;
import java.time.Duration;
import java.util.List;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// `sluice drain`: moves a node's shards to the others, and takes it out of its cluster.
final class DrainCommand {
  private static final String HELP =
      """
      Usage: sluice drain NODE DIR
        or:  sluice drain NODE [OPTION]...
      Moves the shards of a node, such as dn3, to the others, and removes it from the cluster. The node may be up or down. DIR is that of a running sluice cluster.

      %s\
      """
          .formatted(ClusterArguments.HELP.stripTrailing());

  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private DrainCommand() {}

  static int run(String[] arguments, Output out) throws ParseException, InterruptedException {
    Options options = ClusterArguments.addTo(new Options());
    CommandLine line = Arguments.parse(options, arguments);
    if (line.hasOption("help")) {
      out.announce(HELP);
      return 0;
    }
    List<String> words = line.getArgList();
    if (words.size() == 2 && line.getOptions().length == 0) {
      line =
          Arguments.parse(
              options,
              ClusterFolder.optionsOfRunning(Directory.resolve(words.getLast()))
                  .toArray(String[]::new));
    } else if (words.size() != 1) {
      throw new ParseException("drain takes a node, and either a directory or options");
    }
    try (Coordination coordination = new ClusterArguments(line).connect(PATIENCE)) {
      Draining.drain(
          coordination,
          words.getFirst(),
          () ->
              out.announce(
                  "Waiting for the active coordinator to move the shards of " + words.getFirst()));
    }
    out.announce("Removed " + words.getFirst());
    return 0;
  }
}
