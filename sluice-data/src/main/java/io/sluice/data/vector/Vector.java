package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import org.jspecify.annotations.Nullable;

/// The values of one column. A vector knows neither its SQL type nor its length: its arrays may be
/// longer than the rows in use. Nobody writes to a vector's arrays after handing it on.
public sealed interface Vector permits LongVector, WideVector, TextVector, CompressedTextVector {
  /// Which rows are NULL, or null when none is. The value of a NULL row is arbitrary.
  boolean @Nullable [] nulls();

  default boolean isNull(int row) {
    boolean[] nulls = nulls();
    return nulls != null && nulls[row];
  }

  /// The same values under other NULL flags.
  Vector withNulls(boolean @Nullable [] nulls);

  /// The rows at the first `count` positions. Text shares its bytes with this vector.
  Vector gather(int[] positions, int count, Allocator allocator);

  /// A copy of `count` rows from `from` on, which shares nothing that can be recycled.
  Vector copy(int from, int count, Allocator allocator);

  /// The first `count` rows in a form whose values can be read.
  default Vector decompress(int count, Allocator allocator) {
    return this;
  }
}
