package io.sluice.sql.bind;

import io.sluice.sql.syntax.Name;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.Predicate;

/// Makes PostgreSQL's names for constraints, indexes and sequences, such as `orders_id_key`.
final class GeneratedNames {
  private GeneratedNames() {}

  /// A number after the label makes the name a free one.
  static String choose(
      String table, List<String> columns, String label, Predicate<String> isTaken) {
    String middle = String.join("_", columns);
    String name = join(table, middle, label);
    for (int attempt = 1; isTaken.test(name); attempt++) {
      name = join(table, middle, label + attempt);
    }
    return name;
  }

  /// The longer of the first two parts gives way until the whole fits.
  private static String join(String table, String columns, String label) {
    int room = Name.MAX_BYTES - label.length() - (columns.isEmpty() ? 1 : 2);
    int tableBytes = table.getBytes(StandardCharsets.UTF_8).length;
    int columnBytes = columns.getBytes(StandardCharsets.UTF_8).length;
    while (tableBytes + columnBytes > room) {
      if (tableBytes > columnBytes) {
        tableBytes--;
      } else {
        columnBytes--;
      }
    }
    return Name.cut(table, tableBytes)
        + (columns.isEmpty() ? "" : "_" + Name.cut(columns, columnBytes))
        + "_"
        + label;
  }
}
