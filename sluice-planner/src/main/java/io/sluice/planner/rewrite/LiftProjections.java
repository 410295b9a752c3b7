package io.sluice.planner.rewrite;

import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Nodes;
import java.util.Collections;

/// Moves a projection from between two joins to above them, so that they are ordered together.
///
///     Project(a JOIN b) JOIN c  =>  Project((a JOIN b) JOIN c)
///
/// It stays if the upper join reads its results or may pad them with NULLs, or if it is volatile.
public final class LiftProjections {
  private LiftProjections() {}

  public static Plan apply(Plan plan) {
    return Nodes.rewriteUp(plan, node -> node instanceof Plan.Join join ? lift(join) : node);
  }

  private static Plan lift(Plan.Join join) {
    if (join.kind() == JoinKind.FULL || join.kind().keepsLeftOrder()) {
      return join;
    }
    if (join.left() instanceof Plan.Project project && canRise(project, join)) {
      return Nodes.extend(
          lift(Nodes.rejoin(join, project.input(), join.right(), join.residual())),
          Nodes.computed(project));
    }
    if (join.kind() == JoinKind.INNER
        && join.right() instanceof Plan.Project project
        && canRise(project, join)) {
      return Nodes.extend(
          lift(Nodes.rejoin(join, join.left(), project.input(), join.residual())),
          Nodes.computed(project));
    }
    return join;
  }

  private static boolean canRise(Plan.Project project, Plan.Join join) {
    return hidesJoin(project)
        && Collections.disjoint(Nodes.reads(join), Nodes.defined(project))
        && Nodes.exprs(project).stream().noneMatch(Exprs::isVolatile);
  }

  private static boolean hidesJoin(Plan node) {
    return node instanceof Plan.Project project
        ? hidesJoin(project.input())
        : node instanceof Plan.Join join && !join.kind().keepsLeftOrder();
  }
}
