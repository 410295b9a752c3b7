package io.sluice.exec.spi;

import io.sluice.data.vector.Chunk;

/// Writes a file whose blocks are encoded in parallel and appended in order. The file gets its name
/// only at [#commit].
public interface BlockWriter {
  /// The rows of a full block, a multiple of [Chunk#MAX_ROWS].
  int rowsPerBlock();

  /// Starts a block, which one task fills. Thread-safe.
  Block newBlock(TaskContext task);

  /// Ends the file and puts it in place. There may have been no block.
  void commit();

  /// Removes what was written, unless it was committed. Always called, last.
  void close();

  interface Block {
    /// Takes a borrowed chunk.
    void add(Chunk chunk);

    /// Does the costly work, after the last chunk.
    void encode();

    /// Appends the block to the file and frees it. Calls come one at a time, from any task.
    void append();
  }
}
