package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import java.util.Arrays;
import java.util.StringJoiner;

/// psql's aligned table, where a `+` says that a value goes on in the next line.
record PsqlLayout(Output out) implements AlignedPrinter.Layout {
  @Override
  public String escape(String value) {
    String[] lines = value.split("\n", -1);
    Arrays.setAll(lines, i -> DisplayText.visible(lines[i]));
    return lines.length == 1 ? lines[0] : String.join("\n", lines);
  }

  @Override
  public void printHeader(String[] names, AlignedPrinter.Columns columns) {
    var titles = new StringJoiner("|");
    var rule = new StringJoiner("+");
    for (int column = 0; column < names.length; column++) {
      int width = columns.widths()[column];
      int spare = Math.max(width - DisplayText.width(names[column]), 0);
      titles.add(" ".repeat(1 + spare / 2) + names[column] + " ".repeat(1 + (spare + 1) / 2));
      rule.add("-".repeat(width + 2));
    }
    out.line(titles.toString().stripTrailing());
    out.line(rule.toString());
  }

  @Override
  public void printRow(String[] cells, AlignedPrinter.Columns columns) {
    String[][] lines = new String[cells.length][];
    int height = 0;
    for (int column = 0; column < cells.length; column++) {
      lines[column] = cells[column].split("\n", -1);
      height = Math.max(height, lines[column].length);
    }
    for (int line = 0; line < height; line++) {
      var text = new StringJoiner("|");
      for (int column = 0; column < cells.length; column++) {
        String part = line < lines[column].length ? lines[column][line] : "";
        if (line + 1 < lines[column].length) {
          text.add(" " + columns.pad(column, part) + "+");
        } else if (column + 1 < cells.length) {
          text.add(" " + columns.pad(column, part) + " ");
        } else {
          text.add(" " + (columns.isRightAligned()[column] ? columns.pad(column, part) : part));
        }
      }
      out.line(text.toString());
    }
  }

  @Override
  public void printFooter(long rowCount, boolean hasHeader) {
    if (hasHeader) {
      out.line("(" + rowCount + (rowCount == 1 ? " row)" : " rows)"));
    }
    out.endLine();
  }
}
