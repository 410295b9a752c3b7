package io.sluice.files.format;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;

/// Turns rows into the bytes of one file: a header, blocks and a footer.
public interface FileEncoder {
  int rowsPerBlock();

  void writeHeader(OutputFile file);

  /// Thread-safe. The block's arrays lie in the lease.
  Block newBlock(Lease lease, int expectedRows);

  void writeFooter(OutputFile file);

  /// About how much heap the encoder keeps for its footer.
  default long footerBytes() {
    return 0;
  }

  interface Block {
    void add(Chunk chunk);

    /// Follows the last chunk. Different blocks may be encoded at once.
    void encode();

    /// Calls come one at a time, in the file's order.
    void writeTo(OutputFile file);
  }
}
