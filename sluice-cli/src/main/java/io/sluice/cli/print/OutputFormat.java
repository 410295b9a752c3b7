package io.sluice.cli.print;

import java.util.Arrays;
import java.util.Optional;

/// The forms that results are printed in.
public enum OutputFormat {
  TABLE,
  CSV,
  JSON,
  MARKDOWN,
  RAW;

  /// Formats that programs read have only rows.
  public boolean printsTags() {
    return this == TABLE || this == MARKDOWN;
  }

  public static Optional<OutputFormat> named(String name) {
    return Arrays.stream(values()).filter(format -> format.name().equalsIgnoreCase(name)).findAny();
  }
}
