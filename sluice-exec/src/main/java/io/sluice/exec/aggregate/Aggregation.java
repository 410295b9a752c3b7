package io.sluice.exec.aggregate;

import io.sluice.exec.spi.ColumnCutoff;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One aggregate on one node: a sink for its input and a source of its groups.
public sealed interface Aggregation permits HashAggregate, SortedAggregate {
  /// @param wanted the groups that it rules out may be left out
  static Aggregation of(
      Plan.Aggregate node,
      List<Column> input,
      @Nullable ColumnCutoff wanted,
      QueryContext query,
      WorkArea area) {
    return node.calls().stream().anyMatch(Aggregation::needsWholeGroups)
        ? new SortedAggregate(node, input, query, area)
        : new HashAggregate(node, input, wanted, area);
  }

  Sink sink();

  /// Chunks of the plan node's output, once the sink has finished.
  MorselSource results();

  private static boolean needsWholeGroups(AggregateCall call) {
    return call.distinct()
        || !call.order().isEmpty()
        || Aggregates.method(call.function()) instanceof Method.Collected;
  }
}
