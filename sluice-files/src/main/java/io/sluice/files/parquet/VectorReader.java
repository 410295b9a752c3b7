package io.sluice.files.parquet;

import io.sluice.data.vector.Vector;

/// Reads one column of one row group.
@FunctionalInterface
interface VectorReader {
  /// The next rows, good until the next call.
  Vector read(int rowCount);
}
