package io.sluice.plan.catalog;

import java.util.List;

/// Where a table's rows live.
public sealed interface Distribution {
  record RoundRobin() implements Distribution {}

  record Replication() implements Distribution {}

  record Hash(List<Integer> ordinals) implements Distribution {
    public Hash {
      ordinals = List.copyOf(ordinals);
    }
  }
}
