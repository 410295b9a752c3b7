package io.sluice.plan.explain;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/// One operator's rows or time.
///
/// @param amounts for each data node, or for the coordinator alone
/// @param nodes the data nodes that take part; none if the amount is the coordinator's
/// @param total may include a share of the coordinator's that the amounts lack
record PerNode(List<Long> amounts, List<Integer> nodes, long total) {
  /// The multiple of the mean above which a node is overloaded.
  static final double SKEW_LIMIT = 1.5;

  boolean isSkewed() {
    return (double) max() > SKEW_LIMIT * mean();
  }

  int busiest() {
    return Collections.max(nodes, Comparator.comparing(amounts::get));
  }

  long min() {
    return nodes.stream().mapToLong(amounts::get).min().orElse(total);
  }

  long max() {
    return nodes.stream().mapToLong(amounts::get).max().orElse(total);
  }

  double mean() {
    return nodes.stream().mapToLong(amounts::get).average().orElse((double) total);
  }
}
