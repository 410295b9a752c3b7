package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/// psql's aligned table, where a `+` says that a value has another line, and a `.` that its line is
/// wrapped.
public final class PsqlLayout implements AlignedPrinter.Layout {
  /// Ends a line that is wrapped. No value has it, once it is escaped.
  static final String WRAPPED = "\r";

  private final Output out;

  PsqlLayout(Output out) {
    this.out = out;
  }

  /// A small table of text, without a footer.
  public static void printTitled(
      Output out, String title, List<String> names, List<List<String>> rows) {
    int[] widths = names.stream().mapToInt(DisplayText::width).toArray();
    List<String[]> cells =
        rows.stream()
            .map(row -> row.stream().map(DisplayText::visible).toArray(String[]::new))
            .toList();
    cells.forEach(
        row -> Arrays.setAll(widths, i -> Math.max(widths[i], DisplayText.width(row[i]))));
    String shown = DisplayText.visible(title);
    out.line(
        " "
                .repeat(
                    Math.max(
                            Arrays.stream(widths).sum()
                                + 3 * widths.length
                                - 1
                                - DisplayText.width(shown),
                            0)
                        / 2)
            + shown);
    var layout = new PsqlLayout(out);
    var columns = new AlignedPrinter.Columns(widths, new boolean[widths.length]);
    layout.printHeader(names.toArray(String[]::new), columns);
    cells.forEach(row -> layout.printRow(row, columns));
  }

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
          text.add(
              " "
                  + columns.pad(column, part.replace(WRAPPED, ""))
                  + (part.endsWith(WRAPPED) ? "." : "+"));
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
