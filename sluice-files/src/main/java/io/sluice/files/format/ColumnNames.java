package io.sluice.files.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Makes a file's column names usable in SQL.
public final class ColumnNames {
  private ColumnNames() {}

  /// A blank name becomes `column` and its position from zero. A repeated name gets `_1`, `_2` and
  /// so on, but never takes the name of another column.
  public static List<String> distinct(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    Map<String, Integer> repeats = new HashMap<>();
    List<String> result = new ArrayList<>();
    for (String given : names) {
      String base = given.isBlank() ? "column" + result.size() : given;
      String name = base;
      boolean isFree = given.isBlank() ? taken.add(base) : repeats.putIfAbsent(base, 0) == null;
      while (!isFree) {
        name = base + "_" + repeats.merge(base, 1, Integer::sum);
        isFree = taken.add(name);
      }
      result.add(name);
    }
    return result;
  }
}
