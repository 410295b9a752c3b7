package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;

/// Loops over one lane.
final class Lanes {
  private Lanes() {}

  static long[] gather(long[] lane, int[] positions, int count, Allocator allocator) {
    long[] gathered = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      gathered[i] = lane[positions[i]];
    }
    return gathered;
  }

  static long[] copy(long[] lane, int from, int count, Allocator allocator) {
    long[] copied = allocator.longs(count);
    System.arraycopy(lane, from, copied, 0, count);
    return copied;
  }
}
