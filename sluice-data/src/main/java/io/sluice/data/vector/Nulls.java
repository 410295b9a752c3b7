package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import org.jspecify.annotations.Nullable;

/// Operations on NULL flags, where a null array means that no row is NULL.
public final class Nulls {
  private Nulls() {}

  public static boolean @Nullable [] gather(
      boolean @Nullable [] nulls, int[] positions, int count, Allocator allocator) {
    if (nulls == null) {
      return null;
    }
    boolean[] gathered = allocator.booleans(count);
    for (int i = 0; i < count; i++) {
      gathered[i] = nulls[positions[i]];
    }
    return gathered;
  }

  public static boolean @Nullable [] copy(
      boolean @Nullable [] nulls, int from, int count, Allocator allocator) {
    if (nulls == null) {
      return null;
    }
    boolean[] copied = allocator.booleans(count);
    System.arraycopy(nulls, from, copied, 0, count);
    return copied;
  }

  /// The rows that are NULL on either side. The result may be one of the inputs.
  public static boolean @Nullable [] union(
      boolean @Nullable [] left, boolean @Nullable [] right, int count, Allocator allocator) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    boolean[] either = allocator.booleans(count);
    for (int row = 0; row < count; row++) {
      either[row] = left[row] | right[row];
    }
    return either;
  }
}
