package io.sluice.exchange.link;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.chunk.ChunkCodec;
import io.sluice.exchange.chunk.SealedChunk;

/// One message of a link. Frames of one direction arrive in the order in which they were sent.
public sealed interface Frame {
  int epoch();

  /// From sender to receiver, numbered from zero so that a loss is noticed.
  sealed interface Forward extends Frame {
    long number();
  }

  /// The only frame that needs credit. Its chunk is borrowed for the call that delivers it.
  record Data(int epoch, long number, BatchIndex batch, SealedChunk chunk) implements Forward {
    /// What a chunk, and each of its columns, weighs in memory however few rows it has.
    private static final int OVERHEAD_BYTES = 256;

    /// The credit that it uses up. Both ends get the same number, whatever the chunk's form there.
    long costBytes() {
      Chunk rows = chunk.chunk();
      return ChunkCodec.encodedBytes(rows) + OVERHEAD_BYTES * (rows.columns().length + 1L);
    }
  }

  /// Closes the sender's batches before `frontier`. [BatchIndex#END] ends the link.
  record Advance(int epoch, long number, BatchIndex frontier) implements Forward {}

  /// From receiver to sender.
  sealed interface Backward extends Frame {}

  /// Admits data that costs this many more bytes.
  record Credit(int epoch, long bytes) implements Backward {}

  /// Someone is starving for the sender's next frame.
  record Demand(int epoch) implements Backward {}

  /// The receiver wants no more.
  record Cancel(int epoch) implements Backward {}
}
