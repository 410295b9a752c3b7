package io.sluice.planner.subquery;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.planner.scalar.BooleanLogic;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/// Splits the search for rows on which a test is NULL, so that most of it is spared.
final class RowTests {
  private RowTests() {}

  /// Conditions of which one holds exactly where the test is NULL.
  ///
  /// Equalities between the two sides, as in `(a, b) NOT IN (...)`, can only be NULL where one side
  /// has a NULL. The first condition reads just the inner rows that have one. The second has a join
  /// key that only the outer rows with one can match.
  static List<Expr> unknownCases(Expr test, Set<Column> innerColumns) {
    Expr isUnknown = new Expr.IsNull(test);
    List<Expr> innerNulls = new ArrayList<>();
    List<Expr> outerNulls = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(test)) {
      if (term instanceof Expr.Compare(var operator, var left, var right)
          && operator == Comparison.EQUAL) {
        for (Expr side : List.of(left, right)) {
          Set<Column> read = Exprs.columns(side);
          if (!innerColumns.containsAll(read) && !Collections.disjoint(read, innerColumns)) {
            return List.of(isUnknown);
          }
          (innerColumns.containsAll(read) ? innerNulls : outerNulls).add(new Expr.IsNull(side));
        }
      } else {
        return List.of(isUnknown);
      }
    }
    Expr innerHasNull = BooleanLogic.or(innerNulls);
    Expr innerIsWhole = BooleanLogic.not(innerHasNull);
    Expr outerHasNull =
        new Expr.Compare(Comparison.EQUAL, innerIsWhole, BooleanLogic.or(outerNulls));
    return List.of(
        new Expr.And(List.of(innerHasNull, isUnknown)),
        new Expr.And(List.of(innerIsWhole, outerHasNull, isUnknown)));
  }
}
