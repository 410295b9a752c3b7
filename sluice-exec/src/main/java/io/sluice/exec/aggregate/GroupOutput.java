package io.sluice.exec.aggregate;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Turns groups into an aggregate's output columns.
final class GroupOutput {
  private final Plan.Aggregate node;
  private final NumberedKeys keys;
  private final StateLayout layout;
  private final int[] partialColumns;

  GroupOutput(Plan.Aggregate node, NumberedKeys keys, StateLayout layout) {
    this.node = node;
    this.keys = keys;
    this.layout = layout;
    partialColumns = layout.partialColumns();
  }

  boolean isPartial() {
    return node.phase() == Plan.Phase.PARTIAL;
  }

  /// What the partial phase puts out for keys and states.
  Chunk partialOutput(Chunk states, Scratch scratch) {
    return keys.decode(states.select(partialColumns), scratch);
  }

  /// One task's way to read a table's groups.
  RangeSource.Slicer newSlicer(GroupTable table, TaskContext task) {
    if (isPartial()) {
      return (from, count) ->
          partialOutput(table.states(from, count, task.scratch()), task.scratch());
    }
    List<Function<Chunk, Vector>> formulas =
        IntStream.range(0, node.calls().size())
            .mapToObj(call -> Formula.of(node.calls().get(call), layout.slotsOfCall(call), task))
            .toList();
    int keyCount = node.keys().size();
    return (from, count) -> {
      Chunk states = table.states(from, count, task.scratch());
      Vector[] columns = Arrays.copyOf(states.columns(), keyCount + formulas.size());
      for (int call = 0; call < formulas.size(); call++) {
        columns[keyCount + call] = formulas.get(call).apply(states);
      }
      return keys.decode(new Chunk(columns, count), task.scratch());
    };
  }
}
