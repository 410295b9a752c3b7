package io.sluice.files.parquet;

import io.sluice.data.vector.Vector;

/// Reads one column of one row group.
interface VectorReader extends AutoCloseable {
  /// The next rows, good until the next call.
  Vector read(int rowCount);

  @Override
  void close();
}
