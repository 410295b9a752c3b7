package io.sluice.data.text;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;

/// Dates and timestamps in the ISO style. [DatetimeSyntax] reads the rarer spellings.
record DatetimeForm(SqlType type) implements TextForm {
  private static final long UNUSUAL = Long.MIN_VALUE;

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    long value = parseIso(utf8, start, end);
    if (value == UNUSUAL) {
      value = new DatetimeSyntax(type, Ascii.trimmed(utf8, start, end)).parse();
    }
    ((LaneVectorBuilder) out).appendLong(value);
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    long value = ((LongVector) vector).values()[row];
    boolean isDate = type.kind() == TypeKind.DATE;
    long days = isDate ? value : Dates.dayOf(value);
    long year = Dates.year(days);
    Ascii.appendPadded(out, year > 0 ? year : 1 - year, 4);
    out.append('-');
    Ascii.appendPadded(out, Dates.month(days), 2);
    out.append('-');
    Ascii.appendPadded(out, Dates.dayOfMonth(days), 2);
    if (!isDate) {
      long time = Dates.timeOf(value);
      out.append(' ');
      Ascii.appendClock(out, time / Dates.MICROS_PER_HOUR, time % Dates.MICROS_PER_HOUR);
    }
    if (type.kind() == TypeKind.TIMESTAMPTZ) {
      out.append('+');
      Ascii.appendPadded(out, 0, 2);
    }
    if (year <= 0) {
      out.append(" BC");
    }
  }

  /// Reads `YYYY-MM-DD[ HH:MM[:SS[.ffffff]][Z|+HH[:MM]]]`.
  private long parseIso(byte[] utf8, int start, int end) {
    if (end - start < 10) {
      return UNUSUAL;
    }
    long year = Ascii.digits(utf8, start, start + 4);
    long month = field(utf8, start + 4, end, '-', 12);
    long day = field(utf8, start + 7, end, '-', 31);
    if (year < 1 || !Dates.isValid(year, month, day)) {
      return UNUSUAL;
    }
    long days = Dates.toDays(year, (int) month, (int) day);
    long time = end == start + 10 ? 0 : parseTime(utf8, start + 10, end);
    if (time == UNUSUAL) {
      return UNUSUAL;
    }
    return type.kind() == TypeKind.DATE ? days : days * Interval.MICROS_PER_DAY + time;
  }

  private long parseTime(byte[] utf8, int start, int end) {
    long hour = field(utf8, start, end, utf8[start] == 'T' ? 'T' : ' ', 23);
    long minute = field(utf8, start + 3, end, ':', 59);
    if ((hour | minute) < 0) {
      return UNUSUAL;
    }
    long micros = (hour * 60 + minute) * Dates.MICROS_PER_MINUTE;
    int next = start + 6;
    long second = field(utf8, next, end, ':', 59);
    if (second >= 0) {
      micros += second * Dates.MICROS_PER_SECOND;
      next += 3;
      if (next < end && utf8[next] == '.') {
        next++;
        for (long unit = 100_000; unit > 0 && next < end && Ascii.isDigit(utf8[next]); unit /= 10) {
          micros += (utf8[next++] - '0') * unit;
        }
      }
    }
    if (next == end || next + 1 == end && utf8[next] == 'Z') {
      return micros;
    }
    boolean isWest = utf8[next] == '-';
    long zoneHour = field(utf8, next, end, isWest ? '-' : '+', 15);
    long zoneMinute = next + 3 == end ? 0 : field(utf8, next + 3, end, ':', 59);
    if ((zoneHour | zoneMinute) < 0 || next + 6 < end) {
      return UNUSUAL;
    }
    long offset = (zoneHour * 60 + zoneMinute) * Dates.MICROS_PER_MINUTE;
    return type.kind() != TypeKind.TIMESTAMPTZ ? micros : micros + (isWest ? offset : -offset);
  }

  /// The two digits after a separator, or -1.
  private static long field(byte[] utf8, int at, int end, char separator, int max) {
    long value = at + 3 <= end && utf8[at] == separator ? Ascii.digits(utf8, at + 1, at + 3) : -1;
    return value <= max ? value : -1;
  }

  static TextForm of(SqlType type, java.time.ZoneId zone) {
    return new DatetimeForm(type);
  }
}
