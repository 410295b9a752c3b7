package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import java.util.regex.Pattern;

/// A GitHub Flavored Markdown table, whose values stay plain text when it is rendered.
record MarkdownLayout(Output out) implements AlignedPrinter.Layout {
  /// An underscore inside a word means nothing, and column names are full of them.
  private static final Pattern MARKUP =
      Pattern.compile("[\\\\|*`~<&\\[]|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])");

  @Override
  public String escape(String value) {
    return DisplayText.visible(MARKUP.matcher(value).replaceAll("\\\\$0").replace("\n", "<br>"));
  }

  @Override
  public void printHeader(String[] names, AlignedPrinter.Columns columns) {
    printRow(names, columns);
    for (int column = 0; column < names.length; column++) {
      String end = columns.isRightAligned()[column] ? ":" : "-";
      out.append("|" + "-".repeat(columns.widths()[column] + 1) + end);
    }
    out.line("|");
  }

  @Override
  public void printRow(String[] cells, AlignedPrinter.Columns columns) {
    for (int column = 0; column < cells.length; column++) {
      out.append("| " + columns.pad(column, cells[column]) + " ");
    }
    out.line("|");
  }

  @Override
  public void printFooter(long rowCount, boolean hasHeader) {
    out.endLine();
  }
}
