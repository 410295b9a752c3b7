package io.sluice.sql.bind;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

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
    Set<Integer> scanned = new HashSet<>(scannedCtes(rows));
    List<Cte> needed = new ArrayList<>();
    for (Cte cte : scope.ctes()) {
      if (scanned.contains(cte.id())) {
        needed.add(cte);
        scanned.addAll(scannedCtes(cte.definition()));
      }
    }
    return new RowOrders(Cte.define(needed.reversed(), rows), countsStoredOrder).mustKeep(rows);
  }

  private static List<Integer> scannedCtes(Plan plan) {
    return Plans.preorder(plan).stream()
        .filter(Plan.CteScan.class::isInstance)
        .map(scan -> ((Plan.CteScan) scan).cteId())
        .toList();
  }
}
