package io.sluice.cli;

import java.util.Optional;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// Reads the command line of any command.
final class Arguments {
  private Arguments() {}

  static CommandLine parse(Options options, String[] arguments) throws ParseException {
    return DefaultParser.builder()
        .setAllowPartialMatching(false)
        .setStripLeadingAndTrailingQuotes(false)
        .get()
        .parse(options.addOption("h", "help", false, null), arguments);
  }

  /// Adds options that each take a value.
  static Options withValues(Options options, String... names) {
    for (String name : names) {
      options.addOption(null, name, true, null);
    }
    return options;
  }

  static Optional<Integer> number(CommandLine line, String option, int min, int max)
      throws ParseException {
    String value = line.getOptionValue(option);
    if (value == null) {
      return Optional.empty();
    }
    if (!value.matches("\\d{1,10}") || Long.parseLong(value) < min || Long.parseLong(value) > max) {
      throw new ParseException(
          "--%s must be a number from %d to %d, not \"%s\"".formatted(option, min, max, value));
    }
    return Optional.of(Integer.valueOf(value));
  }
}
