package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/// Converts between Sluice's microseconds, `java.time` and `java.sql`. The `java.sql` classes are
/// read and made in the calendar's time zone, or in the JVM's when there is no calendar.
final class JavaTimes {

  private static final long INFINITY_MILLIS = 9_223_372_036_825_200_000L;
  private static final long MINUS_INFINITY_MILLIS = -9_223_372_036_832_400_000L;

  private JavaTimes() {}

  /// The time that stands for an infinity in the `java.sql` classes, as in PostgreSQL's driver.
  static long infiniteMillis(boolean isPositive) {
    return isPositive ? INFINITY_MILLIS : MINUS_INFINITY_MILLIS;
  }

  static boolean isInfinite(long millis) {
    return millis == infiniteMillis(millis > 0);
  }

  static ZoneId zone(@Nullable Calendar calendar) {
    return calendar == null ? ZoneId.systemDefault() : calendar.getTimeZone().toZoneId();
  }

  static LocalDate localDate(Date date, @Nullable Calendar calendar) {
    return localDateTime(new Timestamp(date.getTime()), calendar).toLocalDate();
  }

  // The fields pass through java.util's calendar, as they do inside the java.sql classes: before
  // 1900 it disagrees with java.time on zones' offsets, and before 1582 on the day.
  static LocalDateTime localDateTime(Timestamp timestamp, @Nullable Calendar calendar) {
    if (isInfinite(timestamp.getTime())) {
      return timestamp.getTime() > 0 ? LocalDateTime.MAX : LocalDateTime.MIN;
    }
    Calendar fields = gregorian(calendar);
    fields.setTimeInMillis(timestamp.getTime());
    int year = fields.get(Calendar.YEAR);
    return LocalDate.of(
            fields.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
            fields.get(Calendar.MONTH) + 1,
            1)
        .plusDays(fields.get(Calendar.DAY_OF_MONTH) - 1)
        .atTime(
            fields.get(Calendar.HOUR_OF_DAY),
            fields.get(Calendar.MINUTE),
            fields.get(Calendar.SECOND),
            timestamp.getNanos());
  }

  static Date date(LocalDate date, @Nullable Calendar calendar) {
    return new Date(timestamp(date.atStartOfDay(), calendar).getTime());
  }

  static LocalTime localTime(Time time, @Nullable Calendar calendar) {
    return localDateTime(new Timestamp(time.getTime()), calendar).toLocalTime();
  }

  static Time time(LocalTime time, @Nullable Calendar calendar) {
    return new Time(timestamp(LocalDate.EPOCH.atTime(time), calendar).getTime());
  }

  static Timestamp timestamp(LocalDateTime time, @Nullable Calendar calendar) {
    if (!Dates.isFiniteDate(Dates.days(time.toLocalDate()))) {
      return new Timestamp(infiniteMillis(time.getYear() > 0));
    }
    Calendar fields = gregorian(calendar);
    fields.set(
        time.getYear(),
        time.getMonthValue() - 1,
        time.getDayOfMonth(),
        time.getHour(),
        time.getMinute(),
        time.getSecond());
    Timestamp timestamp = new Timestamp(fields.getTimeInMillis());
    timestamp.setNanos(time.getNano());
    return timestamp;
  }

  /// Rounds to microseconds, as text would be.
  static Interval interval(Duration span) {
    try {
      return new Interval(
          0,
          0,
          Math.addExact(
              Math.multiplyExact(span.getSeconds(), Dates.MICROS_PER_SECOND),
              (span.getNano() + 500) / 1000));
    } catch (ArithmeticException _) {
      throw Dates.outOfRange("interval");
    }
  }

  static Interval interval(Period span) {
    long months = span.toTotalMonths();
    if (months != (int) months) {
      throw Dates.outOfRange("interval");
    }
    return new Interval((int) months, (int) span.get(ChronoUnit.DAYS), 0);
  }

  /// A day counts as 24 hours.
  static Duration duration(Interval span) {
    if (span.months() != 0) {
      throw new SluiceException(
          SqlState.DATETIME_FIELD_OVERFLOW, "an interval with months is no Duration");
    }
    return Duration.ofDays(span.days()).plus(span.micros(), ChronoUnit.MICROS);
  }

  static Period period(Interval span) {
    if (span.micros() != 0) {
      throw new SluiceException(
          SqlState.DATETIME_FIELD_OVERFLOW, "an interval with a time is no Period");
    }
    return Period.of(0, span.months(), span.days()).normalized();
  }

  private static Calendar gregorian(@Nullable Calendar calendar) {
    return new GregorianCalendar(calendar == null ? TimeZone.getDefault() : calendar.getTimeZone());
  }
}
