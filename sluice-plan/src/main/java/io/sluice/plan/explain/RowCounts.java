package io.sluice.plan.explain;

import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Routing;
import io.sluice.plan.Site;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.List;

/// Reads a run's row counts for what they say about the data, and knows when they say nothing.
final class RowCounts {
  private static final String REMOVED = "Rows Removed by Runtime Filter";

  private final ObservedPlan plan;

  RowCounts(ObservedPlan plan) {
    this.plan = plan;
  }

  /// The operator's rows, with those that every node has counted once.
  long of(Plan node) {
    PerNode rows = plan.rows(node);
    return isReplicated(node) ? rows.max() : rows.total();
  }

  /// At least as many as [#of] would be without runtime filters, if the node is a scan or is
  /// straight above one.
  long unfiltered(Plan node) {
    return of(node) + removedBelow(node);
  }

  /// The rows that a scan found on each node, before runtime filters.
  PerNode found(Plan scanOrFilter) {
    PerNode rows = plan.rows(scanOrFilter);
    List<Long> amounts = new ArrayList<>(rows.amounts());
    for (Plan part : Plans.preorder(scanOrFilter)) {
      for (OperatorProfile profile : plan.profilesOf(part)) {
        if (rows.nodes().contains(profile.node())) {
          int node = profile.node();
          amounts.set(node, amounts.get(node) + profile.counters().getOrDefault(REMOVED, 0L));
        }
      }
    }
    return new PerNode(amounts, rows.nodes(), rows.total() + removedBelow(scanOrFilter));
  }

  /// Whether a join above the operator may have had some of its rows dropped before they came up.
  boolean isThinned(Plan node) {
    Plan child = node;
    for (Plan parent; (parent = plan.parent(child)) != null; child = parent) {
      if (parent instanceof Plan.Join join && !join.keys().isEmpty() && join.left() == child) {
        return removedBelow(node) > 0;
      }
    }
    return false;
  }

  /// Whether the operator may have been stopped because no more of its rows were wanted.
  boolean isCutShort(Plan node) {
    return isCutShort(node, false);
  }

  /// @param isAwaited whether the node puts out nothing until the operator in question has ended
  private boolean isCutShort(Plan node, boolean isAwaited) {
    Plan parent = plan.parent(node);
    return switch (parent) {
      case null -> false;
      case Plan.Limit limit when !isAwaited && plan.rows(limit).total() >= limit.count() -> true;
      case Plan.Join join
          when join.left() == node && plan.rows(join.right()).min() == 0 && of(node) == 0 ->
          true;
      case Plan.With with when with.definition() == node ->
          plan.readersOf(with).stream().allMatch(reader -> isCutShort(reader, isAwaited));
      case Plan.Sort _ -> isCutShort(parent, true);
      case Plan.Aggregate aggregate when aggregate.keys().isEmpty() -> isCutShort(parent, true);
      case Plan.Stream(_, _, Routing.Gather(var mergeKeys)) when !mergeKeys.isEmpty() ->
          isCutShort(parent, isAwaited);
      case Plan.Stream _, Plan.UnionAll _ -> isCutShort(parent, false);
      default -> isCutShort(parent, isAwaited);
    };
  }

  /// Whether the count is a sum over the rounds of a recursion.
  boolean isRepeated(Plan node) {
    Plan parent = plan.parent(node);
    return parent != null
        && (parent instanceof Plan.Recursive recursive && recursive.step() == node
            || isRepeated(parent));
  }

  boolean isReplicated(Plan node) {
    return plan.site(node) == Site.ALL_NODES
        && switch (node) {
          case Plan.Scan scan ->
              scan.relation() instanceof TableDefinition table
                  && table.distribution() instanceof Distribution.Replication;
          case Plan.Stream stream when !plan.isIdle(stream) ->
              plan.streamType(stream).equals("BROADCAST");
          case Plan.Share _ -> false;
          case Plan.With with -> isReplicated(with.body());
          default -> plan.sourcesOf(node).stream().allMatch(this::isReplicated);
        };
  }

  private long removedBelow(Plan node) {
    return Plans.preorder(node).stream().mapToLong(part -> plan.counter(part, REMOVED)).sum();
  }
}
