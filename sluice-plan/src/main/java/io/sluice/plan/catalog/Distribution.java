package io.sluice.plan.catalog;

import java.util.List;
import java.util.function.IntUnaryOperator;

/// Where a table's rows live.
public sealed interface Distribution {
  /// For a table whose columns have moved. One whose key has lost a column, as a negative ordinal
  /// says, is spread round robin.
  default Distribution mapOrdinals(IntUnaryOperator newOrdinal) {
    if (!(this instanceof Hash(List<Integer> ordinals))) {
      return this;
    }
    List<Integer> moved = ordinals.stream().map(newOrdinal::applyAsInt).toList();
    return moved.stream().anyMatch(ordinal -> ordinal < 0) ? new RoundRobin() : new Hash(moved);
  }

  record RoundRobin() implements Distribution {}

  record Replication() implements Distribution {}

  record Hash(List<Integer> ordinals) implements Distribution {
    public Hash {
      ordinals = List.copyOf(ordinals);
    }
  }
}
