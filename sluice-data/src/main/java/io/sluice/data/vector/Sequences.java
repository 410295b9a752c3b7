package io.sluice.data.vector;

import java.util.stream.LongStream;

/// Values that change by a fixed step, for up to [Chunk#MAX_ROWS] rows. The loops read row numbers
/// from a table, because the compiler does not vectorize one that widens its own counter.
public final class Sequences {
  private static final long[] ROWS = LongStream.range(0, Chunk.MAX_ROWS).toArray();

  private Sequences() {}

  public static void fill(long first, long step, int count, long[] out) {
    for (int row = 0; row < count; row++) {
      out[row] = first + ROWS[row] * step;
    }
  }

  public static boolean matches(long first, long step, int count, long[] values) {
    long deviations = 0;
    for (int row = 0; row < count; row++) {
      deviations |= values[row] ^ first + ROWS[row] * step;
    }
    return deviations == 0;
  }
}
