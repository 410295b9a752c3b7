package io.sluice.exec.aggregate;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.AggregateCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Frames of any folds. Each level of the tree holds the merged states of runs of the level below,
/// so a frame is a few nodes from either edge of each level. Short frames, and few long ones, are
/// read straight from the rows, and then the tree is never built.
final class StateTree {
  private static final int FANOUT = 4;
  private static final int MAX_DIRECT_ROWS_PER_FRAME = 16;

  private final AggregateCall call;
  private final StateLayout layout;
  private final Chunk arguments;
  private final Lease lease;
  private final AtomicLong rowsReadDirectly = new AtomicLong();

  /// The arguments, and then the states of each level.
  private @Nullable List<Chunk> levels;

  StateTree(
      AggregateCall call,
      StateLayout layout,
      Chunk arguments,
      boolean @Nullable [] skipped,
      Lease lease) {
    this.call = call;
    this.layout = layout;
    this.lease = lease;
    Vector[] columns = arguments.columns().clone();
    columns[0] = columns[0].withNulls(skipped);
    this.arguments = new Chunk(columns, arguments.rowCount());
  }

  FrameStates newReader(TaskContext task) {
    Folding folding = new Folding(call, layout, task);
    return new FrameStates() {
      @Override
      public Chunk compute(Frames frames) {
        List<Chunk> tree = isDirect(frames) ? List.of(arguments) : levels(folding, task.scratch());
        folding.begin(frames.count());
        for (int piece = 0; piece < frames.pieceCount(); piece++) {
          add(tree, frames.starts()[piece], frames.ends()[piece], frames.count(), folding);
        }
        return folding.states();
      }

      @Override
      public void close() {
        folding.close();
      }
    };
  }

  /// Floats round by the order of their additions, which must be the same for equal frames.
  private boolean isDirect(Frames frames) {
    if (call.arguments().stream().anyMatch(argument -> argument.type().kind().isFloat())) {
      return frames.longestPiece() <= MAX_DIRECT_ROWS_PER_FRAME;
    }
    long excessRows = frames.totalLength() - (long) MAX_DIRECT_ROWS_PER_FRAME * frames.count();
    return excessRows <= 0 || rowsReadDirectly.addAndGet(excessRows) <= arguments.rowCount();
  }

  private static void add(List<Chunk> tree, int[] starts, int[] ends, int count, Folding folding) {
    int[] from = Arrays.copyOf(starts, count);
    int[] to = Arrays.copyOf(ends, count);
    boolean isUnfinished = true;
    for (int level = 0; isUnfinished; level++) {
      folding.readFrom(tree.get(level), level > 0);
      isUnfinished = false;
      for (int frame = 0; frame < count; frame++) {
        int parentFrom = Math.ceilDiv(from[frame], FANOUT);
        int parentTo = to[frame] / FANOUT;
        boolean isShort = level == 0 && to[frame] - from[frame] <= MAX_DIRECT_ROWS_PER_FRAME;
        if (isShort || parentFrom >= parentTo || level == tree.size() - 1) {
          folding.addRange(from[frame], to[frame], frame);
          from[frame] = 0;
          to[frame] = 0;
        } else {
          folding.addRange(from[frame], parentFrom * FANOUT, frame);
          folding.addRange(parentTo * FANOUT, to[frame], frame);
          from[frame] = parentFrom;
          to[frame] = parentTo;
          isUnfinished = true;
        }
      }
    }
  }

  private synchronized List<Chunk> levels(Folding folding, Scratch scratch) {
    if (levels == null) {
      List<Chunk> built = new ArrayList<>(List.of(arguments));
      try {
        while (built.getLast().rowCount() >= FANOUT) {
          folding.readFrom(built.getLast(), built.size() > 1);
          built.add(parents(built.getLast().rowCount() / FANOUT, folding, scratch));
        }
      } catch (SluiceException error) {
        // The node that overflowed may span rows that share no frame, so the tree ends below it.
        if (error.state() != SqlState.NUMERIC_VALUE_OUT_OF_RANGE
            && error.state() != SqlState.DATETIME_FIELD_OVERFLOW) {
          throw error;
        }
      }
      levels = built;
    }
    return levels;
  }

  private Chunk parents(int parentCount, Folding folding, Scratch scratch) {
    RowBuffer parents = new RowBuffer(layout.types(), lease, parentCount);
    for (int first = 0; first < parentCount; first += Chunk.MAX_ROWS) {
      int mark = scratch.mark();
      int count = Math.min(Chunk.MAX_ROWS, parentCount - first);
      folding.begin(count);
      for (int parent = 0; parent < count; parent++) {
        folding.addRange((first + parent) * FANOUT, (first + parent + 1) * FANOUT, parent);
      }
      parents.append(folding.states());
      scratch.release(mark);
    }
    return parents.view();
  }
}
