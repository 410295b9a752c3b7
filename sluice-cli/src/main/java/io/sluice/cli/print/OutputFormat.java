package io.sluice.cli.print;

import io.sluice.engine.Result;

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

  public RowPrinter start(Result result, boolean printsHeader, Output out) {
    return switch (this) {
      case TABLE -> new AlignedPrinter(new PsqlLayout(out), result, printsHeader);
      case MARKDOWN -> new AlignedPrinter(new MarkdownLayout(out), result, printsHeader);
      case CSV -> new CsvPrinter(result, printsHeader, out);
      case RAW -> new RawPrinter(result, out);
      case JSON -> new JsonPrinter(result, out);
    };
  }
}
