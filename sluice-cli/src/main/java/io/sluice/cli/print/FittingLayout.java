package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import java.util.Arrays;
import java.util.stream.IntStream;

/// psql's table if it fits the screen. Otherwise its widest text wraps or, if that is not enough,
/// each value gets a line. Nothing is cut off.
final class FittingLayout implements AlignedPrinter.Layout {
  private static final int MIN_WRAPPED_WIDTH = 16;

  private final Output out;
  private final int screenWidth;
  private final Style.Expansion expansion;
  private final PsqlLayout table;
  private String[] names = {};
  private boolean isExpanded;
  private boolean wraps;
  private long records;

  FittingLayout(Output out, int screenWidth, Style.Expansion expansion) {
    this.out = out;
    this.screenWidth = screenWidth;
    this.expansion = expansion;
    table = new PsqlLayout(out);
    isExpanded = expansion == Style.Expansion.ON;
  }

  @Override
  public String escape(String value) {
    return table.escape(value);
  }

  @Override
  public void arrange(String[] columnNames, AlignedPrinter.Columns columns) {
    names = columnNames;
    int[] widths = columns.widths().clone();
    // The terminal wraps a single column itself, which keeps a plan's lines whole for copying.
    long excess =
        widths.length < 2 || isExpanded
            ? 0
            : Arrays.stream(widths).asLongStream().sum() + 3L * widths.length - 1 - screenWidth;
    wraps = excess > 0;
    for (; excess > 0; excess--) {
      int widest =
          IntStream.range(0, widths.length)
              .filter(
                  i ->
                      !columns.isRightAligned()[i]
                          && widths[i] > Math.max(MIN_WRAPPED_WIDTH, DisplayText.width(names[i])))
              .reduce((a, b) -> widths[b] > widths[a] ? b : a)
              .orElse(-1);
      if (widest < 0) {
        isExpanded = expansion == Style.Expansion.AUTO;
        wraps = false;
        return;
      }
      widths[widest]--;
    }
    System.arraycopy(widths, 0, columns.widths(), 0, widths.length);
  }

  @Override
  public void printHeader(String[] columnNames, AlignedPrinter.Columns columns) {
    if (!isExpanded) {
      table.printHeader(columnNames, columns);
    }
  }

  @Override
  public void printRow(String[] cells, AlignedPrinter.Columns columns) {
    if (isExpanded) {
      printRecord(cells, columns);
      return;
    }
    for (int column = 0; wraps && column < cells.length; column++) {
      cells[column] = wrapped(cells[column], columns.widths()[column]);
    }
    table.printRow(cells, columns);
  }

  @Override
  public void printFooter(long rowCount, boolean hasHeader) {
    table.printFooter(rowCount, hasHeader && (!isExpanded || rowCount == 0));
  }

  private void printRecord(String[] cells, AlignedPrinter.Columns columns) {
    int nameWidth = Arrays.stream(names).mapToInt(DisplayText::width).max().orElse(0);
    int ruleWidth =
        Math.min(nameWidth + 3 + Arrays.stream(columns.widths()).max().orElse(0), screenWidth);
    String title = "-[ RECORD " + ++records + " ]";
    out.line(title + "-".repeat(Math.max(ruleWidth - title.length(), 0)));
    for (int column = 0; column < cells.length; column++) {
      String name = names[column];
      for (String line : cells[column].split("\n", -1)) {
        out.line(name + " ".repeat(nameWidth - DisplayText.width(name)) + " | " + line);
        name = "";
      }
    }
  }

  private static String wrapped(String cell, int width) {
    StringBuilder lines = new StringBuilder();
    int used = 0;
    for (int code : cell.codePoints().toArray()) {
      int taken = code == '\n' ? 0 : DisplayText.width(Character.toString(code));
      if (used + taken > width) {
        lines.append(PsqlLayout.WRAPPED).append('\n');
        used = 0;
      }
      lines.appendCodePoint(code);
      used = code == '\n' ? 0 : used + taken;
    }
    return lines.toString();
  }
}
