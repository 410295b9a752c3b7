package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Floats;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Ranges of a lane under a [LaneOperator], which has no inverse, or none that is exact.
///
/// A range that only adds rows to the one before goes on from its value. Any other is the end of
/// one block, whole blocks and the start of another, which an index gives in three steps.
final class LaneRanges {
  private static final int BLOCK_BITS = 4;
  private static final int BLOCK_ROWS = 1 << BLOCK_BITS;
  private static final int MAX_ROWS_TO_SCAN = 8;

  private final LaneOperator operator;
  private final boolean isFloat;
  private final boolean holdsRanks;
  private final long[] values;
  private final int rowCount;
  private final Lease lease;
  private @Nullable Index index;

  LaneRanges(Slot slot, LongVector vector, int rowCount, Lease lease) {
    operator = LaneOperator.of(slot.fold());
    isFloat = slot.type().kind().isFloat();
    holdsRanks = isFloat && operator != LaneOperator.FLOAT_SUM;
    this.rowCount = rowCount;
    this.lease = lease;
    long[] lane =
        holdsRanks ? LaneExtreme.floatRanks(vector.values(), rowCount, lease) : vector.values();
    boolean[] nulls = vector.nulls();
    values = nulls == null || holdsRanks ? lane : lease.longs(rowCount);
    for (int row = 0; nulls != null && row < rowCount; row++) {
      values[row] = nulls[row] ? operator.identity : lane[row];
    }
  }

  LaneFrames.SlotFrames newCursor() {
    return new Cursor();
  }

  private long scan(long initial, int from, int to) {
    long result = initial;
    for (int row = from; row < to; row++) {
      result = operator.apply(result, values[row]);
    }
    return result;
  }

  /// A call has at most one such lane, so nothing else takes from the lease by now.
  private synchronized Index index() {
    if (index == null) {
      index = new Index();
    }
    return index;
  }

  private final class Cursor implements LaneFrames.SlotFrames {
    /// Whole partitions and running frames read each row once, and so never need the index.
    private long rowsLeftToScan = rowCount;

    private @Nullable Index known;
    private int lastStart;
    private int lastEnd;
    private long lastValue = operator.identity;

    @Override
    public Vector compute(Frames frames, Scratch scratch) {
      int count = frames.count();
      long[] results = scratch.longs(count);
      for (int piece = 0; piece < frames.pieceCount(); piece++) {
        int[] starts = frames.starts()[piece];
        int[] ends = frames.ends()[piece];
        for (int frame = 0; frame < count; frame++) {
          long value = valueOf(starts[frame], ends[frame]);
          results[frame] = piece == 0 ? value : operator.apply(results[frame], value);
        }
      }
      for (int frame = 0; holdsRanks && frame < count; frame++) {
        results[frame] = Floats.flipNegative(results[frame]);
      }
      return isFloat ? new LongVector(results, null) : Accumulator.bounded(results, count);
    }

    private long valueOf(int start, int end) {
      boolean goesOn = start == lastStart && end >= lastEnd;
      int from = goesOn ? lastEnd : start;
      if (end - from <= MAX_ROWS_TO_SCAN || mayScan(end - from)) {
        lastValue = scan(goesOn ? lastValue : operator.identity, from, end);
      } else {
        if (known == null) {
          known = index();
        }
        lastValue = known.valueOf(start, end);
      }
      lastStart = start;
      lastEnd = end;
      return lastValue;
    }

    private boolean mayScan(int rows) {
      rowsLeftToScan -= rows;
      return rowsLeftToScan >= 0;
    }
  }

  private final class Index {
    /// From the start of a row's block to the row, and from the row to the block's end.
    private final long[] heads = lease.longs(rowCount);

    private final long[] tails = lease.longs(rowCount);

    /// A disjoint sparse table of blocks. Level `k` cuts them into runs of `2^k`, and pairs those.
    /// Each block has the value from itself to the middle of its pair.
    private final long[][] levels;

    Index() {
      for (int from = 0; from < rowCount; from += BLOCK_ROWS) {
        int to = Math.min(from + BLOCK_ROWS, rowCount);
        runForwards(values, from, to, heads);
        runBackwards(values, from, to, tails);
      }
      int blockCount = Math.ceilDiv(rowCount, BLOCK_ROWS);
      levels = new long[levelOf(0, blockCount) + 1][];
      Arrays.setAll(levels, _ -> lease.longs(blockCount));
      long[] blocks = levels[0];
      for (int block = 0; block < blockCount; block++) {
        blocks[block] = tails[block << BLOCK_BITS];
      }
      for (int level = 1; level < levels.length; level++) {
        int run = 1 << level;
        for (int middle = run; middle < blockCount; middle += 2 * run) {
          runBackwards(blocks, middle - run, middle, levels[level]);
          runForwards(blocks, middle, Math.min(middle + run, blockCount), levels[level]);
        }
      }
    }

    long valueOf(int start, int end) {
      int first = (start >> BLOCK_BITS) + 1;
      int last = ((end - 1) >> BLOCK_BITS) - 1;
      if (first > last + 1) {
        return scan(operator.identity, start, end);
      }
      long result = tails[start];
      if (first == last) {
        result = operator.apply(result, levels[0][first]);
      } else if (first < last) {
        long[] level = levels[levelOf(first, last)];
        result = operator.apply(result, operator.apply(level[first], level[last]));
      }
      return operator.apply(result, heads[end - 1]);
    }

    /// Where two different blocks lie on either side of a middle.
    private static int levelOf(int first, int last) {
      return Integer.SIZE - 1 - Integer.numberOfLeadingZeros(first ^ last);
    }

    private void runForwards(long[] source, int from, int to, long[] out) {
      long result = operator.identity;
      for (int i = from; i < to; i++) {
        result = operator.apply(result, source[i]);
        out[i] = result;
      }
    }

    private void runBackwards(long[] source, int from, int to, long[] out) {
      long result = operator.identity;
      for (int i = to - 1; i >= from; i--) {
        result = operator.apply(source[i], result);
        out[i] = result;
      }
    }
  }
}
