package io.sluice.cli.print;

import io.sluice.data.error.DisplayText;
import io.sluice.data.text.TextForm;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.engine.Result;
import java.util.ArrayList;
import java.util.List;

/// Holds rows back until it knows how wide their columns are. So that memory stays bounded, a large
/// result goes out in pages, and a later page may widen a column.
final class AlignedPrinter implements RowPrinter {
  /// One way to draw a table.
  interface Layout {
    /// Makes a value safe to print. It may take several lines.
    String escape(String value);

    /// Comes before each page, and may narrow the columns.
    default void arrange(String[] names, Columns columns) {}

    void printHeader(String[] names, Columns columns);

    void printRow(String[] cells, Columns columns);

    void printFooter(long rowCount, boolean hasHeader);
  }

  record Columns(int[] widths, boolean[] isRightAligned) {
    String pad(int column, String line) {
      String spaces = " ".repeat(Math.max(widths[column] - DisplayText.width(line), 0));
      return isRightAligned[column] ? spaces + line : line + spaces;
    }
  }

  private static final int PAGE_BYTES = 32 << 20;
  private static final int BYTES_PER_STRING = 48;

  /// A longer value sticks out, or else every other row would be padded to its length.
  private static final int MAX_WIDTH = 1000;

  private final Layout layout;
  private final TextForm[] forms;
  private final String[] names;
  private final Columns columns;
  private final boolean printsHeader;
  private final String nullText;
  private final List<String[]> page = new ArrayList<>();
  private long pageBytes;
  private long printedRows;

  AlignedPrinter(Layout layout, Result result, boolean printsHeader, String nullText) {
    this.nullText = nullText;
    this.layout = layout;
    this.printsHeader = printsHeader;
    List<Result.Field> fields = result.fields();
    forms = RowPrinter.textForms(result);
    names = new String[forms.length];
    columns = new Columns(new int[forms.length], new boolean[forms.length]);
    for (int column = 0; column < forms.length; column++) {
      names[column] = cell(column, DisplayText.visible(fields.get(column).name()));
      columns.isRightAligned()[column] = RowPrinter.isNumber(forms[column].type().kind());
    }
  }

  @Override
  public void print(Chunk chunk) {
    for (int row = 0; row < chunk.rowCount(); row++) {
      String[] cells = new String[forms.length];
      for (int column = 0; column < cells.length; column++) {
        Vector vector = chunk.column(column);
        cells[column] =
            cell(column, vector.isNull(row) ? nullText : forms[column].format(vector, row));
        pageBytes += BYTES_PER_STRING + cells[column].length();
      }
      page.add(cells);
      pageBytes += BYTES_PER_STRING;
      if (pageBytes >= PAGE_BYTES) {
        printPage();
      }
    }
  }

  @Override
  public void finish() {
    printPage();
    layout.printFooter(printedRows, printsHeader);
  }

  private String cell(int column, String value) {
    String cell = layout.escape(value);
    for (String line : cell.split("\n", -1)) {
      int width = Math.min(DisplayText.width(line), MAX_WIDTH);
      columns.widths()[column] = Math.max(columns.widths()[column], width);
    }
    return cell;
  }

  private void printPage() {
    layout.arrange(names, columns);
    if (printedRows == 0 && printsHeader) {
      layout.printHeader(names, columns);
    }
    page.forEach(cells -> layout.printRow(cells, columns));
    printedRows += page.size();
    page.clear();
    pageBytes = 0;
  }
}
