package io.sluice.cli;

import io.sluice.engine.Database;
import io.sluice.engine.directory.Directory;
import java.util.List;
import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// The arguments that say which database to open.
final class DatabaseArguments {
  private DatabaseArguments() {}

  static Options addTo(Options options) {
    return options.addOption(null, "nodes", true, null).addOption(null, "read-only", false, null);
  }

  static Database open(CommandLine line) throws ParseException {
    List<String> directories = line.getArgList();
    boolean isReadOnly = line.hasOption("read-only");
    Optional<Integer> nodeCount = Arguments.number(line, "nodes", 0, Integer.MAX_VALUE);
    if (directories.size() > 1) {
      throw new ParseException(
          "there can be only one directory, so \"" + directories.get(1) + "\" is too much");
    }
    if (!directories.isEmpty()) {
      return Database.open(
          Directory.resolve(directories.getFirst()), nodeCount.orElse(null), isReadOnly);
    }
    if (isReadOnly) {
      throw new ParseException("--read-only needs a directory");
    }
    return Database.inMemory(nodeCount.orElse(1));
  }
}
