package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;

/// Turns stored values into those of a SQL type.
///
/// A stored boolean or number is one lane with its bits, sign-extended. Any other stored value is a
/// byte string.
record Conversion(SqlType type, Kernel kernel) {
  @FunctionalInterface
  interface Kernel {
    /// May overwrite the stored values, which have no NULLs and no codes.
    Vector apply(Vector stored, int count, Allocator allocator);
  }
}
