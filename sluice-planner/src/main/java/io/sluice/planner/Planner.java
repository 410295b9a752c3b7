package io.sluice.planner;

import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Statistics;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.hint.Hint;
import io.sluice.plan.hint.Hints;
import io.sluice.planner.cte.HoistCtes;
import io.sluice.planner.cte.InlineCtes;
import io.sluice.planner.cte.ShareSubplans;
import io.sluice.planner.join.AggregateBelowJoin;
import io.sluice.planner.join.ExtractJoinKeys;
import io.sluice.planner.join.OrderJoins;
import io.sluice.planner.rewrite.DelayResults;
import io.sluice.planner.rewrite.DeriveGroupKeys;
import io.sluice.planner.rewrite.DropUnobservedSorts;
import io.sluice.planner.rewrite.FenceSubqueries;
import io.sluice.planner.rewrite.FormAntiJoins;
import io.sluice.planner.rewrite.FormTopN;
import io.sluice.planner.rewrite.LiftProjections;
import io.sluice.planner.rewrite.LowerGroupingSets;
import io.sluice.planner.rewrite.MergeProjections;
import io.sluice.planner.rewrite.PruneColumns;
import io.sluice.planner.rewrite.PushPredicates;
import io.sluice.planner.rewrite.RelaxSingleJoins;
import io.sluice.planner.rewrite.RemoveRenames;
import io.sluice.planner.rewrite.SinkScalarSubqueries;
import io.sluice.planner.rewrite.SplitDistinctAggregates;
import io.sluice.planner.rewrite.StrengthenOuterJoins;
import io.sluice.planner.scalar.Simplifier;
import io.sluice.planner.subquery.Decorrelator;
import io.sluice.planner.subquery.FilterOuterRows;
import io.sluice.planner.tree.AggregateCalls;
import java.util.List;
import java.util.function.BiFunction;

/// Turns the binder's plan into the executor's: no subqueries or distinct aggregates, joins ordered
/// and keyed with the build side on the right, and no column that nothing reads.
public final class Planner {
  /// What the passes over one statement share.
  private record Tools(
      Planning planning,
      Statistics statistics,
      Simplifier simplifier,
      AggregateCalls calls,
      Ids ids) {}

  private record Pass(String name, boolean isOptional, BiFunction<Plan, Tools, Plan> rewrite) {}

  private static final List<Pass> PASSES =
      List.of(
          optional("simplify", (plan, tools) -> tools.simplifier.simplifyAll(plan)),
          optional("inline_ctes", (plan, tools) -> InlineCtes.apply(plan, tools.ids)),
          required(
              "lower_grouping_sets",
              (plan, tools) -> LowerGroupingSets.apply(plan, tools.calls, tools.ids)),
          optional("push_predicates", (plan, _) -> FilterOuterRows.apply(plan)),
          required(
              "decorrelate",
              (plan, tools) ->
                  new Decorrelator(tools.simplifier, tools.calls, tools.ids).apply(plan)),
          optional(
              "inline_ctes",
              (plan, tools) -> InlineCtes.applyByCost(plan, tools.statistics, tools.ids)),
          optional("hoist_ctes", (plan, _) -> HoistCtes.apply(plan)),
          optional(
              "remove_renames", (plan, tools) -> RemoveRenames.apply(plan, tools.planning.hints())),
          optional("relax_single_joins", (plan, _) -> RelaxSingleJoins.apply(plan)),
          optional("strengthen_outer_joins", (plan, _) -> StrengthenOuterJoins.apply(plan)),
          optional(
              "push_predicates", (plan, tools) -> PushPredicates.apply(plan, tools.simplifier)),
          optional("form_anti_joins", (plan, tools) -> FormAntiJoins.apply(plan, tools.ids)),
          optional("form_top_n", (plan, _) -> FormTopN.apply(plan)),
          optional("drop_unobserved_sorts", (plan, _) -> DropUnobservedSorts.apply(plan)),
          required(
              "prune_columns", (plan, tools) -> PruneColumns.apply(plan, tools.planning.hints())),
          optional("derive_group_keys", (plan, _) -> DeriveGroupKeys.apply(plan)),
          optional("sink_scalar_subqueries", (plan, _) -> SinkScalarSubqueries.apply(plan)),
          optional(
              "share_subplans",
              (plan, tools) -> ShareSubplans.apply(plan, tools.statistics, tools.ids)),
          required(
              "split_distinct",
              (plan, tools) -> SplitDistinctAggregates.apply(plan, tools.calls, tools.ids)),
          optional("hoist_ctes", (plan, _) -> HoistCtes.apply(plan)),
          optional("lift_projections", (plan, _) -> LiftProjections.apply(plan)),
          required(
              "fence_subqueries",
              (plan, tools) -> FenceSubqueries.apply(plan, tools.planning.hints())),
          optional("order_joins", (plan, tools) -> OrderJoins.apply(plan, tools.planning)),
          required(
              "extract_join_keys", (plan, tools) -> ExtractJoinKeys.apply(plan, tools.planning)),
          optional("merge_projections", (plan, _) -> MergeProjections.apply(plan)),
          required(
              "prune_columns", (plan, tools) -> PruneColumns.apply(plan, tools.planning.hints())),
          optional(
              "aggregate_early",
              (plan, tools) -> AggregateBelowJoin.apply(plan, tools.planning, tools.calls)),
          optional("delay_results", (plan, tools) -> new DelayResults(tools.calls).apply(plan)),
          optional("merge_projections", (plan, _) -> MergeProjections.apply(plan)),
          required(
              "prune_columns", (plan, tools) -> PruneColumns.apply(plan, tools.planning.hints())));

  private Planner() {}

  /// The rewrites that change no answer and may be turned off, in the order in which they run.
  public static List<String> optionalRewrites() {
    return PASSES.stream().filter(Pass::isOptional).map(Pass::name).distinct().toList();
  }

  /// @param checkCancelled runs between passes, and throws to end the planning
  public static Plan optimize(Plan bound, Planning planning, Runnable checkCancelled) {
    FunctionCatalog functions = planning.functions();
    Ids ids = planning.ids();
    Tools tools =
        new Tools(
            planning,
            planning.statistics(),
            new Simplifier(functions),
            new AggregateCalls(functions, ids),
            ids);
    Plan plan = bound;
    for (Pass pass : PASSES) {
      if (!pass.isOptional() || !planning.tuning().disabledRewrites().contains(pass.name())) {
        checkCancelled.run();
        plan = pass.rewrite().apply(plan, tools);
        assert PlanValidator.isValid(plan, pass.name());
      }
    }
    assert PlanValidator.isExecutable(plan);
    planning.hints().settle(plan);
    if (planning.tuning().nodeCount() == 1) {
      refuseStreams(planning.hints());
    }
    return plan;
  }

  private static void refuseStreams(Hints hints) {
    for (Hint hint : hints.all(Hint.class)) {
      if (hint instanceof Hint.Move || hint instanceof Hint.Skew) {
        hints.refuse(hint, "a single node has no streams");
      }
    }
  }

  private static Pass required(String name, BiFunction<Plan, Tools, Plan> rewrite) {
    return new Pass(name, false, rewrite);
  }

  private static Pass optional(String name, BiFunction<Plan, Tools, Plan> rewrite) {
    return new Pass(name, true, rewrite);
  }
}
