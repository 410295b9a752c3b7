package io.sluice.files.guess;

import io.sluice.data.text.Utf8;
import io.sluice.data.vector.ByteBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Reads a date as people write it, perhaps with a time of day, in order to spell it as ISO does.
final class WrittenDate {
  private static final List<String> MONTHS =
      Arrays.stream(java.time.Month.values()).map(Enum::name).toList();

  /// As in PostgreSQL, a year of two digits below this is after 2000.
  private static final int CENTURY_TURN = 70;

  /// @param digits 0 for a month's name
  private record Part(int value, int digits) {}

  private final byte[] bytes;
  private final int end;
  private int next;

  WrittenDate(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.end = end;
    next = start;
  }

  Spelling.Outcome rewrite(Spelling order, ByteBuilder out) {
    boolean isIso = end - next >= 10 && bytes[next + 4] == '-' && bytes[next + 7] == '-';
    Part first = isIso ? null : part();
    Part second = first != null && skipSeparator() ? part() : null;
    Part third = second != null && skipSeparator() ? part() : null;
    if (first == null || second == null || third == null) {
      return Spelling.Outcome.UNCHANGED;
    }
    if (first.digits == 4) {
      return write(first, second, third, out);
    }
    if (first.digits == 0 || second.digits > 0 && order == Spelling.MONTH_FIRST) {
      return write(third, first, second, out);
    }
    return second.digits == 0 || order == Spelling.DAY_FIRST || first.value == second.value
        ? write(third, second, first, out)
        : Spelling.Outcome.UNCHANGED;
  }

  private Spelling.Outcome write(Part year, Part month, Part day, ByteBuilder out) {
    if (year.digits != 2 && year.digits != 4
        || month.digits > 2
        || day.digits == 0
        || day.digits > 2) {
      return Spelling.Outcome.UNCHANGED;
    }
    appendTwoDigits(year.digits == 4 ? year.value / 100 : year.value < CENTURY_TURN ? 20 : 19, out);
    appendTwoDigits(year.value % 100, out);
    out.append('-');
    appendTwoDigits(month.value, out);
    out.append('-');
    appendTwoDigits(day.value, out);
    if (next < end && !writeTime(out)) {
      return Spelling.Outcome.UNCHANGED;
    }
    return year.digits == 4 ? Spelling.Outcome.CERTAIN : Spelling.Outcome.DOUBTFUL;
  }

  private boolean writeTime(ByteBuilder out) {
    Part hour = skipSeparator() && bytes[next - 1] == ' ' ? part() : null;
    if (hour == null || hour.digits == 0 || hour.digits > 2 || next == end || bytes[next] != ':') {
      return false;
    }
    int half = (bytes[end - 1] | 0x20) == 'm' ? "ap".indexOf(bytes[end - 2] | 0x20) : -1;
    out.append(' ');
    appendTwoDigits(half < 0 ? hour.value : hour.value % 12 + 12 * half, out);
    out.append(bytes, next, half < 0 ? end : Utf8.trimEnd(bytes, next, end - 2));
    return half < 0 || hour.value <= 12;
  }

  private @Nullable Part part() {
    int start = next;
    int value = 0;
    for (int last = GuessedType.endOfDigits(bytes, start, end); next < last; next++) {
      value = value * 10 + bytes[next] - '0';
    }
    if (next > start) {
      return new Part(value, next - start);
    }
    while (next < end && Character.isLetter(bytes[next])) {
      next++;
    }
    String name =
        new String(bytes, start, next - start, StandardCharsets.US_ASCII).toUpperCase(Locale.ROOT);
    for (int month = 0; month < MONTHS.size() && name.length() >= 3; month++) {
      if (MONTHS.get(month).startsWith(name)) {
        return new Part(month + 1, 0);
      }
    }
    return null;
  }

  private boolean skipSeparator() {
    int start = next;
    next += next < end && "-/.,".indexOf(bytes[next]) >= 0 ? 1 : 0;
    if (next < end && bytes[next] == ' ') {
      next++;
      return true;
    }
    // A list of numbers is no date.
    return next > start && bytes[start] != ',';
  }

  private static void appendTwoDigits(int value, ByteBuilder out) {
    out.append('0' + value / 10);
    out.append('0' + value % 10);
  }
}
