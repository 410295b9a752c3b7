package io.sluice.planner.estimate;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.ArrayList;
import java.util.List;

/// The rows and columns of one join, whether its equalities are keys yet or still in the residual.
final class JoinEstimate {
  private final Plan.Join join;
  private final Estimator estimator;
  private final List<Column> leftKeys = new ArrayList<>();
  private final List<Column> rightKeys = new ArrayList<>();
  private final double residual;
  private final KeyMatch match;

  JoinEstimate(Plan.Join join, Estimator estimator) {
    this.join = join;
    this.estimator = estimator;
    for (Plan.JoinKey key : join.keys()) {
      leftKeys.add(key.left());
      rightKeys.add(key.right());
    }
    List<Expr> others = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(join.residual())) {
      if (term instanceof Expr.Compare(var operator, Expr.ColumnRef(var a), Expr.ColumnRef(var b))
          && (operator == Comparison.EQUAL || operator == Comparison.NOT_DISTINCT)
          && isLeft(a) != isLeft(b)) {
        leftKeys.add(isLeft(a) ? a : b);
        rightKeys.add(isLeft(a) ? b : a);
      } else {
        others.add(term);
      }
    }
    residual = new Selectivity(this::before).ofAll(others);
    match =
        new KeyMatch(
            leftKeys.stream().map(this::before).toList(),
            rightKeys.stream().map(this::before).toList(),
            Math.max(estimator.rows(join.left()), estimator.rows(join.right())));
  }

  double rows() {
    double left = estimator.rows(join.left());
    double right = estimator.rows(join.right());
    double pairs = left * right * match.selectivity() * residual;
    return switch (join.kind()) {
      case INNER -> pairs;
      case LEFT -> Math.max(left, pairs);
      case RIGHT -> Math.max(right, pairs);
      case FULL -> Math.max(left, pairs) + right * (1 - matchedRight());
      case SEMI -> left * matchedLeft();
      case RIGHT_SEMI -> right * matchedRight();
      case ANTI, NULL_AWARE_ANTI -> left * KeyMatch.unmatched(matchedLeft());
      case RIGHT_ANTI -> right * KeyMatch.unmatched(matchedRight());
      case SINGLE, MARK, NULL_AWARE_MARK -> left;
    };
  }

  ColumnEstimate column(Column column) {
    if (column.equals(join.mark())) {
      return ColumnEstimate.counted(2, estimator.origin(join));
    }
    boolean isLeft = isLeft(column);
    double rows = estimator.rows(isLeft ? join.left() : join.right());
    ColumnEstimate estimate = before(column);
    if (join.kind() != JoinKind.INNER
        && join.kind() != JoinKind.SEMI
        && join.kind() != JoinKind.RIGHT_SEMI) {
      return estimate.thinned(rows, estimator.rows(join));
    }
    int key = (isLeft ? leftKeys : rightKeys).indexOf(column);
    if (key < 0) {
      return estimate.thinned(rows, rows * (isLeft ? matchedLeft() : matchedRight()));
    }
    return estimate.meeting((isLeft ? match.right() : match.left()).get(key));
  }

  private double matchedLeft() {
    return match.matchedFraction(estimator.rows(join.right()), residual);
  }

  private double matchedRight() {
    return match.mirrored().matchedFraction(estimator.rows(join.left()), residual);
  }

  private ColumnEstimate before(Column column) {
    return estimator.column(isLeft(column) ? join.left() : join.right(), column);
  }

  private boolean isLeft(Column column) {
    return estimator.outputs(join.left(), column);
  }
}
