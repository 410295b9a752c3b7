package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spill.SpilledRows;
import java.util.Arrays;
import java.util.List;

/// Numbered rows on disk, in pages of at most a chunk's length. Each column of a page is read on
/// its own. Thread-safe.
public final class PagedRows {
  /// Arithmetic on row numbers may go a little beyond the last.
  static final int MAX_ROWS = Integer.MAX_VALUE - (1 << 16);

  /// @param columns where each lies in the file
  public record Page(int rowCount, int[] columns) {
    /// The chunk is not empty.
    public static Page write(Chunk rows, SpilledRows file) {
      int[] columns = new int[rows.columns().length];
      Arrays.setAll(columns, column -> file.add(rows.select(new int[] {column})));
      return new Page(rows.rowCount(), columns);
    }
  }

  private final SpilledRows file;
  private final List<Page> pages;

  /// For each page, and last the number of rows.
  private final int[] firstRows;

  public PagedRows(SpilledRows file, List<Page> pages) {
    this.file = file;
    this.pages = pages;
    firstRows = new int[pages.size() + 1];
    for (int page = 0; page < pages.size(); page++) {
      firstRows[page + 1] = firstRows[page] + pages.get(page).rowCount();
    }
  }

  public int rowCount() {
    return firstRows[pages.size()];
  }

  public int pageCount() {
    return pages.size();
  }

  /// After the last page comes the number of rows.
  public int firstRow(int page) {
    return firstRows[page];
  }

  public int rowCount(int page) {
    return pages.get(page).rowCount();
  }

  public int pageOf(int row) {
    int found = Arrays.binarySearch(firstRows, row);
    return found >= 0 ? found : -found - 2;
  }

  public Vector read(int page, int column, Allocator allocator) {
    return file.read(pages.get(page).columns()[column], allocator).column(0);
  }

  public Chunk read(int page, int[] columns, Allocator allocator) {
    return new Chunk(
        Arrays.stream(columns)
            .mapToObj(column -> read(page, column, allocator))
            .toArray(Vector[]::new),
        rowCount(page));
  }

  /// Gives the disk space back. Nobody may be reading.
  public void close() {
    file.close();
  }
}
