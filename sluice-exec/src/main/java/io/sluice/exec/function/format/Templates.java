package io.sluice.exec.function.format;

import java.util.Locale;

/// Splits a template into its patterns and the text between them.
final class Templates {
  private Templates() {}

  /// Reads the text at an index that starts no pattern: a character, or all up to the closing
  /// double quote. Returns the index after it.
  static int readText(String template, int index, StringBuilder text) {
    if (template.charAt(index) != '"') {
      int start = template.startsWith("\\\"", index) ? index + 1 : index;
      text.appendCodePoint(template.codePointAt(start));
      return template.offsetByCodePoints(start, 1);
    }
    int next = index + 1;
    for (; next < template.length() && template.charAt(next) != '"'; next++) {
      next += template.charAt(next) == '\\' && next + 1 < template.length() ? 1 : 0;
      text.append(template.charAt(next));
    }
    return Math.min(next + 1, template.length());
  }

  /// Whether a pattern stands at the index, all in upper or all in lower case.
  static boolean isAt(String template, int index, String upperCase) {
    return template.regionMatches(true, index, upperCase, 0, upperCase.length())
        && (template.startsWith(upperCase, index)
            || template.startsWith(upperCase.toLowerCase(Locale.ROOT), index));
  }

  /// `st`, `nd`, `rd` or `th`.
  static String ordinalSuffix(long number, boolean isUpperCase) {
    int last = (int) Math.abs(number % 10);
    int index = last > 3 || Math.abs(number / 10 % 10) == 1 ? 0 : 2 * last;
    return (isUpperCase ? "THSTNDRD" : "thstndrd").substring(index, index + 2);
  }
}
