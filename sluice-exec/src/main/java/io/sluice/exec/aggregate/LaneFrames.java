package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Frames of folds over one lane, in constant time each.
final class LaneFrames {
  /// No frame has enough rows for a sum of smaller floats to overflow.
  private static final double MAX_HARMLESS_FLOAT = Double.MAX_VALUE / Integer.MAX_VALUE;

  /// The first column of one slot's states. For frames without values it may be anything.
  @FunctionalInterface
  interface SlotFrames {
    Vector compute(Frames frames, Scratch scratch);
  }

  private final StateLayout layout;
  private final KeptRows kept;

  /// For each slot but counts, what gives a task its own way to the states.
  private final Map<Slot, Supplier<SlotFrames>> slotFrames = new HashMap<>();

  private LaneFrames(StateLayout layout, KeptRows kept) {
    this.layout = layout;
    this.kept = kept;
  }

  /// Null if one of the call's folds needs more than a lane.
  static @Nullable LaneFrames of(
      StateLayout layout, Chunk arguments, boolean @Nullable [] skipped, Lease lease) {
    int count = arguments.rowCount();
    if (!layout.slots().stream().allMatch(slot -> suits(slot, arguments, skipped))) {
      return null;
    }
    LaneFrames frames = new LaneFrames(layout, KeptRows.of(skipped, count, lease));
    for (Slot slot : layout.slots()) {
      if (slot.fold() == Fold.COUNT) {
        continue;
      }
      LongVector values = (LongVector) arguments.column(0).withNulls(skipped);
      if (slot.fold() == Fold.SQUARES) {
        values = (LongVector) RowStates.squares(values, count, lease);
      }
      if (slot.fold() == Fold.SQUARES || slot.fold() == Fold.SUM && !isFloat(slot)) {
        PrefixSums sums = new PrefixSums(values, count, lease);
        frames.slotFrames.put(slot, () -> sums::compute);
      } else {
        frames.slotFrames.put(slot, new LaneRanges(slot, values, count, lease)::newCursor);
      }
    }
    return frames;
  }

  FrameStates newReader(TaskContext task) {
    Map<Slot, SlotFrames> cursors = new HashMap<>();
    slotFrames.forEach((slot, supplier) -> cursors.put(slot, supplier.get()));
    Scratch scratch = task.scratch();
    return frames -> {
      LongVector counts = counts(frames, scratch);
      boolean[] nulls = counts.min() > 0 ? null : areZero(counts.values(), frames.count(), scratch);
      Vector[] states = new Vector[layout.types().size()];
      for (Slot slot : layout.slots()) {
        SlotFrames cursor = cursors.get(slot);
        Vector first = cursor == null ? counts : cursor.compute(frames, scratch).withNulls(nulls);
        Vector[] columns = RowStates.padded(slot, first);
        System.arraycopy(columns, 0, states, slot.firstColumn(), columns.length);
      }
      return new Chunk(states, frames.count());
    };
  }

  private static boolean suits(Slot slot, Chunk arguments, boolean @Nullable [] skipped) {
    if (slot.fold() == Fold.COUNT) {
      return true;
    }
    if (!(arguments.column(0).withNulls(skipped) instanceof LongVector values)) {
      return false;
    }
    return switch (slot.fold()) {
      case MOMENTS, HASHES -> false;
      case SUM -> !isFloat(slot) || cannotOverflow(values, arguments.rowCount());
      case SQUARES ->
          slot.type().isFixedNumeric()
              && RowStates.hasNarrowSquares(KeyRange.measure(values, arguments.rowCount()));
      default -> true;
    };
  }

  private static boolean isFloat(Slot slot) {
    return slot.type().kind().isFloat();
  }

  private static boolean cannotOverflow(LongVector floats, int count) {
    for (int row = 0; row < count; row++) {
      double magnitude = Math.abs(floats.getDouble(row));
      if (magnitude > MAX_HARMLESS_FLOAT && Double.isFinite(magnitude) && !floats.isNull(row)) {
        return false;
      }
    }
    return true;
  }

  private LongVector counts(Frames frames, Scratch scratch) {
    long[] counts = scratch.longs(frames.count());
    Arrays.fill(counts, 0, frames.count(), 0);
    for (int piece = 0; piece < frames.pieceCount(); piece++) {
      int[] starts = frames.starts()[piece];
      int[] ends = frames.ends()[piece];
      for (int frame = 0; frame < frames.count(); frame++) {
        counts[frame] += kept.before(ends[frame]) - kept.before(starts[frame]);
      }
    }
    return Accumulator.bounded(counts, frames.count());
  }

  private static boolean[] areZero(long[] counts, int count, Scratch scratch) {
    boolean[] flags = scratch.booleans(count);
    for (int frame = 0; frame < count; frame++) {
      flags[frame] = counts[frame] == 0;
    }
    return flags;
  }
}
