package io.sluice.storage.lane;

import io.sluice.data.vector.Sequences;
import io.sluice.exec.rows.KeyRange;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;

/// Up to [#MAX_ROWS] `long`s in one encoding. The bytes are little-endian and hold no addresses, so
/// they can be written to a file and mapped as they are.
public sealed interface Lane permits Lane.Constant, Lane.Sequence, Lane.Runs, PackedLane {
  /// Part of the format, since it shapes a [PackedLane].
  int MAX_ROWS = 2048;

  ValueLayout.OfLong WORD = ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  long min();

  long max();

  long get(int row);

  /// Writes the values to the start of `out`, and may overwrite it up to [#MAX_ROWS].
  void unpack(int rowCount, long[] out);

  /// Writes the values at the first `count` positions to `out`, from `at` on.
  default void gather(int[] positions, int count, long[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = get(positions[i]);
    }
  }

  record Constant(long value) implements Lane {
    @Override
    public long min() {
      return value;
    }

    @Override
    public long max() {
      return value;
    }

    @Override
    public long get(int row) {
      return value;
    }

    @Override
    public void unpack(int rowCount, long[] out) {
      Arrays.fill(out, 0, rowCount, value);
    }
  }

  /// Values that change by the same step from row to row.
  record Sequence(long first, long step, long min, long max) implements Lane {
    public static Sequence of(long first, long step, int rowCount) {
      long last = first + step * (rowCount - 1);
      return new Sequence(first, step, Math.min(first, last), Math.max(first, last));
    }

    @Override
    public long get(int row) {
      return first + step * row;
    }

    @Override
    public void unpack(int rowCount, long[] out) {
      Sequences.fill(first, step, rowCount, out);
    }
  }

  /// Runs of equal values, each as two words: the value and the row after its last.
  record Runs(MemorySegment data, long min, long max) implements Lane {
    static final int BYTES_PER_RUN = 2 * Long.BYTES;

    @Override
    public long get(int row) {
      int low = 0;
      int high = Math.min(row, runCount() - 1);
      while (low < high) {
        int middle = low + high >>> 1;
        if (end(middle) <= row) {
          low = middle + 1;
        } else {
          high = middle;
        }
      }
      return value(low);
    }

    @Override
    public void unpack(int rowCount, long[] out) {
      for (int run = 0, row = 0; row < rowCount; row = end(run++)) {
        Arrays.fill(out, row, end(run), value(run));
      }
    }

    @Override
    public void gather(int[] positions, int count, long[] out, int at) {
      for (int i = 0, run = 0; i < count; i++) {
        while (end(run) <= positions[i]) {
          run++;
        }
        out[at + i] = value(run);
      }
    }

    /// Sets the bits of the rows from `low` to `high`, and clears those of the others.
    void markRows(long low, long high, long[] bitmap) {
      Arrays.fill(bitmap, 0);
      // First the rows are marked that differ from the one before, and then those marks are added
      // up.
      long last = 0;
      for (int run = 0, row = 0; run < runCount(); row = end(run++)) {
        long isInside = KeyRange.covers(low, high - low, value(run));
        bitmap[row >>> 6] |= (isInside ^ last) << row;
        last = isInside;
      }
      long carry = 0;
      for (int i = 0; i < bitmap.length; i++) {
        long word = bitmap[i];
        for (int shift = 1; shift < Long.SIZE; shift *= 2) {
          word ^= word << shift;
        }
        bitmap[i] = word ^ carry;
        carry = bitmap[i] >> 63;
      }
    }

    private int runCount() {
      return (int) (data.byteSize() / BYTES_PER_RUN);
    }

    private long value(int run) {
      return data.getAtIndex(WORD, 2L * run);
    }

    private int end(int run) {
      return (int) data.getAtIndex(WORD, 2L * run + 1);
    }
  }
}
