package io.sluice.exec.query;

import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.TableDefinition;
import java.util.List;

/// A place below a join's probe side where one of its keys is tested.
///
/// @param node whose rows are tested: inside it if it scans a table, else as they leave it
/// @param isCheck whether it only removes what is left of rows that were thinned out further down
record KeyTarget(Plan node, Column column, int keyIndex, Way way, boolean isCheck) {
  /// What lies between the join and an operator below it, apart from the join's own probe stream if
  /// that is settled at run time.
  ///
  /// @param site where the operator runs
  /// @param crossesNodes whether a row may reach the join on another node
  /// @param dormant streams that are expected to move no row
  /// @param rowBytes about what each row of the operator would cost in the nearest stream
  /// @param mayRaise whether a wrong row could raise an error before the join drops it
  record Way(
      Site site,
      boolean crossesNodes,
      List<Plan.Stream> dormant,
      double rowBytes,
      boolean mayRaise) {
    Way raising(boolean raises) {
      return new Way(site, crossesNodes, dormant, rowBytes, raises);
    }

    Way costing(double bytes) {
      return new Way(site, crossesNodes, dormant, bytes, mayRaise);
    }
  }

  boolean isInScan() {
    return node instanceof Plan.Scan scan && scan.relation() instanceof TableDefinition;
  }
}
