package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.catalog.Statistics.ColumnStatistics;
import io.sluice.plan.catalog.TableDefinition;
import org.jspecify.annotations.Nullable;

/// Where a column's values come from, and so how far statistics describe them.
///
/// @param statistics of the table's column, if the values are those of one
/// @param isIntact whether the rows are still exactly the table's
/// @param mostRowsPerKey infinite if nothing bounds it
record KeyOrigin(
    @Nullable ColumnStatistics statistics,
    boolean isIntact,
    boolean isComputed,
    boolean mayBeNull,
    double mostRowsPerKey) {
  private static final double UNBOUNDED = Double.POSITIVE_INFINITY;
  private static final KeyOrigin UNKNOWN = new KeyOrigin(null, false, false, true, UNBOUNDED);
  private static final KeyOrigin COMPUTED = new KeyOrigin(null, false, true, true, UNBOUNDED);

  static KeyOrigin of(Plan node, Column column, Statistics statistics) {
    return switch (node) {
      case Plan.Scan scan -> ofScan(scan, column, statistics);
      case Plan.Project project ->
          ofValue(
              project.input(),
              project.assignments().get(project.output().indexOf(column)).value(),
              statistics);
      case Plan.Join join -> ofJoin(join, column, statistics);
      case Plan.Aggregate aggregate when aggregate.keys().contains(column) ->
          new KeyOrigin(
              null,
              false,
              false,
              of(aggregate.input(), column, statistics).mayBeNull,
              aggregate.keys().size() == 1 ? 1 : UNBOUNDED);
      case Plan.Expand _ -> UNKNOWN;
      case Plan.Unary unary when unary.input().output().contains(column) ->
          of(unary.input(), column, statistics).changed(false, false);
      default -> UNKNOWN;
    };
  }

  /// Whether statistics show that no value has a notable part of one node's fair share of rows.
  boolean isEven(int nodeCount) {
    return statistics != null
        && statistics.commonValues().stream()
                .mapToDouble(Statistics.CommonValue::fraction)
                .reduce(
                    Math.max(statistics.nullFraction(), 1 / statistics.distinctCount()), Math::max)
            < KeySkew.NOTABLE_SHARE / nodeCount;
  }

  /// Whether there is reason to fear a hot value.
  boolean isSuspect(int nodeCount) {
    return isComputed || statistics != null && !isEven(nodeCount);
  }

  private static KeyOrigin ofScan(Plan.Scan scan, Column column, Statistics statistics) {
    int ordinal = scan.ordinals().get(scan.output().indexOf(column));
    if (ordinal < 0 || !(scan.relation() instanceof TableDefinition table)) {
      return UNKNOWN;
    }
    ColumnStatistics known = statistics.column(table, ordinal);
    double commonest =
        known.commonValues().isEmpty()
            ? 1 / Math.max(1, known.distinctCount())
            : known.commonValues().getFirst().fraction();
    return new KeyOrigin(
        known,
        true,
        false,
        known.nullFraction() > 0,
        Math.max(commonest, known.nullFraction()) * (double) statistics.rowCount(table));
  }

  /// A cast may change the hashes, but hardly how often values repeat.
  private static KeyOrigin ofValue(Plan input, Expr value, Statistics statistics) {
    return switch (value) {
      case Expr.ColumnRef(var source) -> of(input, source, statistics);
      case Expr.Cast cast when cast.input().type().kind().isInteger() ->
          ofValue(input, cast.input(), statistics);
      default -> COMPUTED;
    };
  }

  private static KeyOrigin ofJoin(Plan.Join join, Column column, Statistics statistics) {
    boolean isLeft = join.left().output().contains(column);
    if (!isLeft && !join.right().output().contains(column)) {
      return COMPUTED;
    }
    JoinKind kind = join.kind();
    boolean pairs = kind.outputsLeft() && kind.outputsRight();
    boolean isPadded =
        kind == JoinKind.FULL
            || (isLeft ? kind == JoinKind.RIGHT : kind == JoinKind.LEFT || kind == JoinKind.SINGLE);
    return of(isLeft ? join.left() : join.right(), column, statistics).changed(pairs, isPadded);
  }

  private KeyOrigin changed(boolean repeatsRows, boolean addsNulls) {
    return new KeyOrigin(
        statistics,
        false,
        isComputed,
        mayBeNull || addsNulls,
        repeatsRows ? UNBOUNDED : mostRowsPerKey);
  }
}
