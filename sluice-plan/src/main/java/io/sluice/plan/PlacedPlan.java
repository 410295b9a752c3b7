package io.sluice.plan;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A plan that is ready to run, with the data nodes that take part.
///
/// @param nodes in ascending order. They are what [Site#ALL_NODES] means, and the first is
///   [Site#ONE_NODE].
/// @param scanNodes for each table scan that only some nodes can have rows for, by its index in
///   [Plans#preorder], those nodes
/// @param reason why it is a Remote Query
public record PlacedPlan(
    Kind kind,
    Plan plan,
    List<Integer> nodes,
    Map<Integer, List<Integer>> scanNodes,
    @Nullable String reason) {
  public enum Kind {
    /// The database is one node, or the statement needs no data node.
    LOCAL,
    /// The data nodes each run the whole statement, and exchange nothing.
    FQS,
    STREAM,
    /// The data nodes run what needs no stream, and the coordinator runs the rest.
    REMOTE_QUERY
  }

  public static PlacedPlan onAllNodes(Plan plan, int nodeCount) {
    return new PlacedPlan(
        nodeCount == 1 ? Kind.LOCAL : Kind.STREAM,
        plan,
        IntStream.range(0, nodeCount).boxed().toList(),
        Map.of(),
        null);
  }
}
