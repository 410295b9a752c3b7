package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;

/// Where an operator's rows are.
public sealed interface Placement permits Placement.Whole, Spread {
  static Placement of(Plan.Scan scan) {
    if (!(scan.relation() instanceof TableDefinition table)) {
      return scan.relation().isOnDataNodes() ? Spread.SCATTERED : Whole.COORDINATOR;
    }
    return switch (table.distribution()) {
      case Distribution.Replication _ -> Whole.REPLICATED;
      case Distribution.RoundRobin _ -> Spread.SCATTERED;
      case Distribution.Hash(var key) ->
          scan.ordinals().containsAll(key)
              ? Spread.hashed(
                  key.stream().map(scan.ordinals()::indexOf).map(scan.output()::get).toList())
              : Spread.SCATTERED;
    };
  }

  /// The site that makes each row exactly once, and so sends it.
  Site senders();

  /// The placement for work that copies would not do alike, or should not all do.
  default Placement once() {
    return this;
  }

  /// Whether the rows are complete on every data node, when all of them run the operator.
  default boolean isOnEveryNode() {
    return this == Whole.ANYWHERE || this == Whole.REPLICATED;
  }

  /// A node that has any of the rows has them all.
  enum Whole implements Placement {
    /// Constant rows, which any site can make for itself.
    ANYWHERE,
    /// On every data node, or on the first alone when no other needs them.
    REPLICATED,
    /// On the first data node.
    SINGLE,
    COORDINATOR;

    @Override
    public Site senders() {
      return this == ANYWHERE || this == COORDINATOR ? Site.COORDINATOR : Site.ONE_NODE;
    }

    @Override
    public Placement once() {
      return senders() == Site.COORDINATOR ? COORDINATOR : SINGLE;
    }
  }
}
