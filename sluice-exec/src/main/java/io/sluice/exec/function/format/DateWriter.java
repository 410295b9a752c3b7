package io.sluice.exec.function.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.Ascii;
import io.sluice.data.text.TimeZones;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.exec.function.format.DateTemplate.Part;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// `to_char` for one timestamp or interval.
///
/// @param days since 1970
/// @param time since midnight, or all of an interval's microseconds
/// @param zone null unless the value is a `timestamptz`
record DateWriter(
    boolean isInterval,
    long year,
    int month,
    int day,
    long days,
    long time,
    @Nullable Zone zone,
    long instant) {
  private static final int NAME_WIDTH = 9;

  static DateWriter of(long micros, @Nullable Zone zone) {
    long local = zone == null ? micros : zone.toLocal(micros);
    long days = Dates.dayOf(local);
    return new DateWriter(
        false,
        Dates.year(days),
        Dates.month(days),
        Dates.dayOfMonth(days),
        days,
        Dates.timeOf(local),
        zone,
        micros);
  }

  static DateWriter of(Interval interval) {
    int years = interval.months() / 12;
    int months = interval.months() % 12;
    long days =
        Dates.toDays(years + Math.floorDiv(months - 1, 12), Math.floorMod(months - 1, 12) + 1, 1)
            + interval.days()
            - 1;
    return new DateWriter(true, years, months, interval.days(), days, interval.micros(), null, 0);
  }

  void write(DateTemplate template, ByteBuilder out) {
    for (Part part : template.parts()) {
      switch (part.field()) {
        case TEXT, SEPARATOR -> out.append(part.text());
        case FIXED -> {}
        case MERIDIEM -> out.append(part.words().get(hours() % 24 >= 12 ? 1 : 0));
        case ERA -> out.append(part.words().get(ofCalendar(year) <= 0 ? 1 : 0));
        case MONTH_NAME ->
            writeName(part, ofCalendar(month) - 1, part.text().length() > 3 ? NAME_WIDTH : 0, out);
        case DAY_NAME ->
            writeName(
                part,
                Dates.weekday(ofCalendar(days)),
                part.text().length() > 2 ? NAME_WIDTH : 0,
                out);
        case ROMAN_MONTH -> {
          if (month != 0 || year != 0) {
            writeName(
                part, month > 0 ? month - 1 : month < 0 ? 12 + month : year > 0 ? 11 : 0, 4, out);
          }
        }
        case ZONE, ZONE_HOUR, OFFSET -> writeZone(part, out);
        default -> writeNumber(part, out);
      }
    }
  }

  private void writeNumber(Part part, ByteBuilder out) {
    DateField field = part.field();
    if (field == DateField.QUARTER && month == 0) {
      return;
    }
    long number = number(field);
    if (field == DateField.YEAR_WITH_COMMA) {
      out.append(number / 1000 + ",");
      writeDigits(number % 1000, 3, false, out);
    } else {
      boolean isFraction =
          field.compareTo(DateField.FF1) >= 0 && field.compareTo(DateField.US) <= 0;
      boolean isPadded =
          isFraction
              || field == DateField.ZONE_MINUTE
              || part.isPadded() && field != DateField.SECOND_OF_DAY;
      boolean countsSign =
          isFraction
              || field == DateField.DAY
              || field == DateField.DAY_OF_YEAR
              || field == DateField.WEEK;
      writeDigits(number, isPadded ? field.digits() : 1, !countsSign, out);
    }
    if (!part.suffix().isEmpty()) {
      out.append(Templates.ordinalSuffix(number, part.suffix().equals("TH")));
    }
  }

  private long number(DateField field) {
    return switch (field) {
      case HH24 -> hours();
      case HH12 -> hours() % 12 == 0 ? 12 : hours() % 12;
      case MINUTE -> time / Dates.MICROS_PER_MINUTE % 60;
      case SECOND -> time / Dates.MICROS_PER_SECOND % 60;
      case SECOND_OF_DAY -> time / Dates.MICROS_PER_SECOND;
      case FF1, FF2, FF3, FF4, FF5, FF6, MS, US ->
          time % Dates.MICROS_PER_SECOND / Numerics.powerOfTen(6 - field.digits());
      case CENTURY -> isInterval ? year / 100 : year > 0 ? (year + 99) / 100 : year / 100 - 1;
      case YYYY, YEAR_WITH_COMMA -> ofEra(year);
      case YYY, YY, Y -> ofEra(year) % Numerics.powerOfTen(field.digits());
      case IYYY -> ofEra(Dates.isoYear(days));
      case IYY, IY, I -> ofEra(Dates.isoYear(days)) % Numerics.powerOfTen(field.digits());
      case QUARTER -> (month - 1) / 3 + 1;
      case MONTH -> month;
      case WEEK -> (dayOfYear() - 1) / 7 + 1;
      case ISO_WEEK -> Dates.isoWeek(days);
      case WEEK_OF_MONTH -> (day - 1) / 7 + 1;
      case DAY_OF_YEAR -> dayOfYear();
      case ISO_DAY_OF_YEAR -> days - Dates.startOfIsoYear(Dates.isoYear(days)) + 1;
      case DAY -> day;
      case WEEKDAY -> Dates.weekday(ofCalendar(days) + 1) + 1;
      case ISO_WEEKDAY -> Dates.weekday(ofCalendar(days)) + 1;
      case JULIAN_DAY -> days + Dates.JULIAN_DAY_OF_1970;
      case ZONE_MINUTE -> Math.abs(offsetSeconds()) / 60 % 60;
      default -> throw new IllegalArgumentException(field.name());
    };
  }

  private void writeZone(Part part, ByteBuilder out) {
    long offset = offsetSeconds();
    if (part.field() == DateField.ZONE) {
      String name = zone == null ? "" : TimeZones.abbreviation(zone.id(), instant);
      out.append(part.text().equals("tz") ? name.toLowerCase(Locale.ROOT) : name);
      return;
    }
    boolean isWhole = part.field() == DateField.OFFSET;
    out.append(offset < 0 ? '-' : '+');
    writeDigits(Math.abs(offset) / 3600, isWhole && !part.isPadded() ? 1 : 2, false, out);
    if (isWhole && offset % 3600 != 0) {
      out.append(':');
      writeDigits(Math.abs(offset) / 60 % 60, 2, false, out);
    }
  }

  private static void writeName(Part part, long index, int width, ByteBuilder out) {
    String name = part.words().get((int) index);
    out.append(name);
    for (int i = name.length(); part.isPadded() && i < width; i++) {
      out.append(' ');
    }
  }

  private static void writeDigits(long number, int width, boolean isSignExtra, ByteBuilder out) {
    if (number < 0) {
      out.append('-');
    }
    Ascii.appendPadded(
        out, Math.abs(number), number < 0 && !isSignExtra ? Math.max(width - 1, 1) : width);
  }

  private long hours() {
    return time / Dates.MICROS_PER_HOUR;
  }

  private long dayOfYear() {
    return isInterval ? (year * 12 + month) * 30 + day : Dates.dayOfYear(days);
  }

  private long ofEra(long astronomicalYear) {
    return isInterval || astronomicalYear > 0 ? astronomicalYear : 1 - astronomicalYear;
  }

  private long offsetSeconds() {
    return ofCalendar(zone == null ? 0 : zone.offsetSeconds(instant));
  }

  /// Passes on a value that only a place in the calendar has.
  private long ofCalendar(long value) {
    if (isInterval) {
      throw new SluiceException(
              SqlState.INVALID_DATETIME_FORMAT,
              "invalid format specification for an interval value")
          .hint("Intervals are not tied to specific calendar dates.");
    }
    return value;
  }
}
