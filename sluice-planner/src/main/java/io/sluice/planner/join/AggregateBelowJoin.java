package io.sluice.planner.join;

import io.sluice.data.type.Numerics;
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
import io.sluice.planner.scalar.UnwrapCasts;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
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
///
/// A computed argument moves along only if it cannot fail on the rows that the join drops.
public final class AggregateBelowJoin {
  private static final double MIN_COLLAPSE = 8;

  /// Grouping by a join key instead of by the other input's strings pays much sooner.
  private static final double MIN_COLLAPSE_SPARING_TEXT = 2.5;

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
    Plan input = aggregate.input();
    List<Plan.Assignment> computed =
        input instanceof Plan.Project project ? Nodes.computed(project) : List.of();
    if (!((input instanceof Plan.Project project ? project.input() : input)
            instanceof Plan.Join join)
        || join.kind() != JoinKind.INNER
            && join.kind() != JoinKind.LEFT
            && join.kind() != JoinKind.RIGHT
        || join.keys().isEmpty()
        || Exprs.isVolatile(join.residual())
        || computed.stream().anyMatch(each -> Exprs.isVolatile(each.value()))) {
      return aggregate;
    }
    return groupLeft(aggregate, computed, join)
        .or(() -> groupLeft(aggregate, computed, Nodes.swap(join)))
        .orElse(aggregate);
  }

  private Optional<Plan> groupLeft(
      Plan.Aggregate aggregate, List<Plan.Assignment> computed, Plan.Join join) {
    Set<Column> arguments = new HashSet<>();
    aggregate.calls().forEach(call -> arguments.addAll(AggregateCalls.reads(call)));
    Set<Column> available = new HashSet<>(join.left().output());
    List<Plan.Assignment> below = new ArrayList<>();
    List<Plan.Assignment> above = new ArrayList<>();
    Set<Column> keys = Nodes.reads(join);
    for (Plan.Assignment assignment : computed) {
      Expr value = assignment.value();
      if (arguments.contains(assignment.column())
          && join.kind() != JoinKind.RIGHT
          && available.containsAll(Exprs.columns(value))
          && isSafe(value)) {
        below.add(assignment);
      } else if (aggregate.keys().contains(assignment.column())) {
        above.add(assignment);
        keys.addAll(Exprs.columns(value));
      }
    }
    below.forEach(assignment -> available.add(assignment.column()));
    keys.addAll(aggregate.keys());
    keys.retainAll(available);
    Plan rows = Nodes.extend(join.left(), below);
    if (!available.containsAll(arguments) || !paysOff(aggregate, join, rows, List.copyOf(keys))) {
      return Optional.empty();
    }
    return factory
        .inParts(aggregate.calls())
        .map(
            parts -> {
              Plan grouped =
                  rewrite(
                      new Plan.Aggregate(
                          rows, List.copyOf(keys), parts.calls(), Plan.Phase.SINGLE));
              Plan joined =
                  OrderJoins.buildSmallerSide(
                      Nodes.rejoin(join, grouped, join.right(), join.residual()), estimator);
              AggregateCalls.Parts padded =
                  join.kind() == JoinKind.RIGHT ? countingPadding(parts, above) : parts;
              return factory.regroup(
                  Nodes.extend(joined, above), aggregate.keys(), List.of(), padded);
            });
  }

  /// `count(*)` counts a padded row once, though it has no group.
  private AggregateCalls.Parts countingPadding(
      AggregateCalls.Parts parts, List<Plan.Assignment> added) {
    Map<Column, Column> padded = new HashMap<>();
    for (AggregateCall call : parts.calls()) {
      if (AggregateCalls.reads(call).isEmpty()) {
        Column counted = Nodes.copy(call.output(), ids);
        Expr one = new Expr.Literal(SqlType.BIGINT, 1L);
        added.add(
            new Plan.Assignment(counted, new Expr.Coalesce(List.of(call.output().ref(), one))));
        padded.put(call.output(), counted);
      }
    }
    return parts.renamed(new Renaming(padded, Map.of()));
  }

  private boolean paysOff(Plan.Aggregate aggregate, Plan.Join join, Plan rows, List<Column> keys) {
    double joined = estimator.rows(join);
    boolean sparesText =
        aggregate.keys().stream().anyMatch(key -> key.type().lanes() == 0 && !keys.contains(key));
    return joined >= MIN_JOINED_ROWS
        && estimator.rows(rows) <= 2 * joined
        && keys.stream()
            .allMatch(
                key -> Equality.isIdentity(key.type()) && estimator.column(rows, key).isMeasured())
        && estimator.groups(rows, keys) * (sparesText ? MIN_COLLAPSE_SPARING_TEXT : MIN_COLLAPSE)
            <= Math.min(joined, estimator.rows(rows));
  }

  private static boolean isSafe(Expr value) {
    return !Exprs.anyMatch(
        value,
        part ->
            part instanceof Expr.Cast cast && !UnwrapCasts.alwaysFits(cast)
                || part instanceof Expr.Call call && !isDecimalArithmetic(call));
  }

  private static boolean isDecimalArithmetic(Expr.Call call) {
    return switch (call.function().name()) {
      case "+", "-", "*" ->
          call.type().isFixedNumeric() && call.type().precision() < Numerics.MAX_PRECISION;
      case "/" ->
          call.arguments().getLast() instanceof Expr.Literal(_, BigDecimal divisor)
              && divisor.abs().compareTo(BigDecimal.ONE) >= 0;
      default -> false;
    };
  }
}
