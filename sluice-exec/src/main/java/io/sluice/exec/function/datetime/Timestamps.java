package io.sluice.exec.function.datetime;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.TimeZones;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// Operations whose result is a date, a time or a timestamp.
public final class Timestamps {
  /// Some 3,000 years. Twice that from 1970 is still a timestamp.
  private static final long SAFE_MICROS = 100_000_000_000_000_000L;

  private Timestamps() {}

  /// Moves by the months, to the month's end at most, then by the days and then by the time. Months
  /// and days follow the zone's wall clock.
  ///
  /// @param direction 1 to add and -1 to subtract
  public static long add(long micros, Interval interval, int direction, Zone zone) {
    if (!Dates.isFiniteTimestamp(micros)) {
      return micros;
    }
    if (interval.months() != 0) {
      long local = zone.toLocal(micros);
      long days = addMonths(Dates.dayOf(local), (long) direction * interval.months());
      micros = zone.toInstant(Dates.checkedTimestamp(days, Dates.timeOf(local)));
    }
    if (interval.days() != 0) {
      micros =
          zone.toInstant(
              Dates.checkedTimestamp((long) direction * interval.days(), zone.toLocal(micros)));
    }
    return Dates.checkedTimestamp(
        direction * Dates.dayOf(interval.micros()),
        micros + direction * Dates.timeOf(interval.micros()));
  }

  static long addDays(long date, long days) {
    return Dates.isFiniteDate(date) ? Dates.checkedDate(date + days) : date;
  }

  static long daysBetween(long end, long start) {
    if (!Dates.isFiniteDate(end) || !Dates.isFiniteDate(start)) {
      throw overflow("cannot subtract infinite dates");
    }
    return end - start;
  }

  /// The zone in which an argument shows: the session's for a `timestamptz`, and otherwise UTC.
  public static Zone zone(Arguments in, int index) {
    return in.type(index).kind() == TypeKind.TIMESTAMPTZ ? sessionZone(in) : Zone.UTC;
  }

  static Zone sessionZone(Arguments in) {
    return Zone.of(in.clock().zone());
  }

  public static Zone namedZone(String name) {
    return Zone.of(TimeZones.of(name));
  }

  /// For an operation that captures a zone, which [Loops] does not take. Leaves out NULL rows.
  static LongVector map(Arguments in, int index, LongUnaryOperator operation) {
    long[] values = in.lane(index).values();
    boolean[] nulls = in.lane(index).nulls();
    long[] out = in.allocator().longs(in.count());
    for (int row = 0; row < in.count(); row++) {
      out[row] = nulls != null && nulls[row] ? 0 : operation.applyAsLong(values[row]);
    }
    return new LongVector(out, nulls);
  }

  /// Adds the second argument, an interval, to a date, a time or a timestamp.
  static Kernel shift(int direction) {
    return in -> {
      Zone zone = zone(in, 0);
      LongVector moved = shiftEvenly(in, direction, zone);
      if (moved != null) {
        return moved;
      }
      Kernel.LaneOperation operation =
          switch (in.type(0).kind()) {
            case TIME ->
                (_, row) ->
                    Dates.timeOf(
                        in.getLong(0, row)
                            + direction * Dates.timeOf(in.getInterval(1, row).micros()));
            case DATE ->
                (_, row) ->
                    add(
                        Dates.toTimestamp(in.getLong(0, row), 0),
                        in.getInterval(1, row),
                        direction,
                        zone);
            default -> (_, row) -> add(in.getLong(0, row), in.getInterval(1, row), direction, zone);
          };
      return Kernel.toLane(operation).apply(in);
    };
  }

  /// `AT TIME ZONE`, for the last argument.
  static long convert(Arguments in, int row, Zone zone) {
    int last = in.size() - 1;
    long value = in.getLong(last, row);
    return in.type(last).kind() == TypeKind.TIMESTAMPTZ
        ? zone.toTimestamp(value)
        : zone.toInstant(value);
  }

  static long convertByInterval(Arguments in, int row) {
    Interval offset = in.getInterval(0, row);
    if (offset.months() != 0 || offset.days() != 0) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE, "interval time zone must not include months or days");
    }
    Interval seconds =
        new Interval(0, 0, offset.micros() - offset.micros() % Dates.MICROS_PER_SECOND);
    return add(
        in.getLong(1, row), seconds, in.type(1).kind() == TypeKind.TIMESTAMPTZ ? 1 : -1, Zone.UTC);
  }

  /// `date_bin(stride, source, origin)`.
  static long bin(Arguments in, int row) {
    Interval stride = in.getInterval(0, row);
    if (!Dates.isFiniteTimestamp(in.getLong(2, row))) {
      throw Dates.outOfRange("origin");
    }
    if (stride.months() != 0) {
      throw new SluiceException(
          SqlState.FEATURE_NOT_SUPPORTED,
          "timestamps cannot be binned into intervals containing months or years");
    }
    try {
      long step =
          Math.addExact(
              Math.multiplyExact(stride.days(), Interval.MICROS_PER_DAY), stride.micros());
      if (step <= 0) {
        throw overflow("stride must be greater than zero");
      }
      long source = in.getLong(1, row);
      long excess = Math.floorMod(Math.subtractExact(source, in.getLong(2, row)), step);
      return Dates.checkedTimestamp(0, Math.subtractExact(source, excess));
    } catch (ArithmeticException tooFar) {
      throw Dates.outOfRange("interval").causedBy(tooFar);
    }
  }

  static long ofEpoch(long secondsBits) {
    double seconds = Double.longBitsToDouble(secondsBits);
    if (Double.isInfinite(seconds)) {
      return seconds > 0 ? Dates.INFINITE_TIMESTAMP : -Dates.INFINITE_TIMESTAMP;
    }
    // PostgreSQL counts from 2000, which decides how fractions round.
    long shift = Dates.toDays(2000, 1, 1);
    double micros = Math.rint((seconds - (double) (shift * 86_400)) * 1e6);
    if (!(Math.abs(micros) < 0x1p63)) {
      throw Dates.outOfRange("timestamp");
    }
    return Dates.checkedTimestamp(shift, (long) micros);
  }

  /// From the first three arguments. A negative year is BC.
  static long makeDate(Arguments in, int row) {
    long written = in.getLong(0, row);
    long year = written < 0 ? written + 1 : written;
    long month = in.getLong(1, row);
    long day = in.getLong(2, row);
    if (written == 0 || !Dates.isValid(year, month, day)) {
      throw overflow("date field value out of range: " + written + "-" + month + "-" + day);
    }
    return Dates.checkedDate(Dates.toDays(year, (int) month, (int) day));
  }

  /// From three arguments, of which the hour is the first.
  static long makeTime(Arguments in, int first, int row) {
    long hour = in.getLong(first, row);
    long minute = in.getLong(first + 1, row);
    double seconds = in.getDouble(first + 2, row);
    double micros = Math.rint(seconds * 1e6);
    long time = (hour * 60 + minute) * Dates.MICROS_PER_MINUTE + (long) micros;
    if ((hour | minute) < 0
        || minute > 59
        || !(micros >= 0 && micros <= 60e6)
        || time > Interval.MICROS_PER_DAY) {
      throw overflow("time field value out of range: " + hour + ":" + minute + ":" + seconds);
    }
    return time;
  }

  static long makeTimestamp(Arguments in, int row) {
    return Dates.checkedTimestamp(makeDate(in, row), makeTime(in, 3, row));
  }

  /// In `make_timestamptz` alone, an offset that starts with a sign counts east.
  static Zone zoneOrIsoOffset(String text) {
    if (text.matches("[+-]\\d[\\d:]*")) {
      long midnight = (Long) TextForm.of(SqlType.TIMESTAMPTZ).parse("1970-01-01 00:00" + text);
      return Zone.of(ZoneOffset.ofTotalSeconds((int) (-midnight / Dates.MICROS_PER_SECOND)));
    }
    if (text.matches("\\d.*")) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE, "a numeric time zone must start with \"-\" or \"+\"");
    }
    return namedZone(text);
  }

  /// Null unless all rows are timestamps that move by the same time, and stay far from the ends of
  /// their range.
  private static @Nullable LongVector shiftEvenly(Arguments in, int direction, Zone zone) {
    int count = in.count();
    TypeKind kind = in.type(0).kind();
    if (kind == TypeKind.DATE
        || kind == TypeKind.TIME
        || !isOneValue((WideVector) in.vector(1), count)) {
      return null;
    }
    Interval interval = in.getInterval(1, 0);
    double micros =
        Math.abs((double) interval.days() * Interval.MICROS_PER_DAY)
            + Math.abs((double) interval.micros());
    if (interval.months() != 0 || interval.days() != 0 && !zone.isUtc() || micros > SAFE_MICROS) {
      return null;
    }
    LongVector times = Loops.within(in.lane(0), -SAFE_MICROS, SAFE_MICROS, count);
    long step = direction * (interval.days() * Interval.MICROS_PER_DAY + interval.micros());
    return times == null
        ? null
        : new LongVector(
            Loops.mapAll(Long::sum, times, step, count, in.allocator()),
            times.nulls(),
            times.min() + step,
            times.max() + step);
  }

  private static boolean isOneValue(WideVector values, int count) {
    return values.nulls() == null
        && Arrays.stream(values.lanes())
            .allMatch(lane -> Arrays.equals(lane, 0, count - 1, lane, 1, count));
  }

  private static long addMonths(long days, long count) {
    long months = Dates.year(days) * 12 + Dates.month(days) - 1 + count;
    long year = Math.floorDiv(months, 12);
    int month = Math.floorMod(months, 12) + 1;
    return Dates.toDays(
        year, month, Math.min(Dates.dayOfMonth(days), Dates.lengthOfMonth(year, month)));
  }

  private static SluiceException overflow(String message) {
    return new SluiceException(SqlState.DATETIME_FIELD_OVERFLOW, message);
  }
}
