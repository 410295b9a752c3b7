package io.sluice.sql.bind;

import io.sluice.plan.Plan;
import io.sluice.plan.RowOrders;

/// Says whether rows come in an order that an aggregate or a window should see them in.
final class InputOrder {
  private InputOrder() {}

  /// Whether they are sorted, or still as they were stored or listed.
  static boolean promised(Scope scope, Plan rows) {
    return hasOrder(scope, rows, true);
  }

  /// Whether a window's peers should keep the order in which they come. A window with an order of
  /// its own keeps only that of an `ORDER BY`: PostgreSQL leaves its ties open as well, and
  /// numbering a table's rows would bring them all to one node.
  static boolean ordersPeers(Scope scope, Plan rows, boolean windowHasOrder) {
    return hasOrder(scope, rows, !windowHasOrder);
  }

  private static boolean hasOrder(Scope scope, Plan rows, boolean countsStoredOrder) {
    return new RowOrders(Cte.define(scope.ctes().reversed(), rows), countsStoredOrder)
        .mustKeep(rows);
  }
}
