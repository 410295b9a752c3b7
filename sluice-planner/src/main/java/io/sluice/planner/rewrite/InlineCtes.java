package io.sluice.planner.rewrite;

import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.Recursions;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Puts a CTE's definition in place of its scans, by PostgreSQL's rules: if it is read once or
/// marked NOT MATERIALIZED, and neither writes nor is volatile. An unread one goes unless it
/// writes.
public final class InlineCtes {
  /// Nested CTEs that each read the last one twice would otherwise double the plan at every level.
  private static final int MAX_COPIED_NODES = 2_000;

  private final Plan definition;
  private final Ids ids;
  private boolean isPlaced;

  private InlineCtes(Plan definition, Ids ids) {
    this.definition = definition;
    this.ids = ids;
  }

  public static Plan apply(Plan plan, Ids ids) {
    return Subqueries.rewriteUp(
        plan, node -> node instanceof Plan.With with ? inline(with, ids) : node);
  }

  private static Plan inline(Plan.With with, Ids ids) {
    Plan definition = with.definition();
    if (Plans.writes(definition) || Recursions.readsWork(definition)) {
      return with;
    }
    long readers =
        Subqueries.allNodes(with.body()).stream().filter(node -> reads(node, with)).count();
    if (readers == 0) {
      return with.body();
    }
    boolean isWanted =
        switch (with.materialization()) {
          case DEFAULT -> readers == 1;
          case NEVER -> (readers - 1) * Subqueries.allNodes(definition).size() <= MAX_COPIED_NODES;
          case ALWAYS -> false;
        };
    if (!isWanted || Subqueries.isVolatile(definition)) {
      return with;
    }
    InlineCtes inliner = new InlineCtes(definition, ids);
    return Subqueries.rewriteUp(
        with.body(), node -> reads(node, with) ? inliner.replace((Plan.CteScan) node) : node);
  }

  private static boolean reads(Plan node, Plan.With with) {
    return node instanceof Plan.CteScan scan && scan.cteId() == with.cteId();
  }

  private Plan replace(Plan.CteScan scan) {
    Renaming renaming =
        isPlaced ? Renaming.fresh(definition, ids) : new Renaming(Map.of(), Map.of());
    List<Plan.Assignment> assignments = new ArrayList<>();
    for (int i = 0; i < scan.output().size(); i++) {
      assignments.add(
          new Plan.Assignment(scan.output().get(i), renaming.apply(scan.sources().get(i)).ref()));
    }
    Plan copy = isPlaced ? renaming.apply(definition) : definition;
    isPlaced = true;
    return new Plan.Project(copy, assignments);
  }
}
