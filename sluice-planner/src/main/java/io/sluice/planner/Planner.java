package io.sluice.planner;

import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.planner.join.AggregateBelowJoin;
import io.sluice.planner.join.ExtractJoinKeys;
import io.sluice.planner.join.OrderJoins;
import io.sluice.planner.rewrite.DropUnobservedSorts;
import io.sluice.planner.rewrite.FormAntiJoins;
import io.sluice.planner.rewrite.FormTopN;
import io.sluice.planner.rewrite.InlineCtes;
import io.sluice.planner.rewrite.LiftProjections;
import io.sluice.planner.rewrite.MergeProjections;
import io.sluice.planner.rewrite.PruneColumns;
import io.sluice.planner.rewrite.PushPredicates;
import io.sluice.planner.rewrite.RelaxSingleJoins;
import io.sluice.planner.rewrite.RemoveRenames;
import io.sluice.planner.rewrite.ShareRepeatedAggregates;
import io.sluice.planner.rewrite.SplitDistinctAggregates;
import io.sluice.planner.rewrite.StrengthenOuterJoins;
import io.sluice.planner.scalar.Simplifier;
import io.sluice.planner.subquery.Decorrelator;
import io.sluice.planner.tree.AggregateCalls;
import java.util.List;
import java.util.function.UnaryOperator;

/// Turns the binder's plan into the executor's: no subqueries or distinct aggregates, joins ordered
/// and keyed with the build side on the right, and no column that nothing reads.
public final class Planner {
  private record Pass(String name, UnaryOperator<Plan> rewrite) {}

  private Planner() {}

  public static Plan optimize(
      Plan bound, Statistics statistics, FunctionCatalog functions, Ids ids) {
    Plan plan = bound;
    for (Pass pass : passes(statistics, functions, ids)) {
      plan = pass.rewrite().apply(plan);
      assert PlanValidator.isValid(plan, pass.name());
    }
    assert PlanValidator.isExecutable(plan);
    return plan;
  }

  private static List<Pass> passes(Statistics statistics, FunctionCatalog functions, Ids ids) {
    Simplifier simplifier = new Simplifier(functions);
    AggregateCalls calls = new AggregateCalls(functions, ids);
    return List.of(
        new Pass("simplify", simplifier::simplifyAll),
        new Pass("inline CTEs", plan -> InlineCtes.apply(plan, ids)),
        new Pass("decorrelate", plan -> new Decorrelator(simplifier, calls, ids).apply(plan)),
        new Pass("remove renames", RemoveRenames::apply),
        new Pass("relax single joins", RelaxSingleJoins::apply),
        new Pass("strengthen outer joins", StrengthenOuterJoins::apply),
        new Pass("push predicates", plan -> PushPredicates.apply(plan, simplifier)),
        new Pass("form anti joins", plan -> FormAntiJoins.apply(plan, ids)),
        new Pass("form top-N", FormTopN::apply),
        new Pass("drop unobserved sorts", DropUnobservedSorts::apply),
        new Pass("prune columns", PruneColumns::apply),
        new Pass("share aggregates", plan -> ShareRepeatedAggregates.apply(plan, ids)),
        new Pass("split distinct", plan -> SplitDistinctAggregates.apply(plan, calls, ids)),
        new Pass("lift projections", LiftProjections::apply),
        new Pass("order joins", plan -> OrderJoins.apply(plan, statistics)),
        new Pass("extract join keys", plan -> ExtractJoinKeys.apply(plan, ids)),
        new Pass("aggregate early", plan -> AggregateBelowJoin.apply(plan, statistics, calls, ids)),
        new Pass("merge projections", MergeProjections::apply),
        new Pass("prune columns again", PruneColumns::apply));
  }
}
