package io.sluice.exec.function.datetime;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TimeUnitName;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Zone;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.function.kernel.Memo;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.Expr;
import java.util.List;
import java.util.function.LongUnaryOperator;

/// `date_trunc`.
final class Truncation {
  private Truncation() {}

  static Kernel ofTimestamps(List<Expr> arguments) {
    return Infinities.kept(1, ofFiniteTimestamps(arguments));
  }

  private static Kernel ofFiniteTimestamps(List<Expr> arguments) {
    TimeUnitName unit =
        Overloads.literal(arguments, 0) instanceof String word ? TimeUnitName.of(word) : null;
    Memo<Zone> zones = new Memo<>(Timestamps::namedZone);
    Kernel byRow =
        Kernel.toLane(
            (in, row) ->
                truncate(
                    unit != null ? unit : unit(in, row),
                    in.getLong(1, row),
                    in.size() > 2 ? zones.get(in.text(2), row) : Timestamps.zone(in, 1)));
    if (unit == null || arguments.size() > 2) {
      return byRow;
    }
    return in -> {
      Zone zone = Timestamps.zone(in, 1);
      if (!zone.isUtc()) {
        return Timestamps.map(in, 1, value -> truncate(unit, value, zone));
      }
      return isCalendar(unit)
          ? Days.map(
              operation(unit),
              Days.of(in.lane(1), in.count(), in.allocator()),
              in.count(),
              in.allocator())
          : Loops.map(operation(unit), in.lane(1), in.count(), in.allocator());
    };
  }

  /// Units below a day keep the offset, so the two hours that share a name stay apart.
  private static long truncate(TimeUnitName unit, long value, Zone zone) {
    long local = zone.toLocal(value);
    long start = operation(unit).applyAsLong(isCalendar(unit) ? Dates.dayOf(local) : local);
    return isCalendar(unit) ? zone.toInstant(start) : value - (local - start);
  }

  static Interval ofInterval(Arguments in, int row) {
    TimeUnitName unit = unit(in, row);
    if (unit == TimeUnitName.WEEK) {
      throw Extraction.badUnit(in.text(0).getString(row), in.type(1));
    }
    Interval value = in.getInterval(1, row);
    Interval step = unit.length();
    if (step.months() > 0) {
      return new Interval(value.months() - value.months() % step.months(), 0, 0);
    }
    long micros = step.days() > 0 ? 0 : value.micros() - value.micros() % step.micros();
    return new Interval(value.months(), value.days(), micros);
  }

  private static TimeUnitName unit(Arguments in, int row) {
    String word = in.text(0).getString(row);
    TimeUnitName unit = TimeUnitName.of(word);
    if (unit == null) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "unit \"" + word + "\" not recognized for type " + in.type(1));
    }
    return unit;
  }

  private static boolean isCalendar(TimeUnitName unit) {
    return unit.compareTo(TimeUnitName.DAY) >= 0;
  }

  /// From a day for the units of the calendar, and otherwise from a timestamp.
  private static LongUnaryOperator operation(TimeUnitName unit) {
    return switch (unit) {
      case MICROSECOND -> micros -> micros;
      case MILLISECOND -> micros -> floor(micros, 1000);
      case SECOND -> micros -> floor(micros, Dates.MICROS_PER_SECOND);
      case MINUTE -> micros -> floor(micros, Dates.MICROS_PER_MINUTE);
      case HOUR -> micros -> floor(micros, Dates.MICROS_PER_HOUR);
      case DAY -> days -> days * Interval.MICROS_PER_DAY;
      case WEEK -> Truncation::startOfWeek;
      case MONTH -> days -> startOfMonths(days, 1);
      case QUARTER -> days -> startOfMonths(days, 3);
      case YEAR -> days -> startOfYears(days, 1, 0);
      case DECADE -> days -> startOfYears(days, 10, 0);
      case CENTURY -> days -> startOfYears(days, 100, 1);
      case MILLENNIUM -> days -> startOfYears(days, 1000, 1);
    };
  }

  private static long floor(long value, long step) {
    return value - Math.floorMod(value, step);
  }

  private static long startOfWeek(long days) {
    return Dates.checkedTimestamp(days - Dates.weekday(days), 0);
  }

  private static long startOfMonths(long days, int months) {
    int month = (Dates.month(days) - 1) / months * months + 1;
    return Dates.checkedTimestamp(Dates.toDays(Dates.year(days), month, 1), 0);
  }

  private static long startOfYears(long days, int years, int firstYear) {
    long year = floor(Dates.year(days) - firstYear, years) + firstYear;
    return Dates.checkedTimestamp(Dates.toDays(year, 1, 1), 0);
  }
}
