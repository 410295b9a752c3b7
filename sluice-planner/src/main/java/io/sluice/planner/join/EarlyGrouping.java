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
import io.sluice.planner.scalar.UnwrapCasts;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Splits an aggregate over a join into one over the join's left input and one above the join.
///
/// A computed argument moves along only if it cannot fail on the rows that the join drops.
final class EarlyGrouping {
  private final Plan.Aggregate aggregate;
  private final Plan.Join join;
  private final Map<Column, Expr> definitions;
  private final AggregateCalls factory;
  private final Ids ids;
  private final Set<Column> available;
  private final Map<Column, Plan.Assignment> below = new LinkedHashMap<>();
  private final List<Plan.Assignment> above = new ArrayList<>();

  /// The calls of the lower aggregate, and what the upper one makes of them.
  private final List<AggregateCall> early = new ArrayList<>();

  private final List<AggregateCall> parts = new ArrayList<>();
  private final List<Plan.Assignment> results = new ArrayList<>();
  private final Map<Expr, Column> totals = new HashMap<>();

  /// @param definitions of the columns that are computed between the join and the aggregate
  EarlyGrouping(
      Plan.Aggregate aggregate,
      Map<Column, Expr> definitions,
      Plan.Join join,
      AggregateCalls factory,
      Ids ids) {
    this.aggregate = aggregate;
    this.definitions = definitions;
    this.join = join;
    this.factory = factory;
    this.ids = ids;
    available = new HashSet<>(join.left().output());
  }

  /// The aggregate over the left input. Null if some call cannot be split.
  Plan.@Nullable Aggregate lower() {
    List<AggregateCall> plain = new ArrayList<>();
    for (AggregateCall call : aggregate.calls()) {
      if (AggregateCalls.reads(call).stream().allMatch(this::provide)) {
        plain.add(call);
      } else if (!addConditional(call)) {
        return null;
      }
    }
    AggregateCalls.Parts split = factory.inParts(plain).orElse(null);
    if (split == null) {
      return null;
    }
    early.addAll(split.calls());
    AggregateCalls.Parts padded = join.kind() == JoinKind.RIGHT ? countingPadding(split) : split;
    parts.addAll(padded.calls());
    results.addAll(padded.results());
    Set<Column> keys = Nodes.reads(join);
    for (Column key : aggregate.keys()) {
      Expr value = definitions.getOrDefault(key, key.ref());
      keys.addAll(Exprs.columns(value));
      if (definitions.containsKey(key)) {
        above.add(new Plan.Assignment(key, value));
      }
    }
    keys.retainAll(available);
    return Collections.disjoint(below.keySet(), aggregate.keys())
        ? new Plan.Aggregate(
            Nodes.extend(join.left(), List.copyOf(below.values())),
            List.copyOf(keys),
            early,
            Plan.Phase.SINGLE)
        : null;
  }

  /// The original's columns, from the join of the [#lower] aggregate.
  Plan upper(Plan joined) {
    return factory.regroup(
        Nodes.extend(joined, above),
        aggregate.keys(),
        List.of(),
        new AggregateCalls.Parts(parts, results));
  }

  /// Whether the left input has the column, or now computes it.
  private boolean provide(Column column) {
    Expr value = definitions.get(column);
    if (value == null) {
      return available.contains(column);
    }
    if (mayMove(value)) {
      below.put(column, new Plan.Assignment(column, value));
    }
    return below.containsKey(column);
  }

  private boolean addConditional(AggregateCall call) {
    ConditionalSum sum = ConditionalSum.of(call, definitions, available);
    if (sum == null || !mayMove(sum.value()) || factory.total(call, call.output()).isEmpty()) {
      return false;
    }
    Column total = totals.computeIfAbsent(sum.value(), _ -> addUp(sum));
    Column contribution = Nodes.copy(total, ids);
    above.add(new Plan.Assignment(contribution, sum.contribution(total)));
    parts.add(AggregateCalls.withOutput(call, contribution));
    results.add(new Plan.Assignment(call.output(), contribution.ref()));
    return true;
  }

  private Column addUp(ConditionalSum sum) {
    Column argument = sum.call().arguments().getFirst();
    Column value = Nodes.copy(argument, ids);
    Column total = Nodes.copy(sum.call().output(), ids);
    below.put(value, new Plan.Assignment(value, sum.value()));
    early.add(
        new Renaming(Map.of(argument, value, sum.call().output(), total), Map.of())
            .apply(sum.call()));
    return total;
  }

  /// `count(*)` counts a padded row once, though it has no group.
  private AggregateCalls.Parts countingPadding(AggregateCalls.Parts split) {
    Map<Column, Column> padded = new HashMap<>();
    for (AggregateCall call : split.calls()) {
      if (AggregateCalls.reads(call).isEmpty()) {
        Column counted = Nodes.copy(call.output(), ids);
        Expr one = new Expr.Literal(SqlType.BIGINT, 1L);
        above.add(
            new Plan.Assignment(counted, new Expr.Coalesce(List.of(call.output().ref(), one))));
        padded.put(call.output(), counted);
      }
    }
    return split.renamed(new Renaming(padded, Map.of()));
  }

  private boolean mayMove(Expr value) {
    return join.kind() != JoinKind.RIGHT
        && available.containsAll(Exprs.columns(value))
        && !Exprs.anyMatch(
            value,
            part ->
                part instanceof Expr.Cast cast && !UnwrapCasts.alwaysFits(cast)
                    || part instanceof Expr.Call call && !cannotOverflow(call));
  }

  private static boolean cannotOverflow(Expr.Call call) {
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
