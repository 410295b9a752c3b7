package io.sluice.exec.rows;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;

/// Compares pairs of rows one column at a time. NULL equals NULL here.
public final class KeyEquality {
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
    if (left.nulls() == null && right.nulls() == null) {
      if (order != ValueOrder.FLOAT
          && left instanceof LongVector leftLongs
          && right instanceof LongVector rightLongs) {
        markLongs(leftLongs.values(), leftRows, rightLongs.values(), rightRows, count, differs);
        return;
      }
      if (left instanceof TextVector leftText && right instanceof TextVector rightText) {
        markText(order, leftText, leftRows, rightText, rightRows, count, differs);
        return;
      }
    }
    for (int i = 0; i < count; i++) {
      boolean isLeftNull = left.isNull(leftRows[i]);
      differs[i] |=
          isLeftNull != right.isNull(rightRows[i])
              || !isLeftNull && order.compare(left, leftRows[i], right, rightRows[i]) != 0;
    }
  }

  private static void markLongs(
      long[] left, int[] leftRows, long[] right, int[] rightRows, int count, boolean[] differs) {
    for (int i = 0; i < count; i++) {
      differs[i] |= left[leftRows[i]] != right[rightRows[i]];
    }
  }

  private static void markText(
      ValueOrder order,
      TextVector left,
      int[] leftRows,
      TextVector right,
      int[] rightRows,
      int count,
      boolean[] differs) {
    boolean sharesEntries = left.entries() == right.entries();
    int[] leftOffsets = left.entries().offsets();
    int[] rightOffsets = right.entries().offsets();
    for (int i = 0; i < count; i++) {
      int leftEntry = left.entry(leftRows[i]);
      int rightEntry = right.entry(rightRows[i]);
      if (!differs[i] && !(sharesEntries && leftEntry == rightEntry)) {
        differs[i] =
            !Arrays.equals(
                    left.bytes(),
                    leftOffsets[leftEntry],
                    leftOffsets[leftEntry + 1],
                    right.bytes(),
                    rightOffsets[rightEntry],
                    rightOffsets[rightEntry + 1])
                && (order == ValueOrder.TEXT
                    || order.compare(left, leftRows[i], right, rightRows[i]) != 0);
      }
    }
  }
}
