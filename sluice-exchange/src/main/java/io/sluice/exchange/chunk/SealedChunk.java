package io.sluice.exchange.chunk;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/// A chunk that never changes, shared by counting references. Its arrays go back to the pool when
/// the count reaches zero.
public final class SealedChunk {
  /// A guess at the objects around the arrays, so that even a chunk without columns weighs
  /// something.
  private static final int OVERHEAD_BYTES = 256;

  private final Chunk chunk;
  private final Lease lease;
  private final MemoryAccount account;
  private final long sizeBytes;
  private final AtomicInteger references = new AtomicInteger(1);
  private boolean isAbandoned;

  private SealedChunk(MemoryAccount account, Function<Allocator, Chunk> filler) {
    this.account = account;
    lease = account.newLease();
    try {
      chunk = filler.apply(lease);
      account.reserve(OVERHEAD_BYTES);
    } catch (RuntimeException | Error failure) {
      lease.close();
      throw failure;
    }
    sizeBytes = lease.heldBytes() + OVERHEAD_BYTES;
  }

  /// Copies only the rows in use, so a sparse selection pins no large buffer.
  public static SealedChunk copyOf(Chunk borrowed, MemoryAccount account) {
    return new SealedChunk(account, allocator -> borrowed.copy(0, borrowed.rowCount(), allocator));
  }

  public static SealedChunk decode(ByteBuffer encoded, MemoryAccount account) {
    return new SealedChunk(account, allocator -> ChunkCodec.decode(encoded, allocator));
  }

  public Chunk chunk() {
    assert references.get() > 0 : "the chunk's arrays were recycled";
    return chunk;
  }

  public long sizeBytes() {
    return sizeBytes;
  }

  /// Only a holder of a reference may take another.
  public SealedChunk retain() {
    int before = references.getAndIncrement();
    assert before > 0 : "retained after its last release";
    return this;
  }

  /// Leaves its arrays to the garbage collector in the end. Only a holder of a reference may ask.
  public void abandon() {
    isAbandoned = true;
  }

  public void release() {
    int left = references.decrementAndGet();
    assert left >= 0 : "released more often than retained";
    if (left == 0) {
      account.release(OVERHEAD_BYTES);
      if (isAbandoned) {
        lease.abandon();
      } else {
        lease.close();
      }
    }
  }
}
