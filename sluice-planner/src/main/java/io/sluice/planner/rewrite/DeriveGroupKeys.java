package io.sluice.planner.rewrite;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// Computes a group key after the aggregate if it follows from the other keys, and so parts no
/// groups.
public final class DeriveGroupKeys {
  private DeriveGroupKeys() {}

  public static Plan apply(Plan plan) {
    return Nodes.rewriteUp(
        plan,
        node ->
            node instanceof Plan.Aggregate aggregate
                    && aggregate.input() instanceof Plan.Project below
                ? derive(aggregate, Nodes.definitions(below))
                : node);
  }

  private static Plan derive(Plan.Aggregate aggregate, Map<Column, Expr> definitions) {
    List<Column> sources =
        aggregate.keys().stream().filter(key -> equalMeansSame(key.type())).toList();
    Map<Column, Expr> derived = new LinkedHashMap<>(definitions);
    derived.keySet().retainAll(aggregate.keys());
    derived
        .values()
        .removeIf(
            value ->
                Exprs.isVolatile(value)
                    || Exprs.columns(value).isEmpty()
                    || !sources.containsAll(Exprs.columns(value)));
    aggregate.calls().forEach(call -> AggregateCalls.reads(call).forEach(derived::remove));
    if (derived.isEmpty()) {
      return aggregate;
    }
    List<Column> keys = aggregate.keys().stream().filter(key -> !derived.containsKey(key)).toList();
    Plan.Project below = (Plan.Project) aggregate.input();
    Plan input =
        new Plan.Project(
            below.input(),
            below.assignments().stream()
                .filter(each -> !derived.containsKey(each.column()))
                .toList());
    return new Plan.Project(
        new Plan.Aggregate(input, keys, aggregate.calls(), aggregate.phase()),
        Nodes.map(
            aggregate.output(),
            column -> new Plan.Assignment(column, derived.getOrDefault(column, column.ref()))));
  }

  /// An expression can tell 1.0 from 1.00, or the two zeros of a float.
  private static boolean equalMeansSame(SqlType type) {
    return type.comparesAsLong() || type.kind().isString() && !type.hasSuffix();
  }
}
