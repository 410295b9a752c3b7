package io.sluice.plan;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A plan that is ready to run, with the data nodes that take part.
///
/// @param nodes in ascending order. They are what [Site#ALL_NODES] means, and the first is
///   [Site#ONE_NODE].
/// @param scanNodes for each table scan that only some nodes can have rows for, by its index in
///   [Plans#preorder], those nodes
/// @param reason why it is a Remote Query
/// @param claims by operator index, for the executor to assert; none unless assertions are on
/// @param lookups by operator index, for the scans that use an index
public record PlacedPlan(
    Kind kind,
    Plan plan,
    List<Integer> nodes,
    Map<Integer, List<Integer>> scanNodes,
    @Nullable String reason,
    Map<Integer, HashClaim> claims,
    Map<Integer, IndexLookup> lookups) {
  public PlacedPlan(
      Kind kind,
      Plan plan,
      List<Integer> nodes,
      Map<Integer, List<Integer>> scanNodes,
      @Nullable String reason) {
    this(kind, plan, nodes, scanNodes, reason, Map.of(), Map.of());
  }

  public enum Kind {
    /// The database is one node, or the statement needs no data node.
    LOCAL,
    /// The data nodes each run the whole statement, and exchange nothing.
    FQS,
    STREAM,
    /// The data nodes run what needs no stream, and the coordinator runs the rest.
    REMOTE_QUERY
  }

  /// For a database of one node.
  public static PlacedPlan local(Plan plan) {
    return new PlacedPlan(Kind.LOCAL, plan, List.of(0), Map.of(), null);
  }

  public PlacedPlan withClaims(Map<Integer, HashClaim> proved) {
    return new PlacedPlan(kind, plan, nodes, scanNodes, reason, proved, lookups);
  }

  public PlacedPlan withLookups(Map<Integer, IndexLookup> chosen) {
    return new PlacedPlan(kind, plan, nodes, scanNodes, reason, claims, chosen);
  }

  /// Whether one data node runs all of the statement.
  public boolean isOnOneNode() {
    return kind == Kind.FQS && nodes.size() == 1;
  }
}
