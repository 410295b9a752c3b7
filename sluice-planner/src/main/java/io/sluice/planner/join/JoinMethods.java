package io.sluice.planner.join;

import io.sluice.plan.Column;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.tree.Equality;
import java.util.HashSet;
import java.util.Set;

/// Obeys `hashjoin`, `nestloop` and their `no` forms. A join without keys is a nested loop.
final class JoinMethods {
  private JoinMethods() {}

  static boolean wantsLoop(Hint.Method hint) {
    return (hint.method() == Hint.JoinMethod.NESTED_LOOP) != hint.isForbidden();
  }

  /// Whether the join is to leave its equalities in the residual.
  static boolean loops(Plan.Join join, Hints hints) {
    if (hints.isEmpty()
        || hints.tablesOf(join.left()).isEmpty()
        || hints.tablesOf(join.right()).isEmpty()) {
      return false;
    }
    Set<Column> right = new HashSet<>(join.right().output());
    boolean mayLoop = join.keys().isEmpty();
    boolean mayHash =
        !mayLoop
            || Exprs.conjuncts(join.residual()).stream()
                .anyMatch(term -> Equality.across(term, right::contains) != null);
    boolean loops = false;
    for (Hint.Method hint : hints.on(hints.tablesJoinedBy(join), Hint.Method.class)) {
      if (wantsLoop(hint) ? mayLoop : mayHash) {
        hints.use(hint);
        loops = wantsLoop(hint);
        mayLoop &= loops;
        mayHash &= !loops;
      } else {
        hints.refuse(
            hint,
            wantsLoop(hint) ? "this join must be a hash join" : "a hash join needs an equality");
      }
    }
    return loops;
  }
}
