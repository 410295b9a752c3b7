package io.sluice.exec.function.datetime;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Zone;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.IntegerFunctions;
import java.util.function.DoubleUnaryOperator;

/// Operations whose result is an interval. Overflow is an `ArithmeticException` until [#kernel]
/// reports it.
final class Intervals {
  private static final int SECONDS_PER_DAY = 86_400;

  private Intervals() {}

  @FunctionalInterface
  interface Operation {
    Interval apply(Arguments in, int row);
  }

  static Kernel kernel(Operation operation) {
    return Kernel.rows(
        (in, row, out) -> {
          try {
            out.appendValue(operation.apply(in, row));
          } catch (ArithmeticException overflow) {
            throw Dates.outOfRange("interval").causedBy(overflow);
          }
        });
  }

  static Interval add(Arguments in, int row) {
    return sum(in.getInterval(0, row), in.getInterval(1, row));
  }

  static Interval subtract(Arguments in, int row) {
    return sum(in.getInterval(0, row), negated(in.getInterval(1, row)));
  }

  static Interval negate(Arguments in, int row) {
    return negated(in.getInterval(0, row));
  }

  /// The difference of two timestamps, in whole days and the rest.
  static Interval between(Arguments in, int row) {
    Infinities.requireFiniteSpan(in.getLong(0, row), in.getLong(1, row));
    long micros = Math.subtractExact(in.getLong(0, row), in.getLong(1, row));
    return new Interval(
        0, (int) (micros / Interval.MICROS_PER_DAY), micros % Interval.MICROS_PER_DAY);
  }

  static Interval multiply(Arguments in, int row) {
    double factor = in.lane(1).getDouble(row);
    return scale(in.getInterval(0, row), field -> field * factor);
  }

  static Interval divide(Arguments in, int row) {
    double divisor = in.lane(1).getDouble(row);
    if (divisor == 0) {
      throw IntegerFunctions.divisionByZero();
    }
    return scale(in.getInterval(0, row), field -> field / divisor);
  }

  /// The difference in years, months and days. A borrowed month is that of the earlier date.
  static Interval age(long end, long start, Zone zone) {
    Infinities.requireFiniteSpan(end, start);
    if (end < start) {
      return negated(age(start, end, zone));
    }
    long lastDay = Dates.dayOf(zone.toLocal(end));
    long firstDay = Dates.dayOf(zone.toLocal(start));
    long time = Dates.timeOf(zone.toLocal(end)) - Dates.timeOf(zone.toLocal(start));
    long days = Dates.dayOfMonth(lastDay) - Dates.dayOfMonth(firstDay) + Dates.dayOf(time);
    long months =
        (Dates.year(lastDay) - Dates.year(firstDay)) * 12
            + Dates.month(lastDay)
            - Dates.month(firstDay);
    if (days < 0) {
      days += Dates.lengthOfMonth(Dates.year(firstDay), Dates.month(firstDay));
      months--;
    }
    return new Interval((int) months, (int) days, Dates.timeOf(time));
  }

  /// Years, months, weeks, days, hours, minutes and seconds.
  static Interval make(Arguments in, int row) {
    long minutes = in.getLong(4, row) * 60 + in.getLong(5, row);
    double micros = Math.rint(in.getDouble(6, row) * 1e6);
    return new Interval(
        Math.toIntExact(in.getLong(0, row) * 12 + in.getLong(1, row)),
        Math.toIntExact(in.getLong(2, row) * 7 + in.getLong(3, row)),
        Math.addExact(minutes * Dates.MICROS_PER_MINUTE, whole(micros)));
  }

  static Interval justifyHours(Interval value) {
    long days = value.days() + Dates.dayOf(value.micros());
    long time = Dates.timeOf(value.micros());
    return days < 0 && time > 0
        ? new Interval(value.months(), Math.toIntExact(days + 1), time - Interval.MICROS_PER_DAY)
        : new Interval(value.months(), Math.toIntExact(days), time);
  }

  static Interval justifyDays(Interval value) {
    long days = value.months() * 30L + value.days();
    return new Interval(Math.toIntExact(days / 30), (int) (days % 30), value.micros());
  }

  /// All three fields get the sign of the whole.
  static Interval justify(Interval value) {
    boolean borrows = value.wholeDays() < 0 && value.microsOfLastDay() > 0;
    long days = value.wholeDays() + (borrows ? 1 : 0);
    long time = value.microsOfLastDay() - (borrows ? Interval.MICROS_PER_DAY : 0);
    return new Interval(Math.toIntExact(days / 30), (int) (days % 30), time);
  }

  private static Interval sum(Interval left, Interval right) {
    return new Interval(
        Math.addExact(left.months(), right.months()),
        Math.addExact(left.days(), right.days()),
        Math.addExact(left.micros(), right.micros()));
  }

  private static Interval negated(Interval interval) {
    return new Interval(
        Math.negateExact(interval.months()),
        Math.negateExact(interval.days()),
        Math.negateExact(interval.micros()));
  }

  /// Fractions of months spill into days, and those of days into the time.
  private static Interval scale(Interval interval, DoubleUnaryOperator scaling) {
    double months = scaling.applyAsDouble(interval.months());
    double days = scaling.applyAsDouble(interval.days());
    double spilledDays = toSixPlaces(months % 1 * 30);
    double spilledSeconds = toSixPlaces((days % 1 + spilledDays % 1) * SECONDS_PER_DAY);
    double micros =
        scaling.applyAsDouble((double) interval.micros()) + spilledSeconds % SECONDS_PER_DAY * 1e6;
    long wholeDays = whole(days) + whole(spilledDays) + whole(spilledSeconds / SECONDS_PER_DAY);
    return new Interval(
        Math.toIntExact(whole(months)), Math.toIntExact(wholeDays), whole(Math.rint(micros)));
  }

  private static double toSixPlaces(double value) {
    return Math.rint(value * 1e6) / 1e6;
  }

  private static long whole(double value) {
    if (!(Math.abs(value) < 0x1p63)) {
      throw new ArithmeticException("no long holds " + value);
    }
    return (long) value;
  }
}
