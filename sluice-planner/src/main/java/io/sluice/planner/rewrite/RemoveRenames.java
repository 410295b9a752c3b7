package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.util.HashMap;
import java.util.Map;

/// Uses a column itself wherever a mere copy of it was used, so that it keeps one identity from its
/// scan up, and later passes and the executor's key filters can follow it.
public final class RemoveRenames {
  private RemoveRenames() {}

  public static Plan apply(Plan plan, Hints hints) {
    Map<Column, Column> originals = new HashMap<>();
    for (Plan node : Plans.preorder(plan).reversed()) {
      if (node instanceof Plan.Project project) {
        for (Plan.Assignment assignment : Nodes.computed(project)) {
          if (assignment.value() instanceof Expr.ColumnRef(var source)) {
            originals.put(assignment.column(), originals.getOrDefault(source, source));
          }
        }
      }
    }
    hints.rename(originals);
    return originals.isEmpty() ? plan : new Renaming(originals, Map.of()).apply(plan);
  }
}
