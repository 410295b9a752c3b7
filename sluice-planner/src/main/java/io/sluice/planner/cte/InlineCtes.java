package io.sluice.planner.cte;

import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Recursions;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Predicate;

/// Puts a CTE's definition in place of its scans, by PostgreSQL's rules: if it is read once or
/// marked NOT MATERIALIZED, and neither writes nor is volatile. An unread one goes unless it
/// writes.
public final class InlineCtes {
  /// Nested CTEs that each read the last one twice would otherwise double the plan at every level.
  private static final int MAX_COPIED_NODES = 2_000;

  private static final double MIN_GROWTH = 2;
  private static final double MIN_ROWS = 100_000;

  private record Copy(Plan plan, Renaming renaming) {}

  /// One for each reader. The first is the definition itself.
  private final Queue<Copy> copies = new ArrayDeque<>();

  private final Hints hints;
  private final boolean hasCopies;

  private InlineCtes(Plan definition, long readers, Ids ids) {
    hints = ids.hints();
    hasCopies = readers > 1;
    copies.add(new Copy(definition, new Renaming(Map.of(), Map.of())));
    while (copies.size() < readers) {
      Renaming renaming = Renaming.fresh(definition, ids);
      Plan copy = renaming.apply(definition);
      hints.aliases().separate(leaves(copy));
      copies.add(new Copy(copy, renaming));
    }
  }

  public static Plan apply(Plan plan, Ids ids) {
    return Subqueries.rewriteUp(
        plan, node -> node instanceof Plan.With with ? inline(with, _ -> false, ids) : node);
  }

  /// Also inlines a join of tables that gives far more rows than it reads. Keeping those costs more
  /// than finding them again, and each reader's conditions can then reach the tables.
  public static Plan applyByCost(Plan plan, Statistics statistics, Ids ids) {
    Predicate<Plan> multiplies =
        definition -> {
          if (!Plans.preorder(definition).stream().allMatch(InlineCtes::isPlain)) {
            return false;
          }
          Estimator estimator = new Estimator(definition, statistics);
          return estimator.rows(definition)
              >= Math.max(MIN_ROWS, MIN_GROWTH * estimator.scannedRows(definition));
        };
    return Nodes.rewriteUp(
        plan, node -> node instanceof Plan.With with ? inline(with, multiplies, ids) : node);
  }

  private static boolean isPlain(Plan node) {
    return node instanceof Plan.Scan
        || node instanceof Plan.Filter
        || node instanceof Plan.Project
        || node instanceof Plan.Join;
  }

  private static Plan inline(Plan.With with, Predicate<Plan> isCheaperCopied, Ids ids) {
    Plan definition = with.definition();
    if (Plans.writes(definition) || Recursions.readsWork(definition)) {
      return with;
    }
    long readers =
        Subqueries.allNodes(with.body()).stream().filter(node -> reads(node, with)).count();
    if (readers == 0) {
      return with.body();
    }
    boolean mayCopy =
        readers == 1
            || readers * Subqueries.allNodes(definition).size()
                    + Subqueries.allNodes(with.body()).size()
                <= MAX_COPIED_NODES;
    boolean isWanted =
        switch (with.materialization()) {
          case DEFAULT -> readers == 1 || mayCopy && isCheaperCopied.test(definition);
          case NEVER -> mayCopy;
          case ALWAYS -> false;
        };
    if (!isWanted || Subqueries.isVolatile(definition)) {
      return with;
    }
    InlineCtes inliner = new InlineCtes(definition, readers, ids);
    return Subqueries.rewriteUp(
        with.body(), node -> reads(node, with) ? inliner.replace((Plan.CteScan) node) : node);
  }

  private static boolean reads(Plan node, Plan.With with) {
    return node instanceof Plan.CteScan scan && scan.cteId() == with.cteId();
  }

  private Plan replace(Plan.CteScan scan) {
    Copy copy = copies.remove();
    List<Plan.Assignment> assignments = new ArrayList<>();
    for (int i = 0; i < scan.output().size(); i++) {
      assignments.add(
          new Plan.Assignment(
              scan.output().get(i), copy.renaming.apply(scan.sources().get(i)).ref()));
    }
    if (!hints.aliases().isEmpty()) {
      hints.inline(scan, leaves(copy.plan), hasCopies);
    }
    return new Plan.Project(copy.plan, assignments);
  }

  private static List<Plan> leaves(Plan plan) {
    return Subqueries.allNodes(plan).stream().filter(Plan.Leaf.class::isInstance).toList();
  }
}
