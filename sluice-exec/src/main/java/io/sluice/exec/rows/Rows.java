package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.plan.Column;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Lists of row and column positions.
public final class Rows {
  private static final int[] ALL = IntStream.range(0, Chunk.MAX_ROWS).toArray();
  private static final int[] FIRST_ROW_REPEATED = new int[Chunk.MAX_ROWS];
  private static final LongVector ZEROS = (LongVector) constant(SqlType.BIGINT, 0L);

  private Rows() {}

  /// Row zero, a full chunk's worth of times. Nobody may write to it.
  public static int[] firstRowRepeated() {
    return FIRST_ROW_REPEATED;
  }

  /// Every row of a full chunk, in order. Nobody may write to it.
  public static int[] all() {
    return ALL;
  }

  /// A full chunk's worth of zeros.
  public static LongVector zeros() {
    return ZEROS;
  }

  /// A full chunk's worth of one value.
  public static Vector constant(SqlType type, @Nullable Object value) {
    return Values.repeat(type, value, Chunk.MAX_ROWS);
  }

  /// Whether the list names each of `rowCount` rows once, in order.
  public static boolean isAll(int[] rows, int count, int rowCount) {
    return count == rowCount && Arrays.equals(rows, 0, count, ALL, 0, count);
  }

  /// Writes those of `count` rows from `from` on whose flag is as wanted, and returns their number.
  public static int select(boolean[] flags, boolean wanted, int from, int count, int[] selected) {
    int flip = wanted ? 0 : 1;
    int found = 0;
    for (int row = from; row < from + count; row++) {
      selected[found] = row;
      found += (flags[row] ? 1 : 0) ^ flip;
    }
    return found;
  }

  /// Flags that are all false.
  public static boolean[] newFlags(int count, Allocator allocator) {
    boolean[] flags = allocator.booleans(count);
    Arrays.fill(flags, 0, count, false);
    return flags;
  }

  /// Where each wanted column stands among the available ones.
  public static int[] positions(List<Column> wanted, List<Column> available) {
    return wanted.stream().mapToInt(column -> position(column, available)).toArray();
  }

  public static int position(Column wanted, List<Column> available) {
    int position = available.indexOf(wanted);
    if (position < 0) {
      throw new IllegalArgumentException(wanted + " is not among " + available);
    }
    return position;
  }

  /// The first of so many rows from which on a test holds, or their number.
  public static int firstWhere(int count, IntPredicate holdsFromThereOn) {
    int low = 0;
    int high = count;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (holdsFromThereOn.test(middle)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }
}
