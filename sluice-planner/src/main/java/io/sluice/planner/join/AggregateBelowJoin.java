package io.sluice.planner.join;

import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.Statistics;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Aggregates one input of a join before joining it, if that input has all the arguments and its
/// rows collapse into far fewer groups than the join would put out.
///
///     Aggregate(a.g; count(b.x); a JOIN b ON k)
///       =>  Aggregate(a.g; sum(n); a JOIN Aggregate(k; n = count(b.x); b) ON k)
public final class AggregateBelowJoin {
  private static final double MIN_COLLAPSE = 8;
  private static final double MIN_JOINED_ROWS = 10_000;

  private final Estimator estimator;
  private final AggregateCalls factory;
  private final Ids ids;

  private AggregateBelowJoin(Estimator estimator, AggregateCalls factory, Ids ids) {
    this.estimator = estimator;
    this.factory = factory;
    this.ids = ids;
  }

  public static Plan apply(Plan plan, Statistics statistics, AggregateCalls factory, Ids ids) {
    AggregateBelowJoin rule = new AggregateBelowJoin(new Estimator(plan, statistics), factory, ids);
    return Nodes.rewriteUp(
        plan, node -> node instanceof Plan.Aggregate aggregate ? rule.rewrite(aggregate) : node);
  }

  private Plan rewrite(Plan.Aggregate aggregate) {
    if (!(aggregate.input() instanceof Plan.Join join)
        || join.kind() != JoinKind.INNER
            && join.kind() != JoinKind.LEFT
            && join.kind() != JoinKind.RIGHT
        || join.keys().isEmpty()
        || Exprs.isVolatile(join.residual())) {
      return aggregate;
    }
    return groupLeft(aggregate, join)
        .or(() -> groupLeft(aggregate, Nodes.swap(join)))
        .orElse(aggregate);
  }

  private Optional<Plan> groupLeft(Plan.Aggregate aggregate, Plan.Join join) {
    Set<Column> available = new HashSet<>(join.left().output());
    List<AggregateCalls.Steps> steps = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      if (available.containsAll(AggregateCalls.reads(call))) {
        factory.inTwoSteps(call).ifPresent(steps::add);
      }
    }
    Set<Column> keys = Nodes.reads(join);
    keys.addAll(aggregate.keys());
    keys.retainAll(available);
    if (steps.size() < aggregate.calls().size() || !paysOff(join, List.copyOf(keys))) {
      return Optional.empty();
    }
    Plan grouped =
        new Plan.Aggregate(
            join.left(),
            List.copyOf(keys),
            Nodes.map(steps, AggregateCalls.Steps::first),
            Plan.Phase.SINGLE);
    Plan joined =
        OrderJoins.buildSmallerSide(
            Nodes.rejoin(join, grouped, join.right(), join.residual()), estimator);
    List<AggregateCall> totals = new ArrayList<>();
    List<Plan.Assignment> paddedCounts = new ArrayList<>();
    for (AggregateCalls.Steps step : steps) {
      boolean countsPadding =
          join.kind() == JoinKind.RIGHT && AggregateCalls.reads(step.first()).isEmpty();
      totals.add(countsPadding ? countingPadding(step, paddedCounts) : step.second());
    }
    return Optional.of(
        Nodes.extend(
            new Plan.Aggregate(
                Nodes.extend(joined, paddedCounts), aggregate.keys(), totals, Plan.Phase.SINGLE),
            Nodes.map(steps, AggregateCalls.Steps::result)));
  }

  /// `count(*)` counts a padded row once, though it has no group.
  private AggregateCall countingPadding(AggregateCalls.Steps step, List<Plan.Assignment> added) {
    Column part = step.first().output();
    Column counted = ids.newColumn(part.name(), part.type());
    Expr one = new Expr.Literal(SqlType.BIGINT, 1L);
    added.add(new Plan.Assignment(counted, new Expr.Coalesce(List.of(part.ref(), one))));
    return new Renaming(Map.of(part, counted), Map.of()).apply(step.second());
  }

  private boolean paysOff(Plan.Join join, List<Column> keys) {
    double joined = estimator.rows(join);
    return joined >= MIN_JOINED_ROWS
        && estimator.rows(join.left()) <= 2 * joined
        && keys.stream().allMatch(key -> estimator.column(join.left(), key).isMeasured())
        && estimator.groups(join.left(), keys) * MIN_COLLAPSE
            <= Math.min(joined, estimator.rows(join.left()));
  }
}
