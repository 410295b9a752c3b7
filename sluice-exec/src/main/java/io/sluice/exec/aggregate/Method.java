package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How an aggregate is computed.
sealed interface Method {
  /// The arguments whose NULL makes the aggregate ignore a row.
  Vector[] needed(Chunk arguments);

  /// From running values that can be merged in any order, and so in phases.
  record Folded(List<Fold> folds, Formula formula) implements Method {
    @Override
    public Vector[] needed(Chunk arguments) {
      return arguments.columns();
    }
  }

  /// From all of a group's rows at once, in their order.
  ///
  /// @param neededArgument the index of the one that is needed, if there is one
  record Collected(Collector.Factory factory, @Nullable Integer neededArgument) implements Method {
    @Override
    public Vector[] needed(Chunk arguments) {
      return neededArgument == null
          ? new Vector[0]
          : new Vector[] {arguments.column(neededArgument)};
    }
  }
}
