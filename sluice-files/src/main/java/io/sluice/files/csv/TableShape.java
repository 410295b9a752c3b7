package io.sluice.files.csv;

import io.sluice.files.guess.GuessedType;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// How the first rows of a file look in one dialect.
///
/// @param rows those from the header or the first data on, without any title
record TableShape(Dialect dialect, List<Row> rows, boolean hasTitle) {
  static TableShape of(Dialect dialect, List<Row> head, boolean mayHaveTitle) {
    int titleRows = mayHaveTitle ? titleRows(head) : 0;
    return new TableShape(dialect, head.subList(titleRows, head.size()), titleRows > 0);
  }

  int width() {
    return rows.isEmpty() ? 0 : rows.getFirst().width();
  }

  long rowsOfWidth(int width) {
    return rows.stream().filter(row -> row.width() == width).count();
  }

  /// Any delimiter makes one column of any file, so that is no evidence.
  long score() {
    return width() < 2 ? 0 : rowsOfWidth(width());
  }

  /// Rows count as a title only on evidence. Without it they stay, and fail as ragged rows.
  private static int titleRows(List<Row> head) {
    if (head.size() < 2) {
      return 0;
    }
    Map<Integer, Integer> counts = new TreeMap<>(Comparator.reverseOrder());
    head.forEach(row -> counts.merge(row.width(), 1, Integer::sum));
    int width = Collections.max(counts.entrySet(), Map.Entry.comparingByValue()).getKey();
    List<Row> title = head.stream().takeWhile(row -> row.mayBeTitle(width)).toList();
    if (title.isEmpty() || title.size() == head.size()) {
      return 0;
    }
    Row header = head.get(title.size());
    if (header.width() != width || GuessedType.isTyped(header.fields().getFirst())) {
      return 0;
    }
    // A line such as "sep=;" tells Excel the delimiter.
    if (!header.hasTypedValue() && title.getFirst().fields().getFirst().equals("sep=")) {
      return title.size();
    }
    boolean hasWords = title.stream().anyMatch(row -> row.fields().getFirst().contains(" "));
    if (header.hasTypedValue()) {
      return header.followsGap() && hasWords ? title.size() : 0;
    }
    boolean hasTypedData = head.stream().skip(title.size() + 1).anyMatch(Row::hasTypedValue);
    boolean isEvident =
        title.stream().allMatch(Row::fillsOnlyFirstField)
            ? hasWords || hasTypedData || width > 2 && title.getFirst().width() == 1
            : hasWords && hasTypedData;
    return isEvident || header.followsGap() ? title.size() : 0;
  }
}
