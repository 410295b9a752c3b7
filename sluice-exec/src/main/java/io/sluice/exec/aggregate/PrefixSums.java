package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Exact sums of ranges, as differences of running sums. Those have 128 bits only if 64 might not
/// do.
final class PrefixSums {
  private final long[] lows;
  private final long @Nullable [] highs;

  PrefixSums(LongVector vector, int count, Allocator allocator) {
    long[] values = vector.values();
    boolean[] nulls = vector.nulls();
    lows = allocator.longs(count + 1);
    lows[0] = 0;
    long magnitudes = 0;
    long sum = 0;
    for (int row = 0; row < count; row++) {
      long value = nulls != null && nulls[row] ? 0 : values[row];
      magnitudes |= value ^ value >> 63;
      sum += value;
      lows[row + 1] = sum;
    }
    highs = magnitudes < Long.MAX_VALUE / (count + 1) ? null : highHalves(lows, count, allocator);
  }

  Vector compute(Frames frames, Scratch scratch) {
    int count = frames.count();
    if (highs != null) {
      return computeWide(frames, highs, scratch);
    }
    long[] sums = scratch.longs(count);
    Arrays.fill(sums, 0, count, 0);
    for (int piece = 0; piece < frames.pieceCount(); piece++) {
      int[] starts = frames.starts()[piece];
      int[] ends = frames.ends()[piece];
      for (int frame = 0; frame < count; frame++) {
        sums[frame] += lows[ends[frame]] - lows[starts[frame]];
      }
    }
    return Accumulator.bounded(sums, count);
  }

  private Vector computeWide(Frames frames, long[] highHalves, Scratch scratch) {
    LaneVectorBuilder sums =
        new LaneVectorBuilder(SqlType.numeric(Numerics.MAX_PRECISION, 0), scratch, frames.count());
    for (int frame = 0; frame < frames.count(); frame++) {
      long low = 0;
      long high = 0;
      for (int piece = 0; piece < frames.pieceCount(); piece++) {
        int start = frames.starts()[piece][frame];
        int end = frames.ends()[piece][frame];
        long difference = lows[end] - lows[start];
        low += difference;
        high += highHalves[end] - highHalves[start] - isBelow(lows[end], lows[start]);
        high += isBelow(low, difference);
      }
      sums.appendWide(low, high, 0);
    }
    return sums.build();
  }

  private static long[] highHalves(long[] lows, int count, Allocator allocator) {
    long[] highs = allocator.longs(count + 1);
    highs[0] = 0;
    for (int row = 0; row < count; row++) {
      long value = lows[row + 1] - lows[row];
      highs[row + 1] = highs[row] + (value >> 63) + isBelow(lows[row + 1], lows[row]);
    }
    return highs;
  }

  private static int isBelow(long left, long right) {
    return Long.compareUnsigned(left, right) < 0 ? 1 : 0;
  }
}
