package io.sluice.exec.aggregate;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.List;

/// Merges a [Carry] into the states of frames.
final class CarriedFrames {
  private final AggregateCall call;
  private final StateLayout layout;
  private final int[] replacedEnds;

  /// The state for each of those ends, and last the one before any other frame.
  private final Chunk carried;

  CarriedFrames(AggregateCall call, StateLayout layout, Carry carry, TaskContext task) {
    this.call = call;
    this.layout = layout;
    List<Integer> ends = List.copyOf(carry.byEnd().keySet());
    replacedEnds = ends.stream().mapToInt(Integer::intValue).toArray();
    RowBuffer merged = new RowBuffer(layout.types(), Allocator.HEAP, ends.size() + 1);
    try (Folding folding = new Folding(call, layout, task)) {
      ends.forEach(end -> merged.append(merge(requireNonNull(carry.byEnd().get(end)), folding)));
      merged.append(merge(carry.before(), folding));
    }
    carried = merged.view();
  }

  FrameStates around(FrameStates own, TaskContext task) {
    Folding folding = new Folding(call, layout, task);
    return new FrameStates() {
      @Override
      public Chunk compute(Frames frames) {
        int count = frames.count();
        int[] ends = task.scratch().ints(count);
        folding.begin(count);
        folding.readFrom(carried, true);
        for (int frame = 0; frame < count; frame++) {
          int end = frames.ends()[0][frame];
          int state = stateFor(end);
          folding.addRange(state, state + 1, frame);
          ends[frame] = state < replacedEnds.length ? 0 : end;
        }
        folding.addStates(own.compute(new Frames(frames.starts(), new int[][] {ends}, count)));
        return folding.states();
      }

      @Override
      public void close() {
        folding.close();
        own.close();
      }
    };
  }

  private int stateFor(int end) {
    int state = 0;
    while (state < replacedEnds.length && replacedEnds[state] != end) {
      state++;
    }
    return state;
  }

  private static Chunk merge(List<Chunk> states, Folding folding) {
    folding.begin(1);
    states.forEach(folding::addStates);
    return folding.states();
  }
}
