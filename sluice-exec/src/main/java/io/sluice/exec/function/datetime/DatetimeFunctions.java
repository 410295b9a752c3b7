package io.sluice.exec.function.datetime;

import static io.sluice.data.type.TypeKind.BOOLEAN;
import static io.sluice.data.type.TypeKind.DATE;
import static io.sluice.data.type.TypeKind.DOUBLE;
import static io.sluice.data.type.TypeKind.INTEGER;
import static io.sluice.data.type.TypeKind.INTERVAL;
import static io.sluice.data.type.TypeKind.TEXT;
import static io.sluice.data.type.TypeKind.TIME;
import static io.sluice.data.type.TypeKind.TIMESTAMP;
import static io.sluice.data.type.TypeKind.TIMESTAMPTZ;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.function.Volatility;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.function.UnaryOperator;

/// Declares the functions and operators of dates, times, timestamps and intervals.
public final class DatetimeFunctions {
  private static final List<TypeKind> TIMESTAMPS = List.of(TIMESTAMP, TIMESTAMPTZ);

  private DatetimeFunctions() {}

  public static void declare(String name, Overloads f) {
    switch (name) {
      case "+" -> plus(f);
      case "-" -> minus(f);
      case "*" -> commutative(f, INTERVAL, DOUBLE, INTERVAL, Intervals.kernel(Intervals::multiply));
      case "/" -> f.of(INTERVAL, DOUBLE).returns(INTERVAL, Intervals.kernel(Intervals::divide));
      case "date_add" -> shiftInZone(f, 1);
      case "date_subtract" -> shiftInZone(f, -1);
      case "extract" -> {
        for (TypeKind kind : List.of(DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
          f.of(TEXT, kind).specializes(Extraction::resultType, Extraction::kernel);
        }
      }
      case "date_part" -> {
        for (TypeKind kind : List.of(TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL)) {
          f.of(TEXT, kind).specializes(_ -> SqlType.DOUBLE, Extraction::kernel);
        }
        f.of(TEXT, DATE).specializes(_ -> SqlType.DOUBLE, Extraction::ofMidnight);
      }
      case "date_trunc" -> {
        for (TypeKind kind : TIMESTAMPS) {
          f.of(TEXT, kind).specializes(_ -> SqlType.of(kind), Truncation::ofTimestamps);
        }
        f.of(TEXT, TIMESTAMPTZ, TEXT)
            .specializes(_ -> SqlType.TIMESTAMPTZ, Truncation::ofTimestamps);
        f.of(TEXT, INTERVAL).returns(INTERVAL, Intervals.kernel(Truncation::ofInterval));
      }
      case "date_bin" ->
          TIMESTAMPS.forEach(
              kind ->
                  f.of(INTERVAL, kind, kind)
                      .returns(kind, Infinities.kept(1, Kernel.toLane(Timestamps::bin))));
      case "timezone" -> {
        timezone(f, TIMESTAMP, TIMESTAMPTZ);
        timezone(f, TIMESTAMPTZ, TIMESTAMP);
      }
      case "age" -> TIMESTAMPS.forEach(kind -> age(f, kind));
      case "overlaps" -> {
        for (TypeKind kind : List.of(TIME, TIMESTAMP, TIMESTAMPTZ)) {
          for (TypeKind end : List.of(kind, INTERVAL)) {
            f.of(kind, end, kind, kind).returns(BOOLEAN, Overlaps::apply);
            f.of(kind, end, kind, INTERVAL).returns(BOOLEAN, Overlaps::apply);
          }
        }
      }
      case "isfinite" -> {
        for (TypeKind kind : List.of(DATE, TIMESTAMP, TIMESTAMPTZ)) {
          f.of(kind)
              .total()
              .returns(
                  BOOLEAN, Kernel.toLane((in, row) -> Infinities.sign(in, 0, row) == 0 ? 1 : 0));
        }
        f.of(INTERVAL).total().returns(BOOLEAN, Kernel.toLane((_, _) -> 1));
      }
      case "justify_days" -> ofInterval(f, Intervals::justifyDays);
      case "justify_hours" -> ofInterval(f, Intervals::justifyHours);
      case "justify_interval" -> ofInterval(f, Intervals::justify);
      case "to_timestamp" -> f.of(DOUBLE).returns(TIMESTAMPTZ, Kernel.unary(Timestamps::ofEpoch));
      case "timestamp" -> f.of(DATE, TIME).returns(TIMESTAMP, Kernel.binary(Dates::toTimestamp));
      case "timestamptz" ->
          f.of(DATE, TIME)
              .returns(
                  TIMESTAMPTZ,
                  Kernel.toLane(
                      (in, row) ->
                          Timestamps.sessionZone(in)
                              .toInstant(
                                  Dates.toTimestamp(in.getLong(0, row), in.getLong(1, row)))));
      case "make_date" ->
          f.of(INTEGER, INTEGER, INTEGER).returns(DATE, Kernel.toLane(Timestamps::makeDate));
      case "make_time" ->
          f.of(INTEGER, INTEGER, DOUBLE)
              .returns(TIME, Kernel.toLane((in, row) -> Timestamps.makeTime(in, 0, row)));
      case "make_timestamp" ->
          f.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE)
              .returns(TIMESTAMP, Kernel.toLane(Timestamps::makeTimestamp));
      case "make_timestamptz" -> makeTimestamptz(f);
      case "make_interval" ->
          f.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE)
              .returns(INTERVAL, Intervals.kernel(Intervals::make));
      case "now", "current_timestamp", "transaction_timestamp" ->
          clock(f, TIMESTAMPTZ, in -> in.clock().transactionMicros());
      case "statement_timestamp" -> clock(f, TIMESTAMPTZ, in -> in.clock().statementMicros());
      case "localtimestamp" -> clock(f, TIMESTAMP, DatetimeFunctions::localNow);
      case "localtime" -> clock(f, TIME, in -> Dates.timeOf(localNow(in)));
      case "current_date" -> clock(f, DATE, in -> Dates.dayOf(localNow(in)));
      case "clock_timestamp" ->
          f.of()
              .volatility(Volatility.VOLATILE)
              .returns(
                  TIMESTAMPTZ,
                  Kernel.toLane((_, _) -> ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now())));
      default -> {}
    }
  }

  private static void plus(Overloads f) {
    commutative(f, DATE, INTEGER, DATE, Kernel.binary(Timestamps::addDays));
    commutative(f, DATE, TIME, TIMESTAMP, Kernel.binary(Dates::toTimestamp));
    for (TypeKind kind : List.of(DATE, TIME, TIMESTAMP, TIMESTAMPTZ)) {
      commutative(f, kind, INTERVAL, kind == DATE ? TIMESTAMP : kind, Timestamps.shift(1));
    }
    f.of(INTERVAL, INTERVAL).returns(INTERVAL, Intervals.kernel(Intervals::add));
  }

  private static void minus(Overloads f) {
    f.of(DATE, INTEGER)
        .returns(DATE, Kernel.binary((date, days) -> Timestamps.addDays(date, -days)));
    f.of(DATE, DATE).returns(INTEGER, Kernel.binary(Timestamps::daysBetween));
    for (TypeKind kind : List.of(DATE, TIME, TIMESTAMP, TIMESTAMPTZ)) {
      f.of(kind, INTERVAL).returns(kind == DATE ? TIMESTAMP : kind, Timestamps.shift(-1));
    }
    for (TypeKind kind : TIMESTAMPS) {
      f.of(kind, kind).returns(INTERVAL, Intervals.kernel(Intervals::between));
    }
    f.of(TIME, TIME)
        .total()
        .returns(
            INTERVAL,
            Intervals.kernel(
                (in, row) -> new Interval(0, 0, in.getLong(0, row) - in.getLong(1, row))));
    f.of(INTERVAL, INTERVAL).returns(INTERVAL, Intervals.kernel(Intervals::subtract));
    f.of(INTERVAL).returns(INTERVAL, Intervals.kernel(Intervals::negate));
  }

  private static void commutative(
      Overloads f, TypeKind left, TypeKind right, TypeKind result, Kernel kernel) {
    f.of(left, right).returns(result, kernel);
    f.of(right, left).returns(result, in -> kernel.apply(in.swapped()));
  }

  private static void shiftInZone(Overloads f, int direction) {
    f.of(TIMESTAMPTZ, INTERVAL).returns(TIMESTAMPTZ, Timestamps.shift(direction));
    f.of(TIMESTAMPTZ, INTERVAL, TEXT)
        .compiles(
            2,
            Timestamps::namedZone,
            TIMESTAMPTZ,
            (zone, in, row, out) ->
                ((LaneVectorBuilder) out)
                    .appendLong(
                        Timestamps.add(
                            in.getLong(0, row), in.getInterval(1, row), direction, zone)));
  }

  private static void timezone(Overloads f, TypeKind from, TypeKind to) {

    f.of(INTERVAL, from).returns(to, Kernel.toLane(Timestamps::convertByInterval));
    f.of(TEXT, from)
        .compiles(
            0,
            Timestamps::namedZone,
            to,
            (zone, in, row, out) ->
                ((LaneVectorBuilder) out).appendLong(Timestamps.convert(in, row, zone)));
  }

  private static void makeTimestamptz(Overloads f) {
    f.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE)
        .returns(
            TIMESTAMPTZ,
            Kernel.toLane(
                (in, row) ->
                    Timestamps.sessionZone(in).toInstant(Timestamps.makeTimestamp(in, row))));
    f.of(INTEGER, INTEGER, INTEGER, INTEGER, INTEGER, DOUBLE, TEXT)
        .compiles(
            6,
            Timestamps::zoneOrIsoOffset,
            TIMESTAMPTZ,
            (zone, in, row, out) ->
                ((LaneVectorBuilder) out)
                    .appendLong(zone.toInstant(Timestamps.makeTimestamp(in, row))));
  }

  private static void age(Overloads f, TypeKind kind) {
    Kernel age =
        in -> {
          Zone zone = Timestamps.zone(in, 0);
          boolean isFromToday = in.size() == 1;
          long midnight = zone.toInstant(Dates.checkedTimestamp(Dates.dayOf(localNow(in)), 0));
          return Intervals.kernel(
                  (_, row) ->
                      Intervals.age(
                          isFromToday ? midnight : in.getLong(0, row),
                          in.getLong(in.size() - 1, row),
                          zone))
              .apply(in);
        };
    f.of(kind, kind).returns(INTERVAL, age);
    f.of(kind).volatility(Volatility.STABLE).returns(INTERVAL, age);
  }

  private static void ofInterval(Overloads f, UnaryOperator<Interval> operation) {
    f.of(INTERVAL)
        .returns(INTERVAL, Intervals.kernel((in, row) -> operation.apply(in.getInterval(0, row))));
  }

  private static void clock(Overloads f, TypeKind result, ToLongFunction<Arguments> reading) {
    f.of()
        .volatility(Volatility.STABLE)
        .total()
        .returns(result, Kernel.toLane((in, _) -> reading.applyAsLong(in)));
  }

  private static long localNow(Arguments in) {
    return Timestamps.sessionZone(in).toLocal(in.clock().transactionMicros());
  }
}
