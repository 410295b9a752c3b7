package io.sluice.planner.distribute;

import io.sluice.plan.Column;
import io.sluice.plan.JoinTerms;
import io.sluice.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What is known of one join's inputs, worked out once for all its paths.
final class JoinFacts {
  private record Side(boolean isLeft, List<Column> keys) {}

  private final Cluster cluster;
  private final Plan.Join join;
  private final Map<Boolean, JoinTerms.Size> sizes = new HashMap<>();
  private final Map<Side, KeySkew> skews = new HashMap<>();

  JoinFacts(Cluster cluster, Plan.Join join) {
    this.cluster = cluster;
    this.join = join;
  }

  JoinTerms.Size size(boolean isLeft) {
    return sizes.computeIfAbsent(isLeft, _ -> new SizeBounds(cluster).of(input(isLeft)));
  }

  KeySkew skew(boolean isLeft, List<Column> keys) {
    return skews.computeIfAbsent(
        new Side(isLeft, keys),
        _ -> new KeySkew(cluster, input(isLeft), size(isLeft), keys, strictKeys(isLeft)));
  }

  private Plan input(boolean isLeft) {
    return isLeft ? join.left() : join.right();
  }

  private List<Column> strictKeys(boolean isLeft) {
    return join.keys().stream()
        .filter(key -> !key.nullsEqual())
        .map(key -> isLeft ? key.left() : key.right())
        .toList();
  }
}
