package io.sluice.plan.explain;

import java.util.Map;

/// What one operator did on one node.
///
/// @param operator its index in `Plans.preorder`
/// @param node the data node from 0, or -1 for the coordinator
/// @param rows the rows that it put out; for a stream, those that this node received
/// @param cpuNanos its own CPU time, without that of its inputs
/// @param details labelled facts, such as `CTE Mode`, in the order in which they print
/// @param counters labelled amounts that add up over nodes, such as `Bytes Sent`
public record OperatorProfile(
    int operator,
    int node,
    long rows,
    long cpuNanos,
    Map<String, String> details,
    Map<String, Long> counters) {
  /// The counter of what an operator wrote to temporary files. It is left out where it is zero.
  public static final String SPILLED_BYTES = "Spilled Bytes";
}
