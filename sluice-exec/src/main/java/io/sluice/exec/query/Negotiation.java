package io.sluice.exec.query;

import io.sluice.exec.join.HashJoin;
import io.sluice.exec.pipeline.Gate;
import io.sluice.plan.Column;
import java.util.List;

/// One join whose ways the data nodes settle while the query runs.
final class Negotiation {
  /// Where the build rows are when they are joined.
  enum BuildLayout {
    /// Every node has them all.
    WHOLE,
    /// Each is on the node that owns its key's hash.
    BY_KEY,
    OTHER
  }

  private final Gate waived = Gate.ofOtherNodes();

  /// Opens, if at all, before the build ends: the probe side must run without the join's filters.
  Gate waived() {
    return waived;
  }

  /// Once the build has ended.
  BuildLayout buildLayout() {
    return BuildLayout.OTHER;
  }

  /// Once the build has ended.
  boolean probeMoves() {
    return true;
  }

  /// The routes that join the probe rows of hot keys.
  List<Route> joinHotKeys(HashJoin join, List<Column> output) {
    return List.of();
  }
}
