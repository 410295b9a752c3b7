package io.sluice.data.text;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.time.ZoneId;

/// Dates, times and timestamps in the ISO style. [DatetimeSyntax] reads the rarer spellings.
record DatetimeForm(SqlType type, Zone zone) implements TextForm {
  private static final long UNUSUAL = Long.MIN_VALUE;

  static TextForm of(SqlType type, ZoneId zone) {
    return new DatetimeForm(type, type.kind() == TypeKind.TIMESTAMPTZ ? Zone.of(zone) : Zone.UTC);
  }

  @Override
  public void parse(byte[] utf8, int start, int end, VectorBuilder out) {
    long value =
        type.kind() == TypeKind.TIME ? parseTime(utf8, start, end, 0) : parseIso(utf8, start, end);
    if (value == UNUSUAL) {
      value = new DatetimeSyntax(type, Ascii.trimmed(utf8, start, end), zone).parse();
    }
    ((LaneVectorBuilder) out).appendLong(Dates.round(value, type));
  }

  @Override
  public void format(Vector vector, int row, ByteBuilder out) {
    long value = ((LongVector) vector).values()[row];
    if (type.kind() == TypeKind.TIME) {
      appendTime(value, out);
      return;
    }
    if (Math.abs(value) == Dates.infinity(type.kind())) {
      out.append(value > 0 ? "infinity" : "-infinity");
      return;
    }
    boolean isDate = type.kind() == TypeKind.DATE;
    int offset = zone.offsetSeconds(value);
    long local = value + offset * Dates.MICROS_PER_SECOND;
    long days = isDate ? value : Dates.dayOf(local);
    long year = Dates.year(days);
    Ascii.appendPadded(out, year > 0 ? year : 1 - year, 4);
    long digits = Ascii.wordOf(1000 * Dates.month(days) + Dates.dayOfMonth(days)) >>> 16;
    out.appendWord(digits - ('0' - '-') * 0x0100_0001L, "-01-01".length());
    if (!isDate) {
      out.append(' ');
      appendTime(Dates.timeOf(local), out);
    }
    if (type.kind() == TypeKind.TIMESTAMPTZ) {
      TimeZones.append(offset, out);
    }
    if (year <= 0) {
      out.append(" BC");
    }
  }

  private static void appendTime(long time, ByteBuilder out) {
    Ascii.appendClock(out, time / Dates.MICROS_PER_HOUR, time % Dates.MICROS_PER_HOUR);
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
    long midnight = days * Interval.MICROS_PER_DAY;
    if (end == start + 10) {
      return type.kind() == TypeKind.DATE ? days : zone.toInstant(midnight);
    }
    boolean hasTime = utf8[start + 10] == 'T' || utf8[start + 10] == ' ';
    long value = hasTime ? parseTime(utf8, start + 11, end, midnight) : UNUSUAL;
    return type.kind() == TypeKind.DATE && value != UNUSUAL ? days : value;
  }

  private long parseTime(byte[] utf8, int start, int end, long midnight) {
    long hour = start + 2 <= end ? Ascii.digits(utf8, start, start + 2) : -1;
    long minute = field(utf8, start + 2, end, ':', 59);
    if ((hour | minute) < 0 || hour > 23) {
      return UNUSUAL;
    }
    long micros = midnight + (hour * 60 + minute) * Dates.MICROS_PER_MINUTE;
    int next = start + 5;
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
    if (next == end) {
      return zone.toInstant(micros);
    }
    if (next + 1 == end && utf8[next] == 'Z') {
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
}
