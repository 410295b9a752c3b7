package io.sluice.exec.aggregate;

/// The rows that each of up to a chunk's worth of results is computed from, as ranges.
///
/// @param starts for each piece of a frame, in ascending order, each frame's first row
/// @param ends likewise, the row after the last; never less than the start
public record Frames(int[][] starts, int[][] ends, int count) {
  int pieceCount() {
    return starts.length;
  }

  /// The rows of all frames together.
  long totalLength() {
    long total = 0;
    for (int piece = 0; piece < pieceCount(); piece++) {
      for (int frame = 0; frame < count; frame++) {
        total += ends[piece][frame] - starts[piece][frame];
      }
    }
    return total;
  }

  int longestPiece() {
    int longest = 0;
    for (int piece = 0; piece < pieceCount(); piece++) {
      for (int frame = 0; frame < count; frame++) {
        longest = Math.max(longest, ends[piece][frame] - starts[piece][frame]);
      }
    }
    return longest;
  }
}
