package io.sluice.exec.expr;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.scalar.Casts;
import io.sluice.exec.spi.QueryContext;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The values of a column that a conjunct lets through, for a column that compares as a `long`. It
/// holds no NULL, and is empty when `min` exceeds `max`.
///
/// @param isExact whether the conjunct is true for every value in the range
record ColumnRange(Column column, long min, long max, boolean isExact) {
  private static final BigDecimal LOWEST = BigDecimal.valueOf(Long.MIN_VALUE);
  private static final BigDecimal HIGHEST = BigDecimal.valueOf(Long.MAX_VALUE);

  /// Null if the conjunct implies no range.
  static @Nullable ColumnRange of(Expr conjunct, QueryContext query) {
    return switch (conjunct) {
      case Expr.Compare(var operator, var left, var right) ->
          Exprs.columns(right).isEmpty()
              ? compared(left, operator, right, query)
              : compared(right, operator.mirrored(), left, query);
      case Expr.InList(var value, var candidates) -> spanning(value, candidates, query);
      case Expr.ColumnRef(var column) -> new ColumnRange(column, 1, 1, true);
      case Expr.Not(Expr.ColumnRef(var column)) -> new ColumnRange(column, 0, 0, true);
      case Expr.Not(Expr.IsNull(Expr.ColumnRef(var column))) when column.type().comparesAsLong() ->
          new ColumnRange(column, Long.MIN_VALUE, Long.MAX_VALUE, true);
      default -> null;
    };
  }

  boolean isEmpty() {
    return min > max;
  }

  ColumnRange intersect(ColumnRange other) {
    long from = Math.max(min, other.min);
    long to = Math.min(max, other.max);
    return new ColumnRange(column, from, to, isExact && other.isExact);
  }

  private ColumnRange cover(ColumnRange other) {
    return new ColumnRange(column, Math.min(min, other.min), Math.max(max, other.max), false);
  }

  private static @Nullable ColumnRange spanning(
      Expr value, List<Expr> candidates, QueryContext query) {
    ColumnRange span = null;
    for (Expr candidate : candidates) {
      ColumnRange point = compared(value, Comparison.EQUAL, candidate, query);
      if (point == null) {
        return null;
      }
      span = span == null ? point : span.cover(point);
    }
    return span;
  }

  private static @Nullable ColumnRange compared(
      Expr operand, Comparison operator, Expr constant, QueryContext query) {
    Column column = underlyingColumn(operand, query);
    if (column == null || !Exprs.columns(constant).isEmpty() || Exprs.isVolatile(constant)) {
      return null;
    }
    BigDecimal value = valueOf(constant, query);
    if (value == null) {
      return null;
    }
    boolean isDateAsTimestamp =
        column.type().kind() == TypeKind.DATE && operand.type().kind() != TypeKind.DATE;
    if (isDateAsTimestamp && !Dates.isFiniteTimestamp(value.longValue())) {
      return null;
    }
    BigDecimal unit =
        isDateAsTimestamp
            ? BigDecimal.valueOf(Interval.MICROS_PER_DAY)
            : BigDecimal.valueOf(1, column.type().laneScale());
    BigDecimal floor = value.divide(unit, 0, RoundingMode.FLOOR);
    BigDecimal ceiling = value.divide(unit, 0, RoundingMode.CEILING);
    return switch (operator) {
      case EQUAL, NOT_DISTINCT -> between(column, ceiling, floor);
      case LESS -> between(column, LOWEST, ceiling.subtract(BigDecimal.ONE));
      case LESS_OR_EQUAL -> between(column, LOWEST, floor);
      case GREATER -> between(column, floor.add(BigDecimal.ONE), HIGHEST);
      case GREATER_OR_EQUAL -> between(column, ceiling, HIGHEST);
      case NOT_EQUAL, DISTINCT -> null;
    };
  }

  /// Looks through the casts that keep both order and value.
  private static @Nullable Column underlyingColumn(Expr operand, QueryContext query) {
    return switch (operand) {
      case Expr.ColumnRef(var column) when column.type().comparesAsLong() -> column;
      case Expr.Cast(var input, var type, _, _)
          when Casts.isLossless(input.type(), type) || keepsInstant(input.type(), type, query) ->
          underlyingColumn(input, query);
      default -> null;
    };
  }

  /// Whether a date or a timestamp keeps its distance from 1970 when it becomes a timestamp.
  private static boolean keepsInstant(SqlType from, SqlType to, QueryContext query) {
    boolean isLocal = from.kind() == TypeKind.DATE || from.kind() == TypeKind.TIMESTAMP;
    return isLocal
        && (to.equals(SqlType.TIMESTAMP)
            || to.equals(SqlType.TIMESTAMPTZ)
                && query.clock().zone().normalized().equals(ZoneOffset.UTC));
  }

  /// Null for NULL, and for a constant that raises: it must do so only if a row reaches it.
  private static @Nullable BigDecimal valueOf(Expr constant, QueryContext query) {
    Object value;
    try {
      value =
          constant instanceof Expr.Literal literal
              ? literal.value()
              : ConstantFolding.evaluate(
                      constant, query.memory(), query.clock(), query.javaKernels())
                  .value();
    } catch (SluiceException e) {
      return null;
    }
    return switch (value) {
      case BigDecimal number -> number;
      case Long number -> BigDecimal.valueOf(number);
      case Boolean flag -> flag ? BigDecimal.ONE : BigDecimal.ZERO;
      case null, default -> null;
    };
  }

  private static ColumnRange between(Column column, BigDecimal from, BigDecimal to) {
    BigDecimal min = from.max(LOWEST);
    BigDecimal max = to.min(HIGHEST);
    return min.compareTo(max) > 0
        ? new ColumnRange(column, Long.MAX_VALUE, Long.MIN_VALUE, true)
        : new ColumnRange(column, min.longValueExact(), max.longValueExact(), true);
  }
}
