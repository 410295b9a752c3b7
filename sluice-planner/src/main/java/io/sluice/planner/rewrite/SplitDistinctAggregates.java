package io.sluice.planner.rewrite;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.SharedPlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Computes DISTINCT aggregates by grouping twice: first also by the argument, then without it.
///
/// Plain calls go along if they can be computed in two steps. Otherwise, and for each further
/// argument, the input becomes a CTE that feeds one more aggregate, and the results are joined.
public final class SplitDistinctAggregates {
  private final AggregateCalls factory;
  private final Ids ids;

  private SplitDistinctAggregates(AggregateCalls factory, Ids ids) {
    this.factory = factory;
    this.ids = ids;
  }

  public static Plan apply(Plan plan, AggregateCalls factory, Ids ids) {
    SplitDistinctAggregates splitter = new SplitDistinctAggregates(factory, ids);
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Aggregate aggregate
                    && aggregate.calls().stream().anyMatch(SplitDistinctAggregates::isSplit)
                ? splitter.split(aggregate)
                : node);
  }

  /// Whether the call's DISTINCT is the planner's. With an order it is the executor's.
  public static boolean isSplit(AggregateCall call) {
    return call.distinct() && call.order().isEmpty();
  }

  private Plan split(Plan.Aggregate aggregate) {
    // Plain calls are filed under no columns.
    Map<List<Column>, List<AggregateCall>> families = new LinkedHashMap<>();
    for (AggregateCall call : aggregate.calls()) {
      boolean isDistinct = isSplit(call) && !AggregateCalls.ignoresRepeats(call);
      families
          .computeIfAbsent(
              isDistinct ? AggregateCalls.reads(call) : List.of(), _ -> new ArrayList<>())
          .add(isSplit(call) ? withoutDistinct(call) : call);
    }
    List<AggregateCall> plain = families.getOrDefault(List.of(), List.of());
    AggregateCalls.Parts parts = AggregateCalls.Parts.NONE;
    if (families.size() > 1) {
      Optional<AggregateCalls.Parts> along =
          families.size() == 2 && !plain.isEmpty() ? factory.inParts(plain) : Optional.empty();
      if (along.isEmpty()) {
        return joinFamilies(aggregate, families);
      }
      parts = along.get();
      families.remove(List.<Column>of());
    }
    var family = families.entrySet().iterator().next();
    return group(aggregate.input(), aggregate.keys(), family.getKey(), family.getValue(), parts);
  }

  private Plan group(
      Plan input,
      List<Column> keys,
      List<Column> distinct,
      List<AggregateCall> calls,
      AggregateCalls.Parts parts) {
    if (distinct.isEmpty()) {
      return new Plan.Aggregate(input, keys, calls, Plan.Phase.SINGLE);
    }
    Plan finer =
        new Plan.Aggregate(input, Nodes.union(keys, distinct), parts.calls(), Plan.Phase.SINGLE);
    return factory.regroup(finer, keys, calls, parts);
  }

  private Plan joinFamilies(
      Plan.Aggregate aggregate, Map<List<Column>, List<AggregateCall>> families) {

    // The keys keep their identities above the CTE, so its definition takes new ones.
    Renaming inDefinition = Renaming.fresh(aggregate.input(), ids);
    SharedPlan shared = SharedPlan.of("distinct_input", inDefinition.apply(aggregate.input()), ids);
    List<Column> read = List.copyOf(Nodes.reads(aggregate));
    List<Column> sources = Nodes.map(read, inDefinition::apply);
    Plan joined = null;
    for (var family : families.entrySet()) {
      Map<Column, Column> copies = new HashMap<>();
      if (joined != null) {
        read.forEach(column -> copies.put(column, ids.newColumn(column.name(), column.type())));
      }
      Renaming own = new Renaming(copies, Map.of());
      Plan grouped =
          group(
              new Plan.CteScan(shared.cteId(), shared.name(), Nodes.map(read, own::apply), sources),
              Nodes.map(aggregate.keys(), own::apply),
              Nodes.map(family.getKey(), own::apply),
              Nodes.map(family.getValue(), own::apply),
              AggregateCalls.Parts.NONE);
      List<Expr> sameGroup =
          Nodes.map(
              aggregate.keys(), key -> Equality.of(new Plan.JoinKey(key, own.apply(key), true)));
      joined =
          joined == null
              ? grouped
              : Nodes.join(JoinKind.INNER, joined, grouped, Exprs.and(sameGroup));
    }
    return shared.around(requireNonNull(joined));
  }

  private static AggregateCall withoutDistinct(AggregateCall call) {
    return new AggregateCall(
        call.output(),
        call.function(),
        call.arguments(),
        false,
        call.filter(),
        call.order(),
        call.states(),
        call.position());
  }
}
