package io.sluice.planner.estimate;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/// The fraction of rows for which a predicate is true, if values are spread evenly and columns are
/// independent.
public final class Selectivity {
  private static final double UNKNOWN_EQUALITY = 0.02;
  private static final double UNKNOWN_RANGE = 1.0 / 3;
  private static final double UNKNOWN_TEST = 0.1;

  private final Function<Column, ColumnEstimate> columns;

  public Selectivity(Function<Column, ColumnEstimate> columns) {
    this.columns = columns;
  }

  public double of(Expr predicate) {
    return switch (predicate) {
      case Expr.Literal literal -> literal.equals(Expr.TRUE) ? 1 : 0;
      case Expr.And(var terms) -> ofAll(terms);
      case Expr.Or(var terms) -> {
        double none = 1;
        for (Expr term : terms) {
          none *= 1 - of(term);
        }
        yield 1 - none;
      }
      case Expr.Not(var input) -> Math.max(0.01, 1 - of(input));
      case Expr.IsNull(Expr.ColumnRef(var column)) ->
          Math.max(0.001, columns.apply(column).nullFraction());
      case Expr.InList(var value, var candidates) ->
          Math.min(1, candidates.size() * ofOneValue(value));
      case Expr.Compare compare -> ofComparison(compare);
      case Expr.Call _, Expr.IsNull _ -> UNKNOWN_TEST;
      default -> 0.5;
    };
  }

  /// Bounds on one column make one range, rather than independent conditions.
  public double ofAll(List<Expr> terms) {
    Map<Column, Double> below = new LinkedHashMap<>();
    Map<Column, Double> above = new LinkedHashMap<>();
    double result = 1;
    for (Expr term : terms) {
      if (term instanceof Expr.Compare(var operator, Expr.ColumnRef(var column), Expr.Literal bound)
          && isRange(operator)
          && !Double.isNaN(fractionBelow(column, operator, bound))) {
        double fraction = fractionBelow(column, operator, bound);
        below.merge(column, isUpperBound(operator) ? fraction : 1, Math::min);
        above.merge(column, isUpperBound(operator) ? 0 : fraction, Math::max);
      } else {
        result *= of(term);
      }
    }
    for (var entry : below.entrySet()) {
      ColumnEstimate column = columns.apply(entry.getKey());
      double range = entry.getValue() - above.getOrDefault(entry.getKey(), 0.0);
      result *= Math.max(range, 1 / column.domain()) * (1 - column.nullFraction());
    }
    return result;
  }

  private double ofComparison(Expr.Compare compare) {
    if (compare.left() instanceof Expr.Literal && !(compare.right() instanceof Expr.Literal)) {
      return of(new Expr.Compare(compare.operator().mirrored(), compare.right(), compare.left()));
    }
    return switch (compare.operator()) {
      case EQUAL, NOT_DISTINCT -> ofEquality(compare.left(), compare.right());
      case NOT_EQUAL, DISTINCT -> Math.max(0.01, 1 - ofEquality(compare.left(), compare.right()));
      case LESS, LESS_OR_EQUAL, GREATER, GREATER_OR_EQUAL ->
          compare.left() instanceof Expr.ColumnRef(var column)
                  && compare.right() instanceof Expr.Literal bound
                  && !Double.isNaN(fractionBelow(column, compare.operator(), bound))
              ? ofAll(List.of(compare))
              : UNKNOWN_RANGE;
    };
  }

  private double ofEquality(Expr left, Expr right) {
    Set<Column> leftColumns = Exprs.columns(left);
    Set<Column> rightColumns = Exprs.columns(right);
    if (leftColumns.isEmpty() || rightColumns.isEmpty()) {
      return ofOneValue(leftColumns.isEmpty() ? right : left);
    }
    return 1 / KeyMatch.sharedDomain(widest(leftColumns), widest(rightColumns));
  }

  private ColumnEstimate widest(Set<Column> candidates) {
    return Collections.max(
        candidates.stream().map(columns).toList(),
        Comparator.comparingDouble(ColumnEstimate::domain));
  }

  private double ofOneValue(Expr value) {
    return switch (value) {
      case Expr.Cast cast -> ofOneValue(cast.input());
      case Expr.ColumnRef(var column) -> {
        ColumnEstimate estimate = columns.apply(column);
        double even = (1 - estimate.nullFraction()) / estimate.distinct();
        yield estimate.isMeasured() ? even : Math.max(even, UNKNOWN_EQUALITY);
      }
      default -> UNKNOWN_EQUALITY;
    };
  }

  /// The fraction of the column's values on the lower side of a bound, or NaN.
  private double fractionBelow(Column column, Comparison operator, Expr.Literal bound) {
    ColumnEstimate estimate = columns.apply(column);
    double step = (estimate.max() - estimate.min()) / Math.max(1, estimate.domain() - 1);
    boolean includesBound = operator == Comparison.LESS_OR_EQUAL || operator == Comparison.GREATER;
    double reach = ColumnEstimate.position(bound.value()) + (includesBound ? step : 0);
    return Math.clamp(
        (reach - estimate.min()) / (estimate.max() - estimate.min() + step), 0.0, 1.0);
  }

  private static boolean isUpperBound(Comparison operator) {
    return operator == Comparison.LESS || operator == Comparison.LESS_OR_EQUAL;
  }

  private static boolean isRange(Comparison operator) {
    return isUpperBound(operator) || isUpperBound(operator.mirrored());
  }
}
