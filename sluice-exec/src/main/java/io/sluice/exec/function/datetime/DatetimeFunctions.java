package io.sluice.exec.function.datetime;

import static io.sluice.data.type.TypeKind.DATE;
import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.INTERVAL;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.TIMESTAMP;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.function.Volatility;
import java.util.List;

/// Dates, timestamps and intervals. The time zone is UTC, so both timestamp types compute alike.
public final class DatetimeFunctions {
  private DatetimeFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "+" -> {
        Kernel addDays = Kernel.binary((date, days) -> Dates.checkedDate(date + days));
        commutative(f, DATE, INTEGER, DATE, addDays);
        Kernel shift = Kernel.toLane((in, row) -> shift(in, row, 1));
        commutative(f, DATE, INTERVAL, TIMESTAMP, shift);
        commutative(f, TIMESTAMP, INTERVAL, TIMESTAMP, shift);
        commutative(f, TIMESTAMPTZ, INTERVAL, TIMESTAMPTZ, shift);
        f.of(INTERVAL, INTERVAL).returns(INTERVAL, Intervals.kernel(Intervals::add));
      }
      case "-" -> {
        f.of(DATE, INTEGER)
            .returns(DATE, Kernel.binary((date, days) -> Dates.checkedDate(date - days)));
        f.of(DATE, DATE).total().returns(INTEGER, Kernel.binary((left, right) -> left - right));
        Kernel shift = Kernel.toLane((in, row) -> shift(in, row, -1));
        f.of(DATE, INTERVAL).returns(TIMESTAMP, shift);
        for (TypeKind kind : List.of(TIMESTAMP, TIMESTAMPTZ)) {
          f.of(kind, INTERVAL).returns(kind, shift);
          f.of(kind, kind).returns(INTERVAL, Intervals.kernel(Intervals::between));
        }
        f.of(INTERVAL, INTERVAL).returns(INTERVAL, Intervals.kernel(Intervals::subtract));
        f.of(INTERVAL).returns(INTERVAL, Intervals.kernel(Intervals::negate));
      }
      case "*" -> commutative(f, INTERVAL, DOUBLE, INTERVAL, Intervals.kernel(Intervals::multiply));
      case "/" -> f.of(INTERVAL, DOUBLE).returns(INTERVAL, Intervals.kernel(Intervals::divide));
      case "extract" -> {
        for (TypeKind kind : List.of(DATE, TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
          f.of(TEXT, kind).specializes(Extraction::resultType, Extraction::kernel);
        }
      }
      case "date_part" -> {
        for (TypeKind kind : List.of(TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
          f.of(TEXT, kind).specializes(_ -> SqlType.DOUBLE, Extraction::kernel);
        }
      }
      case "date_trunc" -> {
        for (TypeKind kind : List.of(TIMESTAMP, TIMESTAMPTZ)) {
          f.of(TEXT, kind).specializes(_ -> SqlType.of(kind), Truncation::ofTimestamps);
        }
        f.of(TEXT, INTERVAL).returns(INTERVAL, Intervals.kernel(Truncation::ofInterval));
      }
      case "make_date" ->
          f.of(INTEGER, INTEGER, INTEGER).returns(DATE, Kernel.toLane(DatetimeFunctions::makeDate));
      case "now", "current_timestamp" ->
          clock(f, TIMESTAMPTZ, (in, _) -> in.clock().transactionMicros());
      case "current_date" -> clock(f, DATE, (in, _) -> Dates.dayOf(in.clock().transactionMicros()));
      default -> {}
    }
  }

  private static void commutative(
      Overloads f, TypeKind left, TypeKind right, TypeKind result, Kernel kernel) {
    f.of(left, right).returns(result, kernel);
    f.of(right, left).returns(result, in -> kernel.apply(in.swapped()));
  }

  private static void clock(Overloads f, TypeKind result, Kernel.LaneOperation reading) {
    f.of().volatility(Volatility.STABLE).total().returns(result, Kernel.toLane(reading));
  }

  /// Moves by the months, to the month's end at most, then by the days and then by the time.
  private static long shift(Arguments in, int row, int direction) {
    long value = in.getLong(0, row);
    boolean isDate = in.type(0).kind() == DATE;
    long days = isDate ? value : Dates.dayOf(value);
    Interval interval = in.getInterval(1, row);
    if (interval.months() != 0) {
      long months =
          Dates.year(days) * 12 + Dates.month(days) - 1 + (long) direction * interval.months();
      long year = Math.floorDiv(months, 12);
      int month = Math.floorMod(months, 12) + 1;
      int day = Math.min(Dates.dayOfMonth(days), Dates.lengthOfMonth(year, month));
      days = Dates.dayOf(Dates.checkedTimestamp(Dates.toDays(year, month, day), 0));
    }
    days += direction * (interval.days() + Dates.dayOf(interval.micros()));
    long time = (isDate ? 0 : Dates.timeOf(value)) + direction * Dates.timeOf(interval.micros());
    return Dates.checkedTimestamp(days, time);
  }

  /// A negative year is BC.
  private static long makeDate(Arguments in, int row) {
    long written = in.getLong(0, row);
    long year = written < 0 ? written + 1 : written;
    long month = in.getLong(1, row);
    long day = in.getLong(2, row);
    if (written == 0 || !Dates.isValid(year, month, day)) {
      throw new SluiceException(
          SqlState.DATETIME_FIELD_OVERFLOW,
          "date field value out of range: " + written + "-" + month + "-" + day);
    }
    return Dates.checkedDate(Dates.toDays(year, (int) month, (int) day));
  }
}
