package io.sluice.data.vector;

/// Brings text into cache by reading a little of it. In such short loops the misses overlap, which
/// they do not in the loops that work on the text.
public final class Prefetch {
  public static final int CACHE_LINE_BYTES = 64;

  /// Of more text than this, little is in any cache.
  public static final int MAX_CACHED_BYTES = 1 << 23;

  /// Keeps the compiler from dropping the reads.
  @SuppressWarnings("unused")
  private static int sink;

  private Prefetch() {}

  public static void all(byte[] bytes) {
    int sum = 0;
    for (int at = 0; at < bytes.length; at += CACHE_LINE_BYTES) {
      sum += bytes[at];
    }
    sink = sum;
  }

  /// Reads where each of some rows begins, and half a line further on.
  public static void rows(TextVector text, int[] rows, int from, int count) {
    byte[] bytes = text.bytes();
    int last = bytes.length - 1;
    int sum = 0;
    for (int i = from; last >= 0 && i < from + count; i++) {
      int start = text.start(rows[i]);
      sum += bytes[Math.min(start, last)] + bytes[Math.min(start + CACHE_LINE_BYTES / 2 - 1, last)];
    }
    sink = sum;
  }
}
