package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Vector;

/// Decodes the values of one page, in the stored form that [Conversion] describes.
@FunctionalInterface
interface ValueDecoder {
  Vector read(int count, Allocator allocator);
}
