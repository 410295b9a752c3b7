package io.sluice.planner.estimate;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.hint.Alias;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/// Corrects estimates by `rows` hints. One on several tables is for their join; one on a table for
/// its rows after its filter; and one on a subquery for what it gives to a join.
final class HintedRows {
  private final Hints hints;
  private final boolean isIdle;
  private final Set<Plan> filteredLeaves = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Plan> joinInputs = Collections.newSetFromMap(new IdentityHashMap<>());

  HintedRows(Plan root, Hints hints) {
    this.hints = hints;
    isIdle = hints.all(Hint.Rows.class).isEmpty();
    for (Plan node : isIdle ? List.<Plan>of() : Plans.preorder(root)) {
      if (node instanceof Plan.Filter(Plan.Leaf leaf, _)) {
        filteredLeaves.add(leaf);
      } else if (node instanceof Plan.Join) {
        node.inputs().forEach(input -> joinInputs.add(origin(input)));
      }
    }
  }

  double correct(Plan node, double estimate) {
    if (isIdle) {
      return estimate;
    }
    double rows = estimate;
    if (node instanceof Plan.Join join && hints.tablesJoinedBy(join).size() > 1) {
      rows = hints.rows(hints.tablesJoinedBy(join), rows);
    }
    Plan leaf = node instanceof Plan.Filter filter ? filter.input() : node;
    if (leaf instanceof Plan.Leaf && !filteredLeaves.contains(node)) {
      Set<Alias> own = hints.aliases().ofLeaf(leaf);
      rows = own.size() == 1 ? hints.rows(own, rows) : rows;
    }
    return joinInputs.contains(node) && hints.isOneSubquery(node)
        ? hints.rows(hints.tablesOf(node), rows)
        : rows;
  }

  /// The highest node that has a say in the number of rows.
  private static Plan origin(Plan node) {
    return switch (node) {
      case Plan.Project _, Plan.Stream _, Plan.Share _ -> origin(node.inputs().getFirst());
      case Plan.With with -> origin(with.body());
      default -> node;
    };
  }
}
