package io.sluice.exec.function.regex;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.List;

/// Rewrites a `SIMILAR TO` pattern as a regular expression.
final class SimilarTo {
  /// What the two markers of `substring` become. The part before them is as short as it can be.
  private static final List<String> MARKERS = List.of("){1,1}?(", "){1,1}(?:");

  private SimilarTo() {}

  static String toRegex(String pattern, String escapeText) {
    if (escapeText.codePointCount(0, escapeText.length()) > 1) {
      throw new SluiceException(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid escape string")
          .hint("Escape string must be empty or one character.");
    }
    int escape = escapeText.isEmpty() ? -1 : escapeText.codePointAt(0);
    int[] characters = pattern.codePoints().toArray();
    StringBuilder regex = new StringBuilder("^(?:");
    int markers = 0;
    int brackets = 0;
    int firstMember = 0;
    for (int i = 0; i < characters.length; i++) {
      int character = characters[i];
      if (character == escape) {
        if (++i == characters.length) {
          break;
        } else if (characters[i] != '"' || brackets > 0) {
          regex.append('\\').appendCodePoint(characters[i]);
        } else if (markers < MARKERS.size()) {
          regex.append(MARKERS.get(markers++));
        } else {
          throw new SluiceException(
              SqlState.INVALID_USE_OF_ESCAPE_CHARACTER,
              "SQL regular expression may not contain more than two escape-double-quote separators");
        }
        continue;
      }
      regex.append(
          brackets > 0 && character != '\\' ? Character.toString(character) : translate(character));
      if (character == '[' && brackets++ == 0) {
        firstMember = i + 1 < characters.length && characters[i + 1] == '^' ? i + 2 : i + 1;
      } else if (character == ']' && brackets > 0 && i > firstMember) {
        brackets--;
      }
    }
    return regex.append(")$").toString();
  }

  private static String translate(int character) {
    return switch (character) {
      case '%' -> ".*";
      case '_' -> ".";
      case '(' -> "(?:";
      case '\\', '.', '^', '$' -> "\\" + (char) character;
      default -> Character.toString(character);
    };
  }
}
