package io.sluice.exchange;

import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.spool.Spool;
import org.jspecify.annotations.Nullable;

/// One chunk's place in an exchange, whether the chunk is resident or spooled. Slots compare in the
/// order in which they will be read. Guarded by the exchange's lock.
final class Slot implements Comparable<Slot> {
  /// What a slot costs while its chunk is spooled.
  static final int METADATA_BYTES = 128;

  final BatchIndex batch;
  final long sizeBytes;
  private final long arrival;
  @Nullable SealedChunk chunk;
  Spool.@Nullable Extent extent;
  boolean isDropped;

  Slot(BatchIndex batch, long arrival, SealedChunk chunk) {
    this.batch = batch;
    this.arrival = arrival;
    this.chunk = chunk;
    sizeBytes = chunk.sizeBytes();
  }

  @Override
  public int compareTo(Slot other) {
    int byBatch = batch.compareTo(other.batch);
    return byBatch != 0 ? byBatch : Long.compare(arrival, other.arrival);
  }
}
