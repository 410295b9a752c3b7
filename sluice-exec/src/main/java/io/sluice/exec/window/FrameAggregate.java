package io.sluice.exec.window;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.FrameAggregator;
import io.sluice.exec.aggregate.Frames;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An aggregate over frames. Neighbouring rows with the same frame, such as peers or all of a
/// partition, share one computation.
final class FrameAggregate implements CallEvaluator {
  private final FrameFinder finder;
  private final FrameAggregator.Reader reader;
  private final Lease lease;

  /// The bounds of the last frame that a whole slice shared, and its value, in the lease.
  private int[] sharedBounds = {};

  private @Nullable Vector sharedValue;

  FrameAggregate(FrameFinder finder, FrameAggregator aggregator, TaskContext task) {
    this.finder = finder;
    reader = aggregator.newReader(task);
    lease = task.query().newLease();
  }

  @Override
  public Vector evaluate(Slice slice) {
    Scratch scratch = slice.scratch();
    int count = slice.count();
    Frames frames = slice.frames(finder);
    boolean[] isNew = Rows.newFlags(count, scratch);
    isNew[0] = true;
    for (int piece = 0; piece < frames.starts().length; piece++) {
      markChanges(frames.starts()[piece], count, isNew);
      markChanges(frames.ends()[piece], count, isNew);
    }
    int[] firstRows = scratch.ints(count);
    int distinct = Rows.select(isNew, true, 0, count, firstRows);
    if (distinct == count) {
      return reader.compute(frames);
    }
    Frames few =
        new Frames(
            gather(frames.starts(), firstRows, distinct, scratch),
            gather(frames.ends(), firstRows, distinct, scratch),
            distinct);
    if (distinct == 1) {
      return shared(few).gather(Rows.firstRowRepeated(), count, scratch);
    }
    int[] picks = scratch.ints(count);
    int pick = -1;
    for (int i = 0; i < count; i++) {
      pick += isNew[i] ? 1 : 0;
      picks[i] = pick;
    }
    return reader.compute(few).gather(picks, count, scratch);
  }

  private Vector shared(Frames frame) {
    int[] bounds =
        Stream.of(frame.starts(), frame.ends())
            .flatMap(Arrays::stream)
            .mapToInt(positions -> positions[0])
            .toArray();
    if (sharedValue == null || !Arrays.equals(bounds, sharedBounds)) {
      lease.close();
      sharedValue = reader.compute(frame).copy(0, 1, lease);
      sharedBounds = bounds;
    }
    return sharedValue;
  }

  private static void markChanges(int[] positions, int count, boolean[] isNew) {
    for (int i = 1; i < count; i++) {
      isNew[i] |= positions[i] != positions[i - 1];
    }
  }

  private static int[][] gather(int[][] pieces, int[] rows, int count, Scratch scratch) {
    int[][] gathered = new int[pieces.length][];
    for (int piece = 0; piece < pieces.length; piece++) {
      gathered[piece] = scratch.ints(count);
      for (int i = 0; i < count; i++) {
        gathered[piece][i] = pieces[piece][rows[i]];
      }
    }
    return gathered;
  }
}
