package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.files.format.Lines;
import io.sluice.files.format.TextFile;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// What comes before a file's data.
enum Header {
  ABSENT,
  /// One row, whatever it says.
  PRESENT,
  /// A row that spells the columns' names.
  MATCHING,
  /// Like [#MATCHING], if there is such a row.
  OPTIONAL;

  /// Where the data starts. A title may come before a header that spells the names.
  long dataStart(TextFile file, long textStart, List<Row> head, List<String> names) {
    if (this == ABSENT || head.isEmpty()) {
      return textStart;
    }
    List<String> wanted = folded(names);
    for (Row row : head) {
      if (folded(row.columnNames()).equals(wanted)) {
        return row.end();
      }
      if (!row.mayBeTitle(names.size())) {
        break;
      }
    }
    Row first = head.getFirst();
    if (this == PRESENT) {
      return first.end();
    }
    boolean isShuffled = Set.copyOf(folded(first.fields())).equals(Set.copyOf(wanted));
    if (this == OPTIONAL && !isShuffled) {
      return textStart;
    }
    throw new SluiceException(
            SqlState.BAD_COPY_FILE_FORMAT,
            isShuffled
                ? "the header names the columns in another order"
                : "the header does not name the expected columns")
        .context(Lines.place(file, first.start()))
        .hint("Expected: " + String.join(", ", names) + ".");
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(name -> name.strip().toLowerCase(Locale.ROOT)).toList();
  }
}
