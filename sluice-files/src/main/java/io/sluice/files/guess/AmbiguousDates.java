package io.sluice.files.guess;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Refuses dates such as 05/01/2024. SQL reads the month first, but a file may mean either.
public final class AmbiguousDates {
  private static final Pattern DAY_AND_MONTH =
      Pattern.compile("\\s*0?(1[0-2]|[1-9])[-/. ]+0?(1[0-2]|[1-9])[-/. ]+\\d");

  private AmbiguousDates() {}

  public static boolean mayOccurIn(SqlType type) {
    return switch (type.kind()) {
      case DATE, TIMESTAMP, TIMESTAMPTZ -> true;
      case ARRAY -> mayOccurIn(type.elementType());
      default -> false;
    };
  }

  public static void refuse(SqlType type, byte[] bytes, int start, int end) {
    if (type.kind() != TypeKind.ARRAY) {
      refuse(bytes, start, end);
      return;
    }
    for (int next = start, element = start; next < end; next++) {
      if ("{,\"}".indexOf(bytes[next]) >= 0) {
        refuse(bytes, element, next);
        element = next + 1;
      }
    }
  }

  private static void refuse(byte[] bytes, int start, int end) {
    if (end - start < 3 || startsWithYear(bytes, start)) {
      return;
    }
    String text = new String(bytes, start, end - start, StandardCharsets.UTF_8);
    Matcher date = DAY_AND_MONTH.matcher(text);
    if (date.lookingAt() && !date.group(1).equals(date.group(2))) {
      throw new SluiceException(
              SqlState.INVALID_DATETIME_FORMAT,
              "date \"" + text.strip() + "\" may have its day or its month first")
          .hint("Set the option DATE_ORDER to DMY or MDY.");
    }
  }

  private static boolean startsWithYear(byte[] bytes, int start) {
    return bytes[start] >= '0' && bytes[start + 1] >= '0' && bytes[start + 2] >= '0';
  }
}
