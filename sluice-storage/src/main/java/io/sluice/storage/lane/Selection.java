package io.sluice.storage.lane;

import io.sluice.data.memory.Allocator;

/// The rows of one block that a scan still wants: as runs when those are long, and as ascending
/// positions otherwise or on demand.
public final class Selection {
  private static final int MIN_ROWS_PER_RUN = 24;

  private final int[] positions;

  /// The start and the end of each run.
  private final int[] edges = new int[2 * (Lane.MAX_ROWS / MIN_ROWS_PER_RUN + 1)];

  private int edgeCount;
  private boolean hasPositions;
  private int blockRows;
  private int count;

  public Selection(Allocator allocator) {
    positions = allocator.ints(Lane.MAX_ROWS);
  }

  public void setRange(int blockRows, int from, int to) {
    this.blockRows = blockRows;
    count = to - from;
    edges[0] = from;
    edges[1] = to;
    edgeCount = 2;
    hasPositions = false;
  }

  public int blockRows() {
    return blockRows;
  }

  public int count() {
    return count;
  }

  public boolean hasRuns() {
    return edgeCount > 0;
  }

  /// Without runs, each position counts as one.
  public int runCount() {
    return hasRuns() ? edgeCount / 2 : count;
  }

  public int runStart(int run) {
    return hasRuns() ? edges[2 * run] : positions[run];
  }

  public int runEnd(int run) {
    return hasRuns() ? edges[2 * run + 1] : positions[run] + 1;
  }

  public int[] positions() {
    if (!hasPositions) {
      for (int edge = 0, next = 0; edge < edgeCount; edge += 2) {
        int start = edges[edge];
        int length = edges[edge + 1] - start;
        for (int i = 0; i < length; i++) {
          positions[next + i] = start + i;
        }
        next += length;
      }
      hasPositions = true;
    }
    return positions;
  }

  /// Keeps those of the selected rows whose indexes among them are listed, in ascending order.
  public void retain(int[] indexes, int keptCount) {
    if (keptCount == count) {
      return;
    }
    if (count == blockRows) {
      System.arraycopy(indexes, 0, positions, 0, keptCount);
    } else {
      int[] rows = positions();
      for (int i = 0; i < keptCount; i++) {
        rows[i] = rows[indexes[i]];
      }
    }
    count = keptCount;
    edgeCount = 0;
    hasPositions = true;
  }

  /// Selects the rows of a bitmap in which bit `b` of word `w` is row `64 * w + b`, and which it
  /// overwrites.
  void setBitmap(long[] bitmap, int setBits) {
    count = setBits;
    int runCount = 0;
    long carry = 0;
    for (long word : bitmap) {
      runCount += Long.bitCount(word & ~(word << 1 | carry));
      carry = word >>> 63;
    }
    hasPositions = runCount * MIN_ROWS_PER_RUN > count;
    if (hasPositions) {
      edgeCount = 0;
      listBits(bitmap, positions);
      return;
    }
    carry = 0;
    for (int i = 0; i < bitmap.length; i++) {
      long word = bitmap[i];
      bitmap[i] = word ^ (word << 1 | carry);
      carry = word >>> 63;
    }
    edgeCount = 2 * runCount;
    if (carry != 0) {
      edges[edgeCount - 1] = Lane.MAX_ROWS;
    }
    listBits(bitmap, edges);
  }

  private static void listBits(long[] bitmap, int[] out) {
    int next = 0;
    for (int i = 0; i < bitmap.length; i++) {
      for (long word = bitmap[i]; word != 0; word &= word - 1) {
        out[next++] = i * Long.SIZE + Long.numberOfTrailingZeros(word);
      }
    }
  }
}
