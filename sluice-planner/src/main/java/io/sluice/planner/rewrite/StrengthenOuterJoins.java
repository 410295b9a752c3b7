package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.scalar.Strictness;
import io.sluice.planner.tree.Nodes;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;

/// Stops an outer join from padding rows with NULLs that a condition above it would drop.
///
///     Filter(b.x > 0, a LEFT JOIN b)  =>  Filter(b.x > 0, a JOIN b)
public final class StrengthenOuterJoins {
  private StrengthenOuterJoins() {}

  public static Plan apply(Plan plan) {
    return visit(plan, Set.of());
  }

  /// A row of the node with a NULL in any rejected column has no effect on the result.
  private static Plan visit(Plan node, Set<Column> rejected) {
    if (node instanceof Plan.Join join) {
      return visitJoin(join, rejected);
    }
    Set<Column> below = new HashSet<>(rejected);
    switch (node) {
      case Plan.Filter filter -> below.addAll(Strictness.rejected(filter.predicate()));
      case Plan.Project project -> {
        for (Plan.Assignment assignment : Nodes.computed(project)) {
          if (rejected.contains(assignment.column())) {
            below.addAll(Strictness.propagated(assignment.value()));
          }
        }
      }
      case Plan.Aggregate aggregate -> below.retainAll(aggregate.keys());
      case Plan.Window window -> below.retainAll(window.partition());
      case Plan.Expand _ -> {}
      case Plan.Sort sort when sort.limit() == Plan.UNLIMITED -> {}
      // The definition's columns are never among those of the body.
      case Plan.With _ -> {}
      default -> below.clear();
    }
    return Plans.mapInputs(node, input -> visit(input, below));
  }

  private static Plan visitJoin(Plan.Join join, Set<Column> rejected) {
    JoinKind kind = join.kind();
    if (kind == JoinKind.LEFT || kind == JoinKind.FULL) {
      boolean padsLeft =
          kind == JoinKind.FULL && Collections.disjoint(rejected, join.left().output());
      boolean padsRight = Collections.disjoint(rejected, join.right().output());
      if (padsLeft && !padsRight) {
        return visitJoin(Nodes.swap(join), rejected);
      }
      kind = padsLeft ? JoinKind.FULL : padsRight ? JoinKind.LEFT : JoinKind.INNER;
    }
    Set<Column> unmatchable = Strictness.rejected(join.residual());
    Set<Column> both = new HashSet<>(rejected);
    both.addAll(unmatchable);
    Set<Column> right =
        switch (kind) {
          case INNER -> both;
          case FULL, SINGLE -> Set.of();
          default -> unmatchable;
        };
    return new Plan.Join(
        kind,
        visit(join.left(), kind.dropsUnmatchedLeft() ? both : rejected),
        visit(join.right(), right),
        join.keys(),
        join.residual(),
        join.mark());
  }
}
