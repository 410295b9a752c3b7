package io.sluice.plan;

import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/// Tells apart what a recursion computes in each round and what it computes once.
public final class Recursions {
  private Recursions() {}

  /// The largest parts of the step that are the same in every round.
  public static Set<Plan> invariants(Plan.Recursive recursive) {
    Set<Plan> found = Collections.newSetFromMap(new IdentityHashMap<>());
    collect(recursive.step(), new HashSet<>(Set.of(recursive.cteId())), found);
    return found;
  }

  /// @param varying the work tables and CTEs that exist only within a round
  private static void collect(Plan node, Set<Integer> varying, Set<Plan> found) {
    if (!reads(node, varying)) {
      found.add(node);
      return;
    }
    switch (node) {
      case Plan.With with -> varying.add(with.cteId());
      case Plan.Recursive inner -> varying.add(inner.cteId());
      default -> {}
    }
    node.inputs().forEach(input -> collect(input, varying, found));
  }

  private static boolean reads(Plan node, Set<Integer> ids) {
    return switch (node) {
      case Plan.WorkScan scan -> ids.contains(scan.cteId());
      case Plan.CteScan scan -> ids.contains(scan.cteId());
      default -> node.inputs().stream().anyMatch(input -> reads(input, ids));
    };
  }
}
