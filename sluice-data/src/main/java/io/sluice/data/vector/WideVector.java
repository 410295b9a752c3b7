package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Values of two or three lanes each: intervals and large or variable numerics.
public record WideVector(long[][] lanes, boolean @Nullable [] nulls) implements Vector {
  public long[] low() {
    return lanes[0];
  }

  public long[] high() {
    return lanes[1];
  }

  /// A variable numeric's scales, each with its inexact flag.
  public long[] scales() {
    return lanes[2];
  }

  @Override
  public WideVector withNulls(boolean @Nullable [] nulls) {
    return new WideVector(lanes, nulls);
  }

  @Override
  public WideVector gather(int[] positions, int count, Allocator allocator) {
    long[][] gathered = new long[lanes.length][];
    Arrays.setAll(gathered, lane -> Lanes.gather(lanes[lane], positions, count, allocator));
    return new WideVector(gathered, Nulls.gather(nulls, positions, count, allocator));
  }

  @Override
  public WideVector copy(int from, int count, Allocator allocator) {
    long[][] copied = new long[lanes.length][];
    Arrays.setAll(copied, lane -> Lanes.copy(lanes[lane], from, count, allocator));
    return new WideVector(copied, Nulls.copy(nulls, from, count, allocator));
  }
}
