package io.sluice.exec.function.scalar;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.array.ArrayCasts;
import io.sluice.exec.function.datetime.DatetimeCasts;
import io.sluice.exec.function.json.JsonbCasts;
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
      return parse(to, isExplicit);
    } else if (source.holdsOid() || target == TypeKind.OID) {
      return OidCasts.kernel(from, to);
    } else if (source == TypeKind.JSONB || target == TypeKind.JSONB) {
      return JsonbCasts.kernel(to);
    } else if (source == TypeKind.ARRAY && target == TypeKind.ARRAY) {
      return ArrayCasts.kernel(kernel(from.elementType(), to.elementType(), isExplicit));
    } else if (source.isInteger() && target == TypeKind.BYTEA) {
      return Kernel.toText(Casts::integerToBytes);
    } else if (source == TypeKind.BYTEA && target.isInteger()) {
      return Kernel.toLane(Casts::bytesToInteger);
    } else if (isExact(from) && (isExact(to) || target.isFloat())) {
      return fromExact(from, to);
    } else if (source.isFloat() && (isExact(to) || target.isFloat())) {
      return fromFloat(source, target);
    } else if (source == TypeKind.BOOLEAN && target.isInteger()) {
      return UNCHANGED;
    } else if (source.isInteger() && target == TypeKind.BOOLEAN) {
      return Kernel.unary(value -> value != 0 ? 1 : 0);
    } else if (isTemporal(source) && isTemporal(target)) {
      return DatetimeCasts.kernel(from, to);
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
        || from.lanes() == 1
            && from.kind() == to.kind()
            && to.precision() == 0
            && isTemporal(to.kind());
  }

  /// Casts a kernel's intermediate result.
  public static Vector apply(Vector vector, SqlType from, SqlType to, Arguments in) {
    return kernel(from, to, true).apply(in.with(List.of(from), to, vector));
  }

  private static boolean isTemporal(TypeKind kind) {
    return switch (kind) {
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ, INTERVAL -> true;
      default -> false;
    };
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

  /// A `character` value keeps its padding only as another such value.
  private static Kernel toString(SqlType from, SqlType to, boolean isExplicit) {
    boolean isString = from.kind().isString();
    boolean staysPadded = from.kind() == TypeKind.CHAR && to.kind() == TypeKind.CHAR;
    boolean trims = from.equals(SqlType.of(TypeKind.CHAR)) && !staysPadded;
    if ((isString || from.kind() == TypeKind.JSON)
        && to.precision() == 0
        && !to.kind().cutsText()
        && !staysPadded
        && !trims) {
      return UNCHANGED;
    }
    return in -> {
      TextForm form =
          TextForm.of(isString && !staysPadded ? SqlType.TEXT : from, in.clock().zone());
      return Kernel.toText(
              (_, row, out) -> {
                int start = out.length();
                if (from.kind() == TypeKind.BOOLEAN) {
                  out.append(in.getLong(0, row) != 0 ? "true" : "false");
                } else {
                  form.format(in.vector(0), row, out);
                }
                int end = trims ? Utf8.trimEnd(out.bytes(), start, out.length()) : out.length();
                out.setLength(Utf8.fit(out.bytes(), start, end, to, isExplicit));
              })
          .apply(in);
    };
  }

  private static Kernel parse(SqlType to, boolean isExplicit) {
    SqlType strings = SqlType.arrayOf(SqlType.TEXT);
    if (to.kind() == TypeKind.ARRAY
        && to.elementType().kind().isString()
        && to.elementType().precision() > 0
        && isExplicit) {
      // Only a cast cuts a string, and not a type's input function.
      return in -> apply(apply(in.vector(0), in.type(0), strings, in), strings, to, in);
    }
    return in -> {
      TextForm form = TextForm.of(to, in.clock().zone());
      TextVector text = in.text(0);
      return Kernel.rows(
              (_, row, out) -> form.parse(text.bytes(), text.start(row), text.end(row), out))
          .apply(in);
    };
  }

  private static void integerToBytes(Arguments in, int row, ByteBuilder out) {
    for (int shift = bits(in.type(0)) - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.append((int) (in.getLong(0, row) >> shift));
    }
  }

  private static long bytesToInteger(Arguments in, int row) {
    TextVector bytes = in.text(0);
    int bits = bits(in.resultType());
    if (bytes.byteCount(row, 1) > bits / Byte.SIZE) {
      throw IntegerFunctions.outOfRange(in.resultType().kind());
    }
    long value = 0;
    for (int i = bytes.start(row); i < bytes.end(row); i++) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(bytes.bytes()[i]);
    }
    return value << Long.SIZE - bits >> Long.SIZE - bits;
  }

  private static int bits(SqlType integer) {
    return switch (integer.kind()) {
      case SMALLINT -> Short.SIZE;
      case INTEGER -> Integer.SIZE;
      default -> Long.SIZE;
    };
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
      default ->
          toInteger(
              in ->
                  from.scale() == 0 && in.vector(0) instanceof LongVector whole
                      ? whole
                      : fromDecimals(in, value -> value.toLong(target)));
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
