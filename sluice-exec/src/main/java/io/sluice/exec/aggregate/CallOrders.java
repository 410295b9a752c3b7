package io.sluice.exec.aggregate;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/// The orders in which an aggregate's calls need the rows of each group.
final class CallOrders {
  private CallOrders() {}

  /// One for each call. Calls share an order wherever they can.
  ///
  /// @param canSelect whether the rows are in memory, where some calls are quicker without a sort
  static List<List<SortKey>> of(List<AggregateCall> calls, boolean canSelect) {
    List<List<SortKey>> orders = calls.stream().map(call -> orderOf(call, canSelect)).toList();
    return orders.stream().map(order -> longestExtension(order, orders)).toList();
  }

  static List<SortKey> ascending(List<Column> columns) {
    return columns.stream().map(column -> new SortKey(column, false, false)).toList();
  }

  /// A distinct call's order also brings equal arguments together.
  private static List<SortKey> orderOf(AggregateCall call, boolean canSelect) {
    if (canSelect
        && Aggregates.method(call.function()) instanceof Method.Collected method
        && !method.factory().needsOrder(call)) {
      return List.of();
    }
    List<SortKey> order = new ArrayList<>(call.order());
    for (SortKey argument : ascending(call.arguments())) {
      if (call.distinct()
          && order.stream().noneMatch(key -> key.column().equals(argument.column()))) {
        order.add(argument);
      }
    }
    return order;
  }

  /// Rows in one order are also in any order that it begins with.
  private static List<SortKey> longestExtension(List<SortKey> order, List<List<SortKey>> orders) {
    return orders.stream()
        .filter(other -> Collections.indexOfSubList(other, order) == 0)
        .max(Comparator.comparingInt(List::size))
        .orElseThrow();
  }
}
