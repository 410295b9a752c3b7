package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spill.SpilledRows;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Numbered rows on disk, in pages of at most a chunk's length. Each column of a page is read on
/// its own. Thread-safe.
public final class PagedRows {
  /// Arithmetic on row numbers may go a little beyond the last.
  static final int MAX_ROWS = Integer.MAX_VALUE - (1 << 16);

  /// @param index where its first column lies in the file; the others follow
  record Page(int rowCount, int index) {
    static List<Page> write(List<Chunk> pages, SpilledRows file) {
      int width = pages.getFirst().columns().length;
      int first =
          file.addAll(
              pages.stream()
                  .flatMap(
                      page ->
                          IntStream.range(0, width)
                              .mapToObj(column -> page.select(new int[] {column})))
                  .toList());
      return IntStream.range(0, pages.size())
          .mapToObj(page -> new Page(pages.get(page).rowCount(), first + page * width))
          .toList();
    }
  }

  private final SpilledRows file;
  private final List<Page> pages;

  /// For each page, and last the number of rows.
  private final int[] firstRows;

  PagedRows(SpilledRows file, List<Page> pages) {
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
    return file.read(pages.get(page).index() + column, allocator).column(0);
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
