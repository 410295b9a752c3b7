package io.sluice.exec.query;

import io.sluice.plan.Plan;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;

/// Finds the streams whose first rows may satisfy a `LIMIT`. They hold no row back, since the next
/// may be long in coming.
final class AwaitedStreams {
  private final Set<Plan> streams = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Integer> ctes = new HashSet<>();

  AwaitedStreams(Plan root) {
    visit(root, false);
  }

  boolean contains(Plan.Stream stream) {
    return streams.contains(stream);
  }

  private void visit(Plan node, boolean isAwaited) {
    switch (node) {
      case Plan.Limit limit -> visit(limit.input(), true);
      case Plan.Sort _, Plan.Aggregate _, Plan.Window _ -> visit(node.inputs().getFirst(), false);
      case Plan.Join join -> {
        visit(join.left(), isAwaited);
        visit(join.right(), false);
      }
      case Plan.With with -> {
        visit(with.body(), isAwaited);
        visit(with.definition(), ctes.contains(with.cteId()));
      }
      case Plan.CteScan scan when isAwaited -> ctes.add(scan.cteId());
      default -> {
        if (isAwaited && node instanceof Plan.Stream) {
          streams.add(node);
        }
        node.inputs().forEach(input -> visit(input, isAwaited));
      }
    }
  }
}
