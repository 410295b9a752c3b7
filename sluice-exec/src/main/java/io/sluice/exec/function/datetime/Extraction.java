package io.sluice.exec.function.datetime;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TimeUnitName;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.function.scalar.Overloads;
import io.sluice.plan.Expr;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/// `extract` and `date_part`, which differ only in their result type.
final class Extraction {

  private static final long SECONDS_PER_DAY = 86_400;

  private static final Set<String> UNBOUNDED =
      Set.of("year", "isoyear", "decade", "century", "millennium", "julian", "epoch");

  private Extraction() {}

  /// What a field is computed from.
  private enum Source {
    DAY,
    TIME_OF_DAY,
    /// The seconds that the zone is ahead of UTC.
    OFFSET,
    VALUE
  }

  /// The operation gives the unscaled value.
  private record Field(Source source, int scale, LongUnaryOperator operation) {
    SqlType type() {
      boolean isEpoch = source == Source.VALUE && scale > 0;
      return SqlType.numeric(Numerics.MAX_NARROW_PRECISION + (isEpoch ? 1 : 0), scale);
    }
  }

  static SqlType resultType(List<Expr> arguments) {
    Field field = literalField(arguments);
    return field == null ? SqlType.NUMERIC : field.type();
  }

  static Kernel kernel(List<Expr> arguments) {
    Kernel ofFinite = ofFinite(arguments);
    return in -> {
      Arguments finite = Infinities.hidden(in, 1);
      Vector fields = ofFinite.apply(finite);
      return finite.vector(1) == in.vector(1) ? fields : withInfinities(fields, in);
    };
  }

  /// An infinity has only the fields that never start over.
  private static Vector withInfinities(Vector fields, Arguments in) {
    return Kernel.rows(
            (_, row, out) -> {
              if (!fields.isNull(row)) {
                out.appendValue(Values.get(in.resultType(), fields, row));
                return;
              }
              String word = in.getString(0, row);
              if (!UNBOUNDED.contains(canonical(word))) {
                if (field(canonical(word), in.type(1).kind()) == null) {
                  throw badUnit(word, in.type(1));
                }
                out.appendNull();
              } else if (in.resultType().kind() == TypeKind.DOUBLE) {
                out.appendValue(Infinities.sign(in, 1, row) * Double.POSITIVE_INFINITY);
              } else {
                throw SluiceException.unsupported("the numeric value Infinity")
                    .hint("Use date_part(), or test the value with isfinite().");
              }
            })
        .apply(in);
  }

  private static Kernel ofFinite(List<Expr> arguments) {
    Field field = literalField(arguments);
    if (field != null) {
      return in -> cast(ofLane(field, in), field.type(), in.resultType(), in);
    }
    boolean isIntervalEpoch =
        arguments.get(1).type().kind() == TypeKind.INTERVAL
            && Overloads.literal(arguments, 0) instanceof String word
            && canonical(word).equals("epoch");
    Kernel byRow =
        Kernel.rows(
            isIntervalEpoch
                ? Extraction::appendEpoch
                : (in, row, out) -> out.appendValue(ofRow(in, row)));
    return in -> {
      Vector numbers = byRow.apply(in.with(in.types(), SqlType.NUMERIC, in.vectors()));
      return cast(numbers, SqlType.NUMERIC, in.resultType(), in);
    };
  }

  /// `date_part` reads a date as a timestamp, which has an hour.
  static Kernel ofMidnight(List<Expr> arguments) {
    Kernel kernel =
        kernel(List.of(arguments.getFirst(), new Expr.Literal(SqlType.TIMESTAMP, null)));
    return in -> {
      Vector midnights =
          Loops.map(days -> Dates.toTimestamp(days, 0), in.lane(1), in.count(), in.allocator());
      return kernel.apply(
          in.with(
              List.of(SqlType.TEXT, SqlType.TIMESTAMP), in.resultType(), in.vector(0), midnights));
    };
  }

  /// 0A000 for a unit that only other types have, and 22023 for any other word.
  static SluiceException badUnit(String word, SqlType type) {
    String name = canonical(word);
    boolean isKnown = field(name, TypeKind.TIMESTAMPTZ) != null || name.equals("julian");
    return new SluiceException(
        isKnown ? SqlState.FEATURE_NOT_SUPPORTED : SqlState.INVALID_PARAMETER_VALUE,
        "unit \"%s\" not %s for type %s"
            .formatted(word, isKnown ? "supported" : "recognized", type));
  }

  private static Vector cast(Vector numbers, SqlType from, SqlType to, Arguments in) {
    return Casts.kernel(from, to, true).apply(in.with(List.of(from), to, numbers));
  }

  private static @Nullable Field literalField(List<Expr> arguments) {
    TypeKind kind = arguments.get(1).type().kind();
    return kind != TypeKind.INTERVAL && Overloads.literal(arguments, 0) instanceof String word
        ? field(canonical(word), kind)
        : null;
  }

  private static LongVector ofLane(Field field, Arguments in) {
    Zone zone = Timestamps.zone(in, 1);
    LongVector input =
        field.source() == Source.OFFSET || !zone.isUtc()
            ? Timestamps.map(in, 1, value -> inZone(field, value, zone))
            : in.lane(1);
    LongUnaryOperator part = part(field, in.type(1).kind());
    if (field.source() == Source.DAY) {
      LongVector days =
          part == null
              ? Loops.tighten(input, in.count())
              : Days.of(input, in.count(), in.allocator());
      return Days.map(field.operation(), days, in.count(), in.allocator());
    }
    if (part != null) {
      input = Loops.map(part, input, in.count(), in.allocator());
    }
    return Loops.tighten(
        Loops.map(field.operation(), input, in.count(), in.allocator()), in.count());
  }

  private static BigDecimal ofRow(Arguments in, int row) {
    String word = in.text(0).getString(row);
    TypeKind kind = in.type(1).kind();
    String name = canonical(word);
    Field field = field(name, kind);
    BigDecimal result = null;
    if (kind == TypeKind.INTERVAL) {
      result = ofInterval(name, in.getInterval(1, row));
    } else if (name.equals("julian") && field == null && kind != TypeKind.TIME) {
      result = julian(Timestamps.zone(in, 1).toLocal(in.getLong(1, row)));
    } else if (field != null) {
      LongUnaryOperator part = part(field, kind);
      long value = inZone(field, in.getLong(1, row), Timestamps.zone(in, 1));
      long input = part == null ? value : part.applyAsLong(value);
      result = BigDecimal.valueOf(field.operation().applyAsLong(input), field.scale());
    }
    if (result == null) {
      throw badUnit(word, in.type(1));
    }
    return result;
  }

  /// The fraction has the scale that PostgreSQL's division gives it.
  private static BigDecimal julian(long local) {
    long time = Dates.timeOf(local);
    int scale = time >= 8_650_000 ? 20 : time >= 865 ? 24 : 28;
    return BigDecimal.valueOf(time)
        .divide(BigDecimal.valueOf(Interval.MICROS_PER_DAY), scale, RoundingMode.HALF_UP)
        .add(BigDecimal.valueOf(Dates.dayOf(local) + Dates.JULIAN_DAY_OF_1970));
  }

  private static long inZone(Field field, long value, Zone zone) {
    return switch (field.source()) {
      case DAY, TIME_OF_DAY -> zone.toLocal(value);
      case OFFSET -> zone.offsetSeconds(value);
      case VALUE -> value;
    };
  }

  /// Takes the field's source out of a value; null when the value is the source.
  private static @Nullable LongUnaryOperator part(Field field, TypeKind kind) {
    if (kind == TypeKind.DATE
        || kind == TypeKind.TIME
        || field.source() == Source.VALUE
        || field.source() == Source.OFFSET) {
      return null;
    }
    return field.source() == Source.DAY ? Dates::dayOf : Dates::timeOf;
  }

  private static String canonical(String word) {
    TimeUnitName unit = TimeUnitName.of(word);
    return (unit == null ? word : unit.name()).toLowerCase(Locale.ROOT);
  }

  private static @Nullable Field field(String name, TypeKind kind) {
    boolean isDate = kind == TypeKind.DATE;
    if (kind == TypeKind.TIME && !name.equals("epoch")) {
      return timeField(name);
    }
    return switch (name) {
      case "year" -> ofDay(days -> withoutYearZero(Dates.year(days)));
      case "month" -> ofDay(Dates::month);
      case "day" -> ofDay(Dates::dayOfMonth);
      case "quarter" -> ofDay(days -> (Dates.month(days) + 2) / 3);
      case "week" -> ofDay(Dates::isoWeek);
      case "isoyear" -> ofDay(days -> withoutYearZero(Dates.isoYear(days)));
      case "dow" -> ofDay(days -> Dates.weekday(days + 1));
      case "isodow" -> ofDay(days -> Dates.weekday(days) + 1);
      case "doy" -> ofDay(Dates::dayOfYear);
      case "decade" -> ofDay(days -> Math.floorDiv(Dates.year(days), 10));
      case "century" -> ofDay(days -> withoutYearZero(Math.ceilDiv(Dates.year(days), 100)));
      case "millennium" -> ofDay(days -> withoutYearZero(Math.ceilDiv(Dates.year(days), 1000)));
      case "julian" -> isDate ? ofDay(days -> days + Dates.JULIAN_DAY_OF_1970) : null;
      case "epoch" ->
          isDate
              ? ofDay(days -> days * SECONDS_PER_DAY)
              : new Field(Source.VALUE, 6, micros -> micros);
      case "timezone" -> ofOffset(kind, seconds -> seconds);
      case "timezone_hour" -> ofOffset(kind, seconds -> seconds / 3600);
      case "timezone_minute" -> ofOffset(kind, seconds -> seconds / 60 % 60);
      default -> isDate ? null : timeField(name);
    };
  }

  private static @Nullable Field timeField(String name) {
    LongUnaryOperator microsOfMinute = micros -> micros % Dates.MICROS_PER_MINUTE;
    return switch (name) {
      case "hour" -> new Field(Source.TIME_OF_DAY, 0, micros -> micros / Dates.MICROS_PER_HOUR);
      case "minute" ->
          new Field(Source.TIME_OF_DAY, 0, micros -> micros / Dates.MICROS_PER_MINUTE % 60);
      case "second" -> new Field(Source.TIME_OF_DAY, 6, microsOfMinute);
      case "millisecond" -> new Field(Source.TIME_OF_DAY, 3, microsOfMinute);
      case "microsecond" -> new Field(Source.TIME_OF_DAY, 0, microsOfMinute);
      default -> null;
    };
  }

  private static @Nullable BigDecimal ofInterval(String name, Interval interval) {
    int years = interval.months() / 12;
    int months = interval.months() % 12;
    return switch (name) {
      case "day" -> BigDecimal.valueOf(interval.days());
      case "week" -> BigDecimal.valueOf(interval.days() / 7);
      case "month" -> BigDecimal.valueOf(months);
      case "quarter" -> BigDecimal.valueOf(months / 3 + (interval.months() < 0 ? -1 : 1));
      case "year" -> BigDecimal.valueOf(years);
      case "decade" -> BigDecimal.valueOf(years / 10);
      case "century" -> BigDecimal.valueOf(years / 100);
      case "millennium" -> BigDecimal.valueOf(years / 1000);
      case "epoch" ->
          BigDecimal.valueOf(secondsOfDays(interval)).add(BigDecimal.valueOf(interval.micros(), 6));
      default -> {
        Field field = timeField(name);
        yield field == null
            ? null
            : BigDecimal.valueOf(field.operation().applyAsLong(interval.micros()), field.scale());
      }
    };
  }

  private static void appendEpoch(Arguments in, int row, VectorBuilder out) {
    Interval interval = in.getInterval(1, row);
    long seconds = secondsOfDays(interval);
    long product = seconds * Dates.MICROS_PER_SECOND;
    long low = product + interval.micros();
    long carry = Long.compareUnsigned(low, product) < 0 ? 1 : 0;
    ((LaneVectorBuilder) out)
        .appendWide(
            low,
            Math.multiplyHigh(seconds, Dates.MICROS_PER_SECOND) + (interval.micros() >> 63) + carry,
            6);
  }

  /// A year counts 365.25 days.
  private static long secondsOfDays(Interval interval) {
    long quarterDays =
        1461L * (interval.months() / 12) + 4 * (30L * (interval.months() % 12) + interval.days());
    return quarterDays * (SECONDS_PER_DAY / 4);
  }

  private static @Nullable Field ofOffset(TypeKind kind, LongUnaryOperator operation) {
    return kind == TypeKind.TIMESTAMPTZ ? new Field(Source.OFFSET, 0, operation) : null;
  }

  private static Field ofDay(LongUnaryOperator operation) {
    return new Field(Source.DAY, 0, operation);
  }

  private static long withoutYearZero(long year) {
    return year > 0 ? year : year - 1;
  }
}
