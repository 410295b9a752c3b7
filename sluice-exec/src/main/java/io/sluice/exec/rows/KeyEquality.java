package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Prefetch;
import io.sluice.data.vector.ShortTexts;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Compares pairs of rows one column at a time. NULL equals NULL here.
public final class KeyEquality {

  private static final int MAX_BYTES_TO_COPY = 1 << 18;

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

  /// Whether two texts without NULLs are sure to be equal in all rows. Where that is expected,
  /// laying each end to end and comparing them whole takes half the time.
  public static boolean areAllEqual(
      TextVector left, TextVector right, int count, Allocator allocator) {
    long byteCount = left.byteCount(0, count);
    if (left.nulls() != null
        || right.nulls() != null
        || byteCount > MAX_BYTES_TO_COPY
        || byteCount != right.byteCount(0, count)) {
      return false;
    }
    TextEntries one = left.flat(count, allocator).entries();
    TextEntries other = right.flat(count, allocator).entries();
    return Arrays.equals(one.offsets(), 0, count + 1, other.offsets(), 0, count + 1)
        && Arrays.equals(one.bytes(), 0, (int) byteCount, other.bytes(), 0, (int) byteCount);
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

    if (right.bytes().length > Prefetch.MAX_CACHED_BYTES) {
      Prefetch.rows(right, rightRows, 0, count);
    }
    long total = 0;
    for (int i = 0; i < count; i++) {
      int length = left.end(leftRows[i]) - left.start(leftRows[i]);
      total += length;
      differs[i] |= length != right.end(rightRows[i]) - right.start(rightRows[i]);
    }
    int usual = (int) (total / Math.max(count, 1) * 3 / 2);
    byte[] leftBytes = left.bytes();
    byte[] rightBytes = right.bytes();
    for (int i = 0; i < count; i++) {
      int leftStart = left.start(leftRows[i]);
      int length = differs[i] ? 0 : left.end(leftRows[i]) - leftStart;
      differs[i] |=
          ShortTexts.differ(
              leftBytes, leftStart, rightBytes, right.start(rightRows[i]), length, usual);
    }
  }
}
