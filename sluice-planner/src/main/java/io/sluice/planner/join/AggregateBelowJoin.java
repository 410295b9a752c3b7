package io.sluice.planner.join;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.Planning;
import io.sluice.planner.estimate.Estimator;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Aggregates one input of a join before joining it, if that input has all the arguments and its
/// rows collapse into far fewer groups than the join would put out.
///
///     Aggregate(a.g; count(b.x); a JOIN b ON k)
///       =>  Aggregate(a.g; sum(n); a JOIN Aggregate(k; n = count(b.x); b) ON k)
///
/// An input that a semi or anti join only searches counts as an aggregate without calls.
public final class AggregateBelowJoin {
  private static final double MIN_COLLAPSE = 8;

  /// Grouping by a join key instead of by the other input's strings pays much sooner.
  private static final double MIN_COLLAPSE_SPARING_TEXT = 2.5;

  private static final double MIN_JOINED_ROWS = 10_000;

  private final Estimator estimator;
  private final AggregateCalls factory;
  private final Ids ids;
  private final LeadingSteps leading;

  private AggregateBelowJoin(Plan root, Planning planning, AggregateCalls factory) {
    this.factory = factory;
    estimator = new Estimator(root, planning.statistics(), planning.hints());
    ids = planning.ids();
    leading = new LeadingSteps(planning.hints());
  }

  public static Plan apply(Plan plan, Planning planning, AggregateCalls factory) {
    AggregateBelowJoin rule = new AggregateBelowJoin(plan, planning, factory);
    return Nodes.rewriteUp(
        plan,
        node ->
            switch (node) {
              case Plan.Aggregate aggregate -> rule.rewrite(aggregate).orElse(node);
              case Plan.Join join when !join.kind().outputsRight() ->
                  Nodes.rejoin(
                      join, join.left(), rule.searched(join.right(), join), join.residual());
              case Plan.Join join when !join.kind().outputsLeft() ->
                  Nodes.rejoin(
                      join, rule.searched(join.left(), join), join.right(), join.residual());
              default -> node;
            });
  }

  private Plan searched(Plan input, Plan.Join join) {
    List<Column> read = input.output().stream().filter(Nodes.reads(join)::contains).toList();
    return read.isEmpty() || !read.stream().allMatch(column -> Equality.isIdentity(column.type()))
        ? input
        : rewrite(new Plan.Aggregate(input, read, List.of(), Plan.Phase.SINGLE)).orElse(input);
  }

  private Optional<Plan> rewrite(Plan.Aggregate aggregate) {
    Plan input = aggregate.input();
    Map<Column, Expr> definitions =
        input instanceof Plan.Project project ? Nodes.definitions(project) : Map.of();
    if (!((input instanceof Plan.Project project ? project.input() : input)
            instanceof Plan.Join join)
        || join.kind() != JoinKind.INNER
            && join.kind() != JoinKind.LEFT
            && join.kind() != JoinKind.RIGHT
        || join.keys().isEmpty()
        || estimator.rows(join) < MIN_JOINED_ROWS
        || Exprs.isVolatile(join.residual())
        || definitions.values().stream().anyMatch(Exprs::isVolatile)) {
      return Optional.empty();
    }
    return groupLeft(aggregate, definitions, join)
        .or(() -> groupLeft(aggregate, definitions, Nodes.swap(join)));
  }

  private Optional<Plan> groupLeft(
      Plan.Aggregate aggregate, Map<Column, Expr> definitions, Plan.Join join) {
    EarlyGrouping split = new EarlyGrouping(aggregate, definitions, join, factory, ids);
    Plan.Aggregate lower = split.lower();
    if (lower == null || !paysOff(aggregate, join, lower)) {
      return Optional.empty();
    }
    Plan.Join joined =
        Nodes.rejoin(join, rewrite(lower).orElse(lower), join.right(), join.residual());
    return Optional.of(split.upper(OrderJoins.buildSmallerSide(joined, estimator, leading)));
  }

  private boolean paysOff(Plan.Aggregate aggregate, Plan.Join join, Plan.Aggregate lower) {
    double joined = estimator.rows(join);
    double rows = estimator.rows(lower.input());
    boolean sparesText =
        aggregate.keys().stream()
            .anyMatch(key -> key.type().lanes() == 0 && !lower.keys().contains(key));
    return rows <= 2 * joined
        && lower.keys().stream()
            .allMatch(
                key ->
                    Equality.isIdentity(key.type())
                        && estimator.column(lower.input(), key).isMeasured())
        && estimator.rows(lower) * (sparesText ? MIN_COLLAPSE_SPARING_TEXT : MIN_COLLAPSE)
            <= Math.min(joined, rows);
  }
}
