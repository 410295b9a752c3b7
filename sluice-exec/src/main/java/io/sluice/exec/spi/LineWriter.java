package io.sluice.exec.spi;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;

/// Writes a file in which each row is a line that depends on no other row. So the node that has a
/// row can format it, and the node with the file need only append.
public interface LineWriter extends BlockWriter {
  /// Each row as it stands in the file, with its line end. Thread-safe.
  TextVector format(Chunk rows, Allocator allocator);

  /// Starts a block that takes chunks of one column: what [#format] gave.
  Block newBlockOfLines(TaskContext task);
}
