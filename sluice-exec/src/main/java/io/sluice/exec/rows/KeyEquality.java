package io.sluice.exec.rows;

import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Bytes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.ShortTexts;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import org.jspecify.annotations.Nullable;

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
    boolean hasNulls = left.nulls() != null || right.nulls() != null;
    boolean[] unequal = hasNulls ? new boolean[count] : differs;
    if (order != ValueOrder.FLOAT
        && left instanceof LongVector leftLongs
        && right instanceof LongVector rightLongs) {
      markLongs(leftLongs.values(), leftRows, rightLongs.values(), rightRows, count, unequal);
    } else if (order == ValueOrder.WIDE_NUMERIC
        && left instanceof WideVector leftWide
        && right instanceof WideVector rightWide) {
      markLongs(leftWide.low(), leftRows, rightWide.low(), rightRows, count, unequal);
      markLongs(leftWide.high(), leftRows, rightWide.high(), rightRows, count, unequal);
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

  /// The right side is a table. Short texts take no branch that depends on its rows, so that cache
  /// misses overlap.
  private static void markText(
      TextVector left,
      int[] leftRows,
      TextVector right,
      int[] rightRows,
      int count,
      boolean[] differs) {
    byte[] leftBytes = left.bytes();
    byte[] rightBytes = right.bytes();
    int longest = 0;
    for (int i = 0; i < count; i++) {
      int length = left.end(leftRows[i]) - left.start(leftRows[i]);
      longest = Math.max(longest, length);
      differs[i] |= length != right.end(rightRows[i]) - right.start(rightRows[i]);
    }
    int lastLeftStart = leftBytes.length - ShortTexts.MAX_BYTES;
    int lastRightStart = rightBytes.length - ShortTexts.MAX_BYTES;
    for (int i = 0; i < count; i++) {
      int leftStart = left.start(leftRows[i]);
      int rightStart = right.start(rightRows[i]);
      int length = Math.min(left.end(leftRows[i]) - leftStart, ShortTexts.MAX_BYTES);
      differs[i] |=
          leftStart <= lastLeftStart && rightStart <= lastRightStart
              ? ShortTexts.differ(leftBytes, leftStart, rightBytes, rightStart, length, longest)
              : !differs[i]
                  && !Bytes.areEqual(leftBytes, leftStart, rightBytes, rightStart, length);
    }
    for (int i = 0; longest > ShortTexts.MAX_BYTES && i < count; i++) {
      int leftStart = left.start(leftRows[i]) + ShortTexts.MAX_BYTES;
      int length = left.end(leftRows[i]) - leftStart;
      if (length > 0 && !differs[i]) {
        differs[i] =
            !Bytes.areEqual(
                leftBytes,
                leftStart,
                rightBytes,
                right.start(rightRows[i]) + ShortTexts.MAX_BYTES,
                length);
      }
    }
  }
}
