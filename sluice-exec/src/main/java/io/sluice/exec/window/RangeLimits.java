package io.sluice.exec.window;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Adds a RANGE frame's offset to keys, by the rules of PostgreSQL's `in_range`. A limit compares
/// with every key, in [#orderOf], as the exact sum would: numbers never overflow.
final class RangeLimits {
  private static final SqlType WIDE_INTEGER = SqlType.numeric(Numerics.MAX_PRECISION, 0);
  private static final BigInteger BEYOND_ALL = BigInteger.TEN.pow(Numerics.MAX_PRECISION);

  /// No two narrow numerics lie this far apart.
  private static final BigDecimal FURTHEST_NARROW = BigDecimal.valueOf(Long.MAX_VALUE / 2);

  private final SqlType keyType;
  private final SqlType offsetType;
  private final int sign;
  private final boolean isUpper;
  private final @Nullable CompiledExpr operator;

  /// A `sign` of -1 subtracts the offset, and 1 adds it. The keys in range are those up to an upper
  /// limit, or from a lower one on.
  RangeLimits(SqlType keyType, SqlType offsetType, int sign, boolean isUpper, QueryContext query) {
    this.keyType = keyType;
    this.offsetType = offsetType;
    this.sign = sign;
    this.isUpper = isUpper;
    boolean hasOperator = offsetType.kind() == TypeKind.INTERVAL && keyType.kind() != TypeKind.TIME;
    operator = hasOperator ? operator(keyType, sign, query) : null;
  }

  static ValueOrder orderOf(SqlType keyType) {
    return keyType.kind().isInteger() || keyType.kind() == TypeKind.TIME
        ? ValueOrder.WIDE_NUMERIC
        : ValueOrder.of(keyType);
  }

  /// Whether a later key can have an earlier limit: a month after noon on 30 January is later than
  /// a month after the next morning, and days differ in length where clocks change.
  boolean mayGoBack(Chunk offsets) {
    TypeKind kind = keyType.kind();
    if (kind != TypeKind.TIMESTAMP && kind != TypeKind.TIMESTAMPTZ) {
      return false;
    }
    return IntStream.range(0, offsets.rowCount())
        .mapToObj(row -> Values.getInterval((WideVector) offsets.column(0), row))
        .anyMatch(
            offset -> offset.months() != 0 || kind == TypeKind.TIMESTAMPTZ && offset.days() != 0);
  }

  Vector of(Vector keys, Vector offsets, int count, TaskContext task) {
    Scratch scratch = task.scratch();
    Vector limits =
        switch (keyType.kind()) {
          case SMALLINT, INTEGER, BIGINT ->
              ofIntegers((LongVector) keys, ((LongVector) offsets).values(), count, scratch);
          case TIME -> ofIntegers((LongVector) keys, ((WideVector) offsets).low(), count, scratch);
          case NUMERIC ->
              keyType.lanes() == 1
                  ? ofIntegers((LongVector) keys, unscaled(offsets, count, scratch), count, scratch)
                  : ofWideNumerics(keys, offsets, count, scratch);
          case REAL, DOUBLE -> ofFloats((LongVector) keys, (LongVector) offsets, count, scratch);
          case DATE, TIMESTAMP, TIMESTAMPTZ, INTERVAL ->
              byOperator(keys, (WideVector) offsets, count, task);
          default -> throw new IllegalArgumentException("a RANGE over " + keyType);
        };
    return limits.withNulls(keys.nulls());
  }

  private Vector ofIntegers(LongVector keys, long[] offsets, int count, Scratch scratch) {
    LaneVectorBuilder limits = new LaneVectorBuilder(WIDE_INTEGER, scratch, count);
    for (int row = 0; row < count; row++) {
      long key = keys.isNull(row) ? 0 : keys.values()[row];
      long offset = keys.isNull(row) ? 0 : offsets[row];
      checkOffset(offset >= 0);
      long low = key + sign * offset;
      boolean overflows = sign > 0 ? low < key : low > key;
      limits.appendWide(low, overflows ? sign >> 1 : low >> 63, 0);
    }
    return limits.build();
  }

  /// The offsets in units of the keys' last digit, or -1 if they are negative.
  private long[] unscaled(Vector offsets, int count, Scratch scratch) {
    ValueOrder order = ValueOrder.of(offsetType);
    RoundingMode mode = isUpper == (sign > 0) ? RoundingMode.FLOOR : RoundingMode.CEILING;
    long[] units = scratch.longs(count);
    for (int row = 0; row < count; row++) {
      if (row > 0 && order.compare(offsets, row, offsets, row - 1) == 0) {
        units[row] = units[row - 1];
      } else {
        BigDecimal offset = Values.getNumeric(offsetType, offsets, row);
        BigDecimal exact = offset.movePointRight(keyType.scale()).min(FURTHEST_NARROW);
        units[row] = offset.signum() < 0 ? -1 : exact.setScale(0, mode).longValue();
      }
    }
    return units;
  }

  /// Rounds inwards to the digits that a key can have, which leaves the same keys in range.
  private Vector ofWideNumerics(Vector keys, Vector offsets, int count, Scratch scratch) {
    RoundingMode mode = isUpper ? RoundingMode.FLOOR : RoundingMode.CEILING;
    MathContext digits = new MathContext(Numerics.MAX_PRECISION, mode);
    LaneVectorBuilder limits = new LaneVectorBuilder(keyType, scratch, count);
    for (int row = 0; row < count; row++) {
      if (keys.isNull(row)) {
        limits.appendNull();
        continue;
      }
      BigDecimal offset = Values.getNumeric(offsetType, offsets, row);
      checkOffset(offset.signum() >= 0);
      BigDecimal sum =
          Values.getNumeric(keyType, keys, row).add(sign < 0 ? offset.negate() : offset);
      BigDecimal limit =
          keyType.isFixedNumeric() ? sum.setScale(keyType.scale(), mode) : sum.round(digits);
      BigInteger unscaled = limit.unscaledValue().min(BEYOND_ALL).max(BEYOND_ALL.negate());
      limits.appendWide(unscaled.longValue(), Numerics.highHalf(unscaled), limit.scale());
    }
    return limits.build();
  }

  private Vector ofFloats(LongVector keys, LongVector offsets, int count, Scratch scratch) {
    double everything = isUpper ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    long[] limits = scratch.longs(count);
    for (int row = 0; row < count; row++) {
      double key = keys.getDouble(row);
      checkOffset(keys.isNull(row) || offsets.getDouble(row) >= 0);
      double limit = key + sign * offsets.getDouble(row);
      boolean infinitiesCancel = Double.isNaN(limit) && !Double.isNaN(key);
      limits[row] = Double.doubleToRawLongBits(infinitiesCancel ? everything : limit);
    }
    return new LongVector(limits, null);
  }

  /// Dates, timestamps and intervals move by their own operators, whose errors these are too.
  private Vector byOperator(Vector keys, WideVector offsets, int count, TaskContext task) {
    for (int row = 0; row < count; row++) {
      checkOffset(keys.isNull(row) || Values.getInterval(offsets, row).wholeDays() >= 0);
    }
    Chunk operands = new Chunk(new Vector[] {keys, offsets}, count);
    Vector limits = requireNonNull(operator).newEvaluator(task).evaluate(operands);
    if (keyType.kind() != TypeKind.DATE) {
      return limits;
    }
    long[] micros = ((LongVector) limits).values();
    long[] days = task.scratch().longs(count);
    for (int row = 0; row < count; row++) {
      days[row] =
          isUpper || !Dates.isFiniteTimestamp(micros[row])
              ? Dates.toDate(micros[row])
              : Math.ceilDiv(micros[row], Interval.MICROS_PER_DAY);
    }
    return new LongVector(days, null);
  }

  private static CompiledExpr operator(SqlType keyType, int sign, QueryContext query) {
    Column key = new Column(0, "key", keyType);
    Column offset = new Column(1, "offset", SqlType.INTERVAL);
    Expr sum =
        new Expr.Call(
            new FunctionId(sign < 0 ? "-" : "+", List.of(keyType.kind(), TypeKind.INTERVAL)),
            List.of(key.ref(), offset.ref()),
            keyType.kind() == TypeKind.DATE ? SqlType.TIMESTAMP : SqlType.of(keyType.kind()),
            Volatility.STABLE,
            Position.NONE);
    return CompiledExpr.compile(sum, List.of(key, offset), query);
  }

  private static void checkOffset(boolean isValid) {
    if (!isValid) {
      throw new SluiceException(
          SqlState.INVALID_PRECEDING_OR_FOLLOWING_SIZE,
          "invalid preceding or following size in window function");
    }
  }
}
