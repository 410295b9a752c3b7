package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.IntStream;

/// Suggests the name that a user probably meant.
public final class Spelling {
  private static final int MAX_EDITS = 3;

  private Spelling() {}

  /// Adds a hint to the error if some candidate is near the name.
  public static SluiceException suggest(
      SluiceException error, String name, Collection<String> candidates) {
    String nearest = null;
    int fewest = Math.min(MAX_EDITS, name.length() / 2) + 1;
    for (String candidate : candidates) {
      if (Math.abs(candidate.length() - name.length()) < fewest && !candidate.equals(name)) {
        int edits = edits(name.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
        if (edits < fewest) {
          fewest = edits;
          nearest = candidate;
        }
      }
    }
    if (nearest == null) {
      return error;
    }
    String quoting =
        fewest == 0 ? " Names fold to lower case unless they are in double quotes." : "";
    return error.hint("Did you mean \"" + nearest + "\"?" + quoting);
  }

  /// Counts characters that are added, dropped, changed, or swapped with the next.
  private static int edits(String from, String to) {
    int[] older = {};
    int[] previous = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int[] row = new int[previous.length];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = previous[j - 1] + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        row[j] = Math.min(replaced, Math.min(previous[j], row[j - 1]) + 1);
        if (i > 1
            && j > 1
            && from.charAt(i - 1) == to.charAt(j - 2)
            && from.charAt(i - 2) == to.charAt(j - 1)) {
          row[j] = Math.min(row[j], older[j - 2] + 1);
        }
      }
      older = previous;
      previous = row;
    }
    return previous[to.length()];
  }
}
