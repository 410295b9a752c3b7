package io.sluice.planner.distribute;

import io.sluice.plan.Plan;
import io.sluice.plan.catalog.FileFormat;
import java.util.List;

/// Where the operators run that need all rows in their order.
record OrderPaths(Cluster cluster) {
  /// Turning a byte into CSV, in the units of [Costs].
  private static final double FORMAT = 8;

  List<Candidate> candidates(Plan.RowNumber node, List<Candidate> inputs) {
    return inputs.stream().map(input -> numbered(node, input)).toList();
  }

  /// The file is the coordinator's, but the senders of a plain gather format its lines.
  List<Candidate> candidates(Plan.Export node, List<Candidate> inputs) {
    double perByte = node.target().format() == FileFormat.CSV ? FORMAT : 0;
    return List.of(
        Candidate.cheapest(
            inputs.stream()
                .map(
                    input ->
                        cluster.above(
                            node, cluster.toCoordinator(input), perByte * input.busiestBytes()))
                .toList()));
  }

  /// Spread rows stay where they are. They have to be counted to their end, though, while a gather
  /// stops at a limit: so it is cheaper if it moves no more rows than one node has.
  private Candidate numbered(Plan.RowNumber node, Candidate input) {
    if (!(input.placement() instanceof Spread)) {
      return cluster.above(node, input.once(), Costs.PROBE * input.bytes());
    }
    double wanted = cluster.orders().rowsWanted(node) / Math.max(cluster.estimator().rows(node), 1);
    if (wanted <= cluster.evenShare() || !cluster.tuning().streams()) {
      Candidate first = input.under(input.plan(), input.bytes() * Math.min(wanted, 1), 0);
      return cluster.above(node, cluster.toCoordinator(first), 0);
    }
    return cluster.above(node, input, Costs.PROBE * input.busiestBytes());
  }
}
