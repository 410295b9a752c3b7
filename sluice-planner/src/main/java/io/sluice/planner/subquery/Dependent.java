package io.sluice.planner.subquery;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.function.FunctionId;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.util.List;
import java.util.Map;

/// A part of a subquery, computed for all values of a [Domain] at once.
///
/// @param keys say which of the domain's rows a row belongs to
/// @param values the columns that stand for the outer ones; empty where they are not at hand
/// @param order in which the rows of one key would have come
record Dependent(Plan plan, List<Column> keys, Map<Column, Column> values, List<SortKey> order) {
  Dependent withPlan(Plan replacement) {
    return new Dependent(replacement, keys, values, order);
  }

  Dependent withOrder(List<SortKey> replacement) {
    return new Dependent(plan, keys, values, replacement);
  }

  Dependent orderedBy(List<Column> columns) {
    return withOrder(Nodes.map(columns, Dependent::ascending));
  }

  /// Puts the node, of which these rows are the first input, in terms of them.
  Plan resolve(Plan node) {
    return new Renaming(values, Map.of()).applyToNode(node);
  }

  /// Appends a column that counts the rows of each key, in their order.
  Dependent numbered(Column number) {
    WindowCall call =
        new WindowCall(
            number,
            new FunctionId("row_number", List.of()),
            List.of(),
            null,
            Frame.DEFAULT,
            Position.NONE);
    return withPlan(new Plan.Window(plan, keys, order, null, List.of(call)))
        .orderedBy(List.of(number));
  }

  List<Expr> matching(List<Column> otherKeys) {
    return Nodes.map(
        Nodes.zip(keys, otherKeys).entrySet(),
        pair -> Equality.of(new Plan.JoinKey(pair.getKey(), pair.getValue(), true)));
  }

  static SortKey ascending(Column column) {
    return new SortKey(column, false, false);
  }
}
