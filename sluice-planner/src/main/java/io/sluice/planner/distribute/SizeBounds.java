package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.estimate.Estimator;
import java.util.Set;

/// What statistics prove of an operator's size, as against what they suggest.
record SizeBounds(Cluster cluster) {
  /// A key with this many different values for each row is taken to be unique.
  private static final double NEARLY_UNIQUE = 0.9;

  JoinTerms.Size of(Plan node) {
    double rowBytes = Math.max(1, cluster.estimator().rowBytes(node));
    return new JoinTerms.Size(
        cluster.estimator().rows(node) * rowBytes,
        leastRows(node) * rowBytes,
        mostRows(node) * rowBytes,
        rowBytes,
        isGuess(node));
  }

  private double mostRows(Plan node) {
    double rows =
        switch (node) {
          case Plan.Scan scan when scan.relation() instanceof TableDefinition table ->
              cluster.planning().statistics().rowCount(table);
          case Plan.Series series -> series.rowCount();
          case Plan.Values values -> values.rows().size();
          case Plan.Aggregate aggregate when aggregate.keys().isEmpty() -> 1;
          case Plan.Limit limit -> Math.min(mostRows(limit.input()), (double) limit.count());
          case Plan.UnionAll union -> union.inputs().stream().mapToDouble(this::mostRows).sum();
          case Plan.Join join -> mostRows(join);
          case Plan.With with -> mostRows(with.body());
          case Plan.Leaf _, Plan.Expand _, Plan.Recursive _ -> Estimator.MAX_ROWS;
          case Plan.Unary unary -> mostRows(unary.input());
        };
    return Math.min(rows, Estimator.MAX_ROWS);
  }

  private double mostRows(Plan.Join join) {
    double left = mostRows(join.left());
    double right = mostRows(join.right());
    if (!join.kind().outputsLeft() || !join.kind().outputsRight()) {
      return join.kind().outputsLeft() ? left : right;
    }
    double pairs = left * right;
    for (Plan.JoinKey key : join.keys()) {
      pairs = Math.min(pairs, isUnique(join.right(), key.right()) ? left : pairs);
      pairs = Math.min(pairs, isUnique(join.left(), key.left()) ? right : pairs);
    }
    return join.kind() == JoinKind.INNER ? pairs : pairs + left + right;
  }

  private boolean isUnique(Plan node, Column column) {
    KeyOrigin origin = KeyOrigin.of(node, column, cluster.planning().statistics());
    return origin.mostRowsPerKey() * NEARLY_UNIQUE <= 1;
  }

  private double leastRows(Plan node) {
    return switch (node) {
      case Plan.Scan scan when scan.relation() instanceof TableDefinition -> mostRows(scan);
      case Plan.Project project -> leastRows(project.input());
      case Plan.UnionAll union -> union.inputs().stream().mapToDouble(this::leastRows).sum();
      default -> 0;
    };
  }

  private boolean isGuess(Plan node) {
    Hints hints = cluster.planning().hints();
    Set<Alias> tables = hints.tablesOf(node);
    return hints.all(Hint.Rows.class).stream().anyMatch(hint -> tables.containsAll(hint.tables()))
        || Plans.preorder(node).stream()
            .anyMatch(
                each ->
                    each instanceof Plan.Expand
                        || each instanceof Plan.Recursive
                        || each instanceof Plan.Filter filter && !isPlain(filter.predicate()));
  }

  /// Whether the condition only compares columns and constants.
  private static boolean isPlain(Expr condition) {
    return switch (condition) {
      case Expr.ColumnRef _, Expr.Literal _ -> true;
      case Expr.Cast cast -> isPlain(cast.input());
      case Expr.Compare compare -> isPlain(compare.left()) && isPlain(compare.right());
      case Expr.And(var terms) -> terms.stream().allMatch(SizeBounds::isPlain);
      case Expr.Or(var terms) -> terms.stream().allMatch(SizeBounds::isPlain);
      case Expr.Not(var input) -> isPlain(input);
      case Expr.IsNull(var input) -> isPlain(input);
      case Expr.InList(var value, _) -> isPlain(value);
      default -> false;
    };
  }
}
