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

  /// The Levenshtein distance.
  private static int edits(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 1; i <= from.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= to.length(); j++) {
        int replaced = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[to.length()];
  }
}
