package io.sluice.data.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.Year;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/// The proleptic Gregorian calendar over days since 1970-01-01, without allocation. Years are
/// astronomical: year 0 is 1 BC.
public final class Dates {
  public static final long MICROS_PER_SECOND = 1_000_000;
  public static final long MICROS_PER_MINUTE = 60 * MICROS_PER_SECOND;
  public static final long MICROS_PER_HOUR = 60 * MICROS_PER_MINUTE;

  public static final long JULIAN_DAY_OF_1970 = 2_440_588;
  public static final long MIN_DAY = toDays(-4713, 11, 24);
  public static final long MAX_DAY = toDays(5_874_897, 12, 31);

  /// The last year that a `long` of microseconds holds whole ends on this day.
  public static final long MAX_TIMESTAMP_DAY = toDays(294_246, 12, 31);

  /// `infinity`, whose negation is `-infinity`. Parquet files have the same values for them.
  public static final long INFINITE_DATE = Integer.MAX_VALUE;

  public static final long INFINITE_TIMESTAMP = Long.MAX_VALUE;

  private static final long SECONDS_PER_DAY = 86_400;
  private static final int DAYS_PER_ERA = 146_097;

  /// Counting from a 1 March puts leap days last, and one long before [#MIN_DAY] keeps all
  /// quotients positive.
  private static final int SHIFT_YEARS = 20 * 400;

  private static final int SHIFT_DAYS = 20 * DAYS_PER_ERA + 719_468;

  private static final long MICROS_TO_2000 = 946_684_800 * MICROS_PER_SECOND;

  private Dates() {}

  /// Of a date or of either timestamp.
  public static long infinity(TypeKind kind) {
    return kind == TypeKind.DATE ? INFINITE_DATE : INFINITE_TIMESTAMP;
  }

  public static boolean isFiniteDate(long days) {
    return Math.abs(days) != INFINITE_DATE;
  }

  public static boolean isFiniteTimestamp(long micros) {
    return Math.abs(micros) != INFINITE_TIMESTAMP;
  }

  /// The timestamp at a time of day on a date that may be infinite, or 22008.
  public static long toTimestamp(long days, long time) {
    return isFiniteDate(days)
        ? checkedTimestamp(days, time)
        : Long.signum(days) * INFINITE_TIMESTAMP;
  }

  /// The date of a timestamp that may be infinite.
  public static long toDate(long micros) {
    return isFiniteTimestamp(micros) ? dayOf(micros) : Long.signum(micros) * INFINITE_DATE;
  }

  /// A day beyond the month's end runs on into the next month.
  public static long toDays(long year, int month, int day) {
    long marchYear = year + SHIFT_YEARS - (month <= 2 ? 1 : 0);
    int dayOfYear = (153 * (month <= 2 ? month + 9 : month - 3) + 2) / 5 + day - 1;
    long leapDays =
        (marchYear >> 2) - Math.floorDiv(marchYear, 100) + Math.floorDiv(marchYear, 400);
    return marchYear * 365 + leapDays + dayOfYear - SHIFT_DAYS;
  }

  public static boolean isValid(long year, long month, long day) {
    return month >= 1 && month <= 12 && day >= 1 && day <= lengthOfMonth(year, (int) month);
  }

  public static int lengthOfMonth(long year, int month) {
    return Month.of(month).length(month == 2 && Year.isLeap(year));
  }

  public static long year(long days) {
    return civil(days) >> 9;
  }

  public static int month(long days) {
    return (int) civil(days) >> 5 & 15;
  }

  public static int dayOfMonth(long days) {
    return (int) civil(days) & 31;
  }

  public static long dayOfYear(long days) {
    return days - toDays(year(days), 1, 1) + 1;
  }

  /// The day of the week, from 0 for Monday.
  public static long weekday(long days) {
    return Math.floorMod(days + 3, 7);
  }

  /// An ISO week belongs to the year of its Thursday.
  public static long isoYear(long days) {
    return year(days - weekday(days) + 3);
  }

  public static long isoWeek(long days) {
    return (dayOfYear(days - weekday(days) + 3) + 6) / 7;
  }

  /// The Monday of week 1.
  public static long startOfIsoYear(long year) {
    long fourth = toDays(year, 1, 4);
    return fourth - weekday(fourth);
  }

  /// Rounds a time or a timestamp to the digits that its type declares, if any. As in PostgreSQL, a
  /// timestamp's ties go away from the year 2000.
  public static long round(long micros, SqlType type) {
    if (type.precision() == 0 || !isFiniteTimestamp(micros)) {
      return micros;
    }
    long unit = Numerics.powerOfTen(6 - type.scale());
    boolean tiesGoUp = type.kind() == TypeKind.TIME || micros >= MICROS_TO_2000;
    return checkedTimestamp(
        0, Math.floorDiv(micros + (tiesGoUp ? unit : unit - 1) / 2, unit) * unit);
  }

  public static long dayOf(long micros) {
    return Math.floorDiv(micros, Interval.MICROS_PER_DAY);
  }

  public static long timeOf(long micros) {
    return Math.floorMod(micros, Interval.MICROS_PER_DAY);
  }

  /// Returns the day, or raises 22008 if no date has it.
  public static long checkedDate(long days) {
    if (days < MIN_DAY || days > MAX_DAY) {
      throw outOfRange("date");
    }
    return days;
  }

  /// The timestamp so many microseconds from the start of a day, or 22008.
  public static long checkedTimestamp(long days, long micros) {
    long day = days + dayOf(micros);
    if (day < MIN_DAY || day > MAX_TIMESTAMP_DAY) {
      throw outOfRange("timestamp");
    }
    return day * Interval.MICROS_PER_DAY + timeOf(micros);
  }

  public static SluiceException outOfRange(String typeName) {
    return new SluiceException(SqlState.DATETIME_FIELD_OVERFLOW, typeName + " out of range");
  }

  /// The year, above four bits of month and five of day.
  private static long civil(long days) {
    long quarterDays = 4 * (days + SHIFT_DAYS) + 3;
    long century = quarterDays / DAYS_PER_ERA;
    int quartersOfCentury = (int) (quarterDays - century * DAYS_PER_ERA) | 3;
    // The factors stand for divisions by 1,461 and by 30.6, and are exact in these ranges.
    int yearOfCentury = (int) (quartersOfCentury * 2_939_745L >>> 32);
    int dayOfYear = quartersOfCentury - yearOfCentury * 1461 >> 2;
    int marchMonth = 2141 * dayOfYear + 1305 >> 16;
    int day = dayOfYear - (153 * marchMonth + 2) / 5 + 1;
    int isNextYear = 9 - marchMonth >>> 31;
    long year = century * 100 + yearOfCentury + isNextYear - SHIFT_YEARS;
    return year << 9 | marchMonth + 3 - 12 * isNextYear << 5 | day;
  }

  /// Here and below, Java's `MIN` and `MAX` stand for the infinities.
  public static LocalDate localDate(long days) {
    if (!isFiniteDate(days)) {
      return days > 0 ? LocalDate.MAX : LocalDate.MIN;
    }
    long civil = civil(days);
    return LocalDate.of((int) (civil >> 9), (int) civil >> 5 & 15, (int) civil & 31);
  }

  /// Raises 22008 if no date has the day.
  public static long days(LocalDate date) {
    return date.equals(LocalDate.MAX) || date.equals(LocalDate.MIN)
        ? Integer.signum(date.getYear()) * INFINITE_DATE
        : checkedDate(date.toEpochDay());
  }

  public static LocalDateTime localDateTime(long micros, ZoneId zone) {
    if (!isFiniteTimestamp(micros)) {
      return micros > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    return LocalDateTime.ofInstant(instant(micros), zone);
  }

  public static OffsetDateTime offsetDateTime(long micros) {
    if (!isFiniteTimestamp(micros)) {
      return micros > 0 ? OffsetDateTime.MAX : OffsetDateTime.MIN;
    }
    return instant(micros).atOffset(ZoneOffset.UTC);
  }

  public static Instant instant(long micros) {
    if (!isFiniteTimestamp(micros)) {
      return micros > 0 ? Instant.MAX : Instant.MIN;
    }
    return Instant.EPOCH.plus(micros, ChronoUnit.MICROS);
  }

  /// Rounds to the nearest microsecond, and raises 22008 if no timestamp has it.
  public static long micros(Instant instant) {
    long seconds = instant.getEpochSecond();
    if (seconds >= LocalDateTime.MAX.toEpochSecond(ZoneOffset.UTC)
        || seconds <= LocalDateTime.MIN.toEpochSecond(ZoneOffset.UTC)) {
      return Long.signum(seconds) * INFINITE_TIMESTAMP;
    }
    return checkedTimestamp(
        Math.floorDiv(seconds, SECONDS_PER_DAY),
        Math.floorMod(seconds, SECONDS_PER_DAY) * MICROS_PER_SECOND
            + (instant.getNano() + 500) / 1000);
  }

  /// Rounds to the nearest microsecond.
  public static long micros(LocalTime time) {
    return (time.toNanoOfDay() + 500) / 1000;
  }
}
