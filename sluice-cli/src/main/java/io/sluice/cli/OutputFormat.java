package io.sluice.cli;

import io.sluice.engine.Result;
import java.util.List;

/// The forms that results are printed in.
enum OutputFormat {
  TABLE,
  CSV,
  JSON,
  MARKDOWN;

  /// Formats that programs read have only rows.
  boolean printsTags() {
    return this == TABLE || this == MARKDOWN;
  }

  RowPrinter start(List<Result.Field> fields, boolean printsHeader, Output out) {
    return switch (this) {
      case TABLE -> new AlignedPrinter(new PsqlLayout(out), fields, printsHeader);
      case MARKDOWN -> new AlignedPrinter(new MarkdownLayout(out), fields, printsHeader);
      case CSV -> new CsvPrinter(fields, printsHeader, out);
      case JSON -> new JsonPrinter(fields, out);
    };
  }
}
