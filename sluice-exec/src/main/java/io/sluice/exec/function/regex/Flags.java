package io.sluice.exec.function.regex;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;

/// The options of a regular expression.
///
/// @param stopsAtNewline whether `.` and `[^x]` leave newlines out
/// @param anchorsAtNewline whether `^` and `$` also match at newlines
record Flags(
    boolean ignoresCase,
    boolean stopsAtNewline,
    boolean anchorsAtNewline,
    boolean isExpanded,
    boolean isLiteral,
    boolean isGlobal) {
  /// A later letter overrides an earlier one.
  static Flags of(String letters) {
    for (int letter : letters.codePoints().toArray()) {
      if (letter == 'b' || letter == 'e') {
        throw SluiceException.unsupported("regular expression option \"" + (char) letter + "\"");
      }
      if ("cgimnpqstwx".indexOf(letter) < 0) {
        throw new SluiceException(
            SqlState.INVALID_PARAMETER_VALUE,
            "invalid regular expression option: \"" + Character.toString(letter) + "\"");
      }
    }
    return new Flags(
        overrides(letters, "i", "c"),
        overrides(letters, "mnp", "sw"),
        overrides(letters, "mnw", "sp"),
        overrides(letters, "x", "t"),
        letters.contains("q"),
        letters.contains("g"));
  }

  private static boolean overrides(String letters, String on, String off) {
    return last(letters, on) > last(letters, off);
  }

  private static int last(String letters, String wanted) {
    return wanted.chars().map(letters::lastIndexOf).max().orElse(-1);
  }
}
