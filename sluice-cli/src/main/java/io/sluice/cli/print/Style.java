package io.sluice.cli.print;

import io.sluice.engine.Result;

/// How results are printed. Backslash commands change it.
public final class Style {
  /// When a table has a line for each value.
  public enum Expansion {
    OFF,
    ON,
    AUTO
  }

  public OutputFormat format = OutputFormat.TABLE;
  public boolean printsHeader = true;
  public Expansion expansion = Expansion.AUTO;
  public String nullText = "";
  public boolean pages = true;

  /// @param width of the screen that a table should fit
  public RowPrinter start(Result result, int width, Output out) {
    return switch (result.copiedColumns().isPresent() ? OutputFormat.RAW : format) {
      case TABLE ->
          new AlignedPrinter(
              new FittingLayout(out, width, expansion), result, printsHeader, nullText);
      case MARKDOWN -> new AlignedPrinter(new MarkdownLayout(out), result, printsHeader, nullText);
      case CSV -> new CsvPrinter(result, printsHeader, out);
      case RAW -> new RawPrinter(result, out);
      case JSON -> new JsonPrinter(result, out);
    };
  }
}
