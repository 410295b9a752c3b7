package io.sluice.exec.rows;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Bytes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import org.jspecify.annotations.Nullable;

/// Compares pairs of rows one column at a time. NULL equals NULL here.
public final class KeyEquality {
  private static final int CACHED_BYTES = 1 << 19;

  private KeyEquality() {}

  /// Sets `differs[i]` where the values at `leftRows[i]` and `rightRows[i]` differ.
  public static void markDifferent(
      SqlType type,
      Vector left,
      int[] leftRows,
      Vector right,
      int[] rightRows,
      int count,
      boolean[] differs) {
    ValueOrder order = ValueOrder.of(type);
    boolean hasNulls = left.nulls() != null || right.nulls() != null;
    boolean[] unequal = hasNulls ? new boolean[count] : differs;
    if (order != ValueOrder.FLOAT
        && left instanceof LongVector leftLongs
        && right instanceof LongVector rightLongs) {
      markLongs(leftLongs.values(), leftRows, rightLongs.values(), rightRows, count, unequal);
    } else if (order == ValueOrder.TEXT
        && left instanceof TextVector leftText
        && right instanceof TextVector rightText) {
      markText(leftText, leftRows, rightText, rightRows, count, unequal);
    } else {
      for (int i = 0; i < count; i++) {
        unequal[i] |=
            !left.isNull(leftRows[i])
                && !right.isNull(rightRows[i])
                && order.compare(left, leftRows[i], right, rightRows[i]) != 0;
      }
    }
    if (hasNulls) {
      markWithNulls(left.nulls(), leftRows, right.nulls(), rightRows, unequal, differs);
    }
  }

  private static void markWithNulls(
      boolean @Nullable [] left,
      int[] leftRows,
      boolean @Nullable [] right,
      int[] rightRows,
      boolean[] unequal,
      boolean[] differs) {
    for (int i = 0; i < unequal.length; i++) {
      boolean isLeftNull = left != null && left[leftRows[i]];
      boolean isRightNull = right != null && right[rightRows[i]];
      differs[i] |= isLeftNull ^ isRightNull | !isLeftNull & unequal[i];
    }
  }

  private static void markLongs(
      long[] left, int[] leftRows, long[] right, int[] rightRows, int count, boolean[] differs) {
    for (int i = 0; i < count; i++) {
      differs[i] |= left[leftRows[i]] != right[rightRows[i]];
    }
  }

  private static void markText(
      TextVector left,
      int[] leftRows,
      TextVector right,
      int[] rightRows,
      int count,
      boolean[] differs) {
    byte[] leftBytes = left.bytes();
    byte[] rightBytes = right.bytes();
    int[] leftOffsets = left.entries().offsets();
    int[] rightOffsets = right.entries().offsets();
    // The right side is a table. Loops without branches fetch its rows, so that cache misses
    // overlap.
    for (int i = 0; i < count; i++) {
      int leftEntry = left.entry(leftRows[i]);
      int rightEntry = right.entry(rightRows[i]);
      differs[i] |=
          leftOffsets[leftEntry + 1] - leftOffsets[leftEntry]
              != rightOffsets[rightEntry + 1] - rightOffsets[rightEntry];
    }
    for (int i = 0; rightBytes.length > CACHED_BYTES && leftBytes.length > 0 && i < count; i++) {
      int leftEntry = left.entry(leftRows[i]);
      int start = leftOffsets[leftEntry];
      differs[i] |=
          start < leftOffsets[leftEntry + 1]
              & leftBytes[Math.min(start, leftBytes.length - 1)]
                  != rightBytes[Math.min(right.start(rightRows[i]), rightBytes.length - 1)];
    }
    for (int i = 0; i < count; i++) {
      int leftEntry = left.entry(leftRows[i]);
      int start = leftOffsets[leftEntry];
      differs[i] =
          differs[i]
              || !Bytes.areEqual(
                  leftBytes,
                  start,
                  rightBytes,
                  right.start(rightRows[i]),
                  leftOffsets[leftEntry + 1] - start);
    }
  }
}
