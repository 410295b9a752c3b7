package io.sluice.exec.aggregate;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Turns groups into an aggregate's output columns.
final class GroupOutput {
  private final Plan.Aggregate node;
  private final NumberedKeys keys;
  private final StateLayout layout;

  GroupOutput(Plan.Aggregate node, NumberedKeys keys, StateLayout layout) {
    this.node = node;
    this.keys = keys;
    this.layout = layout;
  }

  /// The output for a source of states. Closing it frees the keys' numbers too.
  MorselSource over(MorselSource states) {
    return new MorselSource() {
      @Override
      public int open(TaskContext task) {
        return states.open(task);
      }

      @Override
      public Reader newReader(TaskContext task) {
        UnaryOperator<Chunk> converter = newConverter(task);
        Reader reader = states.newReader(task);
        return new Reader() {
          @Override
          public void start(int morsel) {
            reader.start(morsel);
          }

          @Override
          public @Nullable Chunk next() {
            Chunk chunk = reader.next();
            return chunk == null ? null : converter.apply(chunk);
          }

          @Override
          public void close() {
            reader.close();
          }
        };
      }

      @Override
      public void close() {
        states.close();
        keys.close();
      }
    };
  }

  /// One task's way from keys and states to the output.
  UnaryOperator<Chunk> newConverter(TaskContext task) {
    if (node.phase() == Plan.Phase.PARTIAL) {
      int[] partialColumns = layout.partialColumns();
      return states -> keys.decode(states.select(partialColumns), task.scratch());
    }
    List<Function<Chunk, Vector>> formulas =
        IntStream.range(0, node.calls().size())
            .mapToObj(call -> Formula.of(node.calls().get(call), layout.slotsOfCall(call), task))
            .toList();
    int keyCount = node.keys().size();
    return states -> {
      Vector[] columns = Arrays.copyOf(states.columns(), keyCount + formulas.size());
      for (int call = 0; call < formulas.size(); call++) {
        columns[keyCount + call] = formulas.get(call).apply(states);
      }
      return keys.decode(new Chunk(columns, states.rowCount()), task.scratch());
    };
  }
}
