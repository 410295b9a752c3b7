package io.sluice.planner.subquery;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.SharedPlan;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The values that a subquery takes from the outer rows which reach it, as a CTE.
///
/// Its keys are those values, each combination once. Where equal values can be told apart, or the
/// subquery is volatile, it instead has a row for each outer row, and the row's number is the key.
final class Domain {
  final List<Column> outerKeys;
  final boolean isByRow;
  private final List<Column> outerValues;

  /// The outer columns with which the CTE's line up.
  private final List<Column> columns;

  private final SharedPlan rows;
  private final Ids ids;

  Domain(OuterRows outer, Set<Column> values, Guard guard, boolean isVolatile, Ids ids) {
    this.ids = ids;
    outerValues = List.copyOf(values);
    isByRow = isVolatile || !values.stream().allMatch(value -> Equality.isIdentity(value.type()));
    if (isByRow) {
      outerKeys = List.of(outer.number());
    } else {
      outerKeys = values.isEmpty() ? List.of(outer.column(Expr.TRUE)) : outerValues;
    }
    columns = isByRow ? Nodes.concat(outerKeys, outerValues) : outerKeys;
    Expr isReached = guard.isNone() ? Expr.TRUE : outer.column(guard.condition()).ref();
    Plan all = outer.plan();
    Plan.CteScan copy = outer.share().scan(ids);
    Renaming inCopy = new Renaming(Nodes.zip(all.output(), copy.output()), Map.of());
    Plan reached = Nodes.filter(copy, Exprs.conjuncts(inCopy.apply(isReached)));
    List<Column> kept = Nodes.map(columns, inCopy::apply);
    rows =
        outer.define(
            "outer_values",
            isByRow
                ? new Plan.Project(reached, Nodes.map(kept, Plan.Assignment::identity))
                : new Plan.Aggregate(reached, kept, List.of(), Plan.Phase.SINGLE));
  }

  Dependent scan() {
    Plan scan = rows.scan(ids);
    Renaming own = new Renaming(Nodes.zip(columns, scan.output()), Map.of());
    return new Dependent(
        scan,
        Nodes.map(outerKeys, own::apply),
        Nodes.zip(outerValues, Nodes.map(outerValues, own::apply)),
        List.of());
  }

  /// Rows that carry nothing of the domain but its keys.
  Dependent keyed(Plan plan, List<Column> keys) {
    return new Dependent(
        plan,
        keys,
        outerKeys.equals(outerValues) ? Nodes.zip(outerValues, keys) : Map.of(),
        List.of());
  }

  /// Looks the outer values up, if the node reads any and the rows lack them.
  Dependent withValuesFor(Plan node, Dependent input) {
    if (!input.values().isEmpty() || !isReadBy(node)) {
      return input;
    }
    Dependent all = scan();
    Plan joined =
        Nodes.join(JoinKind.INNER, input.plan(), all.plan(), Exprs.and(input.matching(all.keys())));
    return new Dependent(joined, input.keys(), all.values(), input.order());
  }

  boolean isReadBy(Plan node) {
    return !Collections.disjoint(Nodes.reads(node), outerValues);
  }

  /// Hands each outer row its own rows.
  Lifted joinBack(Dependent rows) {
    return new Lifted(rows.plan(), rows.matching(outerKeys), Map.of());
  }
}
