package io.sluice.exec.function.scalar;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.kernel.Kernel;
import io.sluice.exec.function.kernel.Loops;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's casts, with its rounding and its errors.
public final class Casts {
  private static final Kernel UNCHANGED = in -> in.vector(0);

  private Casts() {}

  /// An explicit cast cuts a string that is too long.
  public static Kernel kernel(SqlType from, SqlType to, boolean isExplicit) {
    TypeKind source = from.kind();
    TypeKind target = to.kind();
    if (from.equals(to)) {
      return UNCHANGED;
    } else if (target.isString()) {
      return toString(from, to, isExplicit);
    } else if (source.isString() || source == TypeKind.UNKNOWN) {
      return parse(TextForm.of(to));
    } else if (isExact(from) && (isExact(to) || target.isFloat())) {
      return fromExact(from, to);
    } else if (source.isFloat() && (isExact(to) || target.isFloat())) {
      return fromFloat(source, target);
    } else if (source == TypeKind.BOOLEAN && target.isInteger()) {
      return UNCHANGED;
    } else if (source.isInteger() && target == TypeKind.BOOLEAN) {
      return Kernel.unary(value -> value != 0 ? 1 : 0);
    } else if (source == TypeKind.DATE && isTimestamp(to)) {
      return Kernel.unary(days -> Dates.checkedTimestamp(days, 0));
    } else if (isTimestamp(from) && target == TypeKind.DATE) {
      return Kernel.unary(Dates::dayOf);
    } else if (isTimestamp(from) && isTimestamp(to)) {
      return UNCHANGED;
    }
    throw new SluiceException(SqlState.CANNOT_COERCE, "cannot cast type " + from + " to " + to);
  }

  /// Whether the cast keeps every value exactly, and so never raises.
  public static boolean isLossless(SqlType from, SqlType to) {
    if (isExact(from) && isExact(to)) {
      return to.isVariableNumeric()
          || !from.isVariableNumeric()
              && (from.kind().isInteger() || !to.kind().isInteger())
              && to.scale() >= from.scale()
              && integerDigits(to) >= integerDigits(from);
    }
    return from.kind().isString() && to.equals(SqlType.TEXT)
        || from.kind().isFloat() && to.equals(SqlType.DOUBLE)
        || isTimestamp(from) && isTimestamp(to);
  }

  public static boolean isTimestamp(SqlType type) {
    return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMPTZ;
  }

  /// Casts a kernel's intermediate result.
  static Vector apply(Vector vector, SqlType from, SqlType to, Arguments in) {
    return kernel(from, to, true).apply(in.with(List.of(from), to, vector));
  }

  private static boolean isExact(SqlType type) {
    return type.kind().isInteger() || type.kind() == TypeKind.NUMERIC;
  }

  private static int integerDigits(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> 5;
      case INTEGER -> 10;
      case BIGINT -> 19;
      default -> type.precision() - type.scale();
    };
  }

  private static Kernel toString(SqlType from, SqlType to, boolean isExplicit) {
    boolean isString = from.kind().isString();
    if (isString && to.precision() == 0 && to.kind() != TypeKind.CHAR) {
      return UNCHANGED;
    }
    TextForm form = TextForm.of(isString ? SqlType.TEXT : from);
    return Kernel.toText(
        (in, row, out) -> {
          int start = out.length();
          if (from.kind() == TypeKind.BOOLEAN) {
            out.append(in.getLong(0, row) != 0 ? "true" : "false");
          } else {
            form.format(in.vector(0), row, out);
          }
          out.setLength(Utf8.fit(out.bytes(), start, out.length(), to, isExplicit));
        });
  }

  private static Kernel parse(TextForm form) {
    return Kernel.rows(
        (in, row, out) -> {
          TextVector text = in.text(0);
          form.parse(text.bytes(), text.start(row), text.end(row), out);
        });
  }

  private static Kernel fromExact(SqlType from, SqlType to) {
    TypeKind target = to.kind();
    if (target == TypeKind.NUMERIC) {
      Kernel exact = NumericFunctions.rows((_, _) -> {});
      return in -> {
        LongVector scaled = rescaleInOneLane(in);
        return scaled != null ? scaled : exact.apply(in);
      };
    }
    if (from.kind().isInteger()) {
      return switch (target) {
        case REAL -> Kernel.unary(value -> FloatFunctions.bits((float) value));
        case DOUBLE -> Kernel.unary(value -> FloatFunctions.bits((double) value));
        default -> in -> IntegerFunctions.checked(in.lane(0), target, in.count());
      };
    }
    return switch (target) {
      case REAL -> Kernel.toLane((in, row) -> toReal(in.getNumeric(0, row)));
      case DOUBLE -> Casts::numericToDouble;
      default -> toInteger(in -> fromDecimals(in, value -> value.toLong(target)));
    };
  }

  private static @Nullable LongVector rescaleInOneLane(Arguments in) {
    SqlType to = in.resultType();
    int digits = to.scale() - in.type(0).scale();
    if (!to.isFixedNumeric() || digits < 0) {
      return null;
    }
    LongVector scaled = LaneArithmetic.scaleUp(in.vector(0), digits, in.count(), in.allocator());
    if (scaled == null || to.precision() > Numerics.MAX_NARROW_PRECISION) {
      return scaled;
    }
    long max = Numerics.powerOfTen(to.precision()) - 1;
    return Loops.within(scaled, -max, max, in.count());
  }

  private static Vector numericToDouble(Arguments in) {
    int scale = in.type(0).scale();
    long limit = 1L << Double.PRECISION;
    if (in.vector(0) instanceof LongVector lane
        && scale <= Numerics.MAX_NARROW_PRECISION
        && Loops.within(lane, -limit, limit, in.count()) != null) {
      long[] quotients =
          Loops.mapAll(
              (unscaled, unit) -> FloatFunctions.bits((double) unscaled / (double) unit),
              lane,
              Numerics.powerOfTen(scale),
              in.count(),
              in.allocator());
      return new LongVector(quotients, lane.nulls());
    }
    return fromDecimals(in, value -> FloatFunctions.bits(value.toDouble()));
  }

  private static Vector fromDecimals(Arguments arguments, ToLongFunction<Decimal> convert) {
    Decimal value = new Decimal();
    return Kernel.toLane(
            (in, row) -> {
              value.load(in.type(0), in.vector(0), row);
              return convert.applyAsLong(value);
            })
        .apply(arguments);
  }

  private static long toReal(BigDecimal value) {
    float real = value.floatValue();
    if (real == 0 && value.signum() != 0) {
      throw IntegerFunctions.outOfRange(TypeKind.REAL);
    }
    return FloatFunctions.bits(real);
  }

  private static Kernel fromFloat(TypeKind source, TypeKind target) {
    return switch (target) {
      case DOUBLE -> UNCHANGED;
      case REAL -> in -> FloatFunctions.toReal(in.vector(0), in);
      case NUMERIC -> {
        MathContext digits =
            new MathContext(source == TypeKind.REAL ? 6 : 15, RoundingMode.HALF_EVEN);
        yield Kernel.rows(
            (in, row, out) -> out.appendValue(toNumeric(in.lane(0).getDouble(row), digits)));
      }
      default -> toInteger(Kernel.unary(Casts::roundToLong));
    };
  }

  private static BigDecimal toNumeric(double value, MathContext digits) {
    if (!Double.isFinite(value)) {
      throw SluiceException.unsupported("the numeric value " + value);
    }
    return new BigDecimal(value, digits).stripTrailingZeros();
  }

  private static long roundToLong(long bits) {
    double rounded = Math.rint(FloatFunctions.of(bits));
    if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
      throw IntegerFunctions.outOfRange(TypeKind.BIGINT);
    }
    return (long) rounded;
  }

  private static Kernel toInteger(Kernel toLong) {
    return in ->
        IntegerFunctions.checked((LongVector) toLong.apply(in), in.resultType().kind(), in.count());
  }
}
