package io.sluice.exec.function.format;

import static io.sluice.exec.function.format.DateField.CENTURY;
import static io.sluice.exec.function.format.DateField.DAY;
import static io.sluice.exec.function.format.DateField.DAY_OF_YEAR;
import static io.sluice.exec.function.format.DateField.HH24;
import static io.sluice.exec.function.format.DateField.ISO_WEEKDAY;
import static io.sluice.exec.function.format.DateField.MONTH;
import static io.sluice.exec.function.format.DateField.SECOND_OF_DAY;
import static io.sluice.exec.function.format.DateField.YYYY;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.Ascii;
import io.sluice.data.type.Dates;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/// The fields that [DateReader] found, and the moment that they name. As in PostgreSQL, a field of
/// zero counts as missing.
final class DateFields {
  private static final int FIELD_COUNT = DateField.values().length;

  private final String text;
  private final long[] values = new long[FIELD_COUNT];
  private boolean isIso;
  private boolean isGregorian;
  private boolean hasTwelveHours;
  private int yearDigits;
  private int fractionDigits = 6;
  private int zoneSign;
  private @Nullable ZoneOffset namedOffset;

  DateFields(String text) {
    this.text = text;
  }

  void checkCalendar(DateField field) {
    isIso |= field.isIso();
    isGregorian |= field.isGregorian();
    if (isIso && isGregorian) {
      throw invalid("invalid combination of date conventions")
          .hint("Do not mix Gregorian and ISO week date conventions in a formatting template.");
    }
  }

  void set(DateField field, long value) {
    hasTwelveHours |= field == DateField.HH12 || field == DateField.MERIDIEM;
    int index = slot(field).ordinal();
    if (values[index] != 0 && values[index] != value && field != DateField.QUARTER) {
      throw invalid("conflicting values for a field in " + Ascii.quoted(text));
    }
    values[index] = value;
  }

  void setYear(long year, int digits) {
    set(YYYY, year);
    yearDigits = digits;
  }

  void setFraction(DateField field, long value) {
    set(field == DateField.MS ? field : DateField.US, value);
    fractionDigits =
        field == DateField.MS || field == DateField.US ? fractionDigits : field.digits();
  }

  void setZone(ZoneOffset offset) {
    namedOffset = offset;
  }

  void setZoneHour(boolean isWest, long hour) {
    set(DateField.ZONE_HOUR, hour);
    zoneSign = isWest ? -1 : 1;
  }

  long toDate() {
    time();
    return Dates.checkedDate(days());
  }

  long toTimestamp(Zone sessionZone) {
    long time = time();
    long local = Dates.checkedTimestamp(days(), time);
    ZoneOffset offset = offset();
    long instant = (offset == null ? sessionZone : Zone.of(offset)).toInstant(local);
    return Dates.round(instant, new SqlType(TypeKind.TIMESTAMPTZ, 1, fractionDigits));
  }

  SluiceException outOfRange() {
    return new SluiceException(
        SqlState.DATETIME_FIELD_OVERFLOW,
        "date/time field value out of range: " + Ascii.quoted(text));
  }

  private static DateField slot(DateField field) {
    return switch (field) {
      case HH12 -> HH24;
      case ISO_DAY_OF_YEAR -> DAY_OF_YEAR;
      default -> field;
    };
  }

  private long days() {
    long year = year();
    if (get(DateField.JULIAN_DAY) != 0) {
      return get(DateField.JULIAN_DAY) - Dates.JULIAN_DAY_OF_1970;
    } else if (get(DateField.ISO_WEEK) != 0) {
      return Dates.startOfIsoYear(year)
          + (get(DateField.ISO_WEEK) - 1) * 7
          + Math.clamp(get(ISO_WEEKDAY), 1, 7)
          - 1;
    }
    long dayOfYear = or(firstDay(get(DateField.WEEK)), get(DAY_OF_YEAR));
    long month = or(get(MONTH), 1);
    long day = or(or(firstDay(get(DateField.WEEK_OF_MONTH)), get(DAY)), 1);
    if (dayOfYear != 0 && (month == 1 || day == 1)) {
      if (year == 0 && get(DateField.ERA) == 0) {
        throw invalid("cannot calculate day of year without year information");
      } else if (isIso) {
        return Dates.startOfIsoYear(year) + dayOfYear - 1;
      }
      long days = Dates.toDays(year, 1, 1) + dayOfYear - 1;
      if (dayOfYear < 0 || dayOfYear > 366 || Dates.year(days) != year) {
        throw outOfRange();
      }
      month = month == 1 ? Dates.month(days) : month;
      day = day == 1 ? Dates.dayOfMonth(days) : day;
    }
    if (!Dates.isValid(year, month, day)) {
      throw outOfRange();
    }
    return Dates.toDays(year, (int) month, (int) day);
  }

  /// Astronomical, and 1 BC if none is given.
  private long year() {
    int sign = get(DateField.ERA) == 0 ? 1 : -1;
    long century = get(CENTURY);
    long year = get(YYYY);
    if (century != 0 && (year == 0 || yearDigits <= 2)) {
      sign *= Long.signum(century);
      long ofCentury = year != 0 ? or(year % 100, 100) : sign > 0 ? 1 : 100;
      year = (Math.abs(century) - 1) * 100 + ofCentury;
    }
    return sign * year < 0 ? sign * year + 1 : sign * year;
  }

  private long time() {
    long hour = or(get(HH24), get(SECOND_OF_DAY) / 3600);
    long minute = or(get(DateField.MINUTE), get(SECOND_OF_DAY) / 60 % 60);
    long second = or(get(DateField.SECOND), get(SECOND_OF_DAY) % 60);
    long micros = get(DateField.MS) * 1000 + get(DateField.US);
    if (hasTwelveHours) {
      if (hour < 1 || hour > 12) {
        throw invalid("hour \"" + hour + "\" is invalid for the 12-hour clock")
            .hint("Use the 24-hour clock, or give an hour between 1 and 12.");
      }
      hour = hour % 12 + 12 * get(DateField.MERIDIEM);
    }
    if ((hour | minute | second | micros) < 0
        || hour > 23
        || minute > 59
        || second > 59
        || micros >= Dates.MICROS_PER_SECOND) {
      throw outOfRange();
    }
    return ((hour * 60 + minute) * 60 + second) * Dates.MICROS_PER_SECOND + micros;
  }

  private @Nullable ZoneOffset offset() {
    long hour = get(DateField.ZONE_HOUR);
    long minute = get(DateField.ZONE_MINUTE);
    if (zoneSign == 0 && minute == 0) {
      return namedOffset;
    } else if ((hour | minute) < 0 || hour > 15 || minute > 59) {
      throw new SluiceException(
          SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
          "time zone displacement out of range: " + Ascii.quoted(text));
    }
    return ZoneOffset.ofTotalSeconds((int) (or(zoneSign, 1) * (hour * 60 + minute) * 60));
  }

  private long get(DateField field) {
    return values[field.ordinal()];
  }

  private static long firstDay(long week) {
    return week == 0 ? 0 : (week - 1) * 7 + 1;
  }

  private static long or(long value, long fallback) {
    return value != 0 ? value : fallback;
  }

  private static SluiceException invalid(String message) {
    return new SluiceException(SqlState.INVALID_DATETIME_FORMAT, message);
  }
}
