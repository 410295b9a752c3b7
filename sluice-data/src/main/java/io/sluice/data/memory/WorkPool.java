package io.sluice.data.memory;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/// Shares a database's memory out among those that can do with less by using the disk: operators
/// that spill, and tables that have no directory. Thread-safe.
///
/// It deals in promises, so that an operator learns in good time that it must spill. The bytes are
/// charged to a [MemoryAccount] as they are taken.
public final class WorkPool {
  /// Each operator may count on this part of the pool, whatever the others hold.
  private static final int LEAST_SHARE_DIVISOR = 64;

  private final LongSupplier limitBytes;
  private final long maxHeapBytes;
  private final AtomicLong promisedBytes = new AtomicLong();
  private final AtomicLong keptBytes = new AtomicLong();

  WorkPool(LongSupplier limitBytes, long maxHeapBytes) {
    this.limitBytes = limitBytes;
    this.maxHeapBytes = maxHeapBytes;
  }

  /// @param maxBytes the session's `work_mem`
  public Grant newGrant(long maxBytes) {
    return new Grant(this, maxBytes);
  }

  /// Whether tables may keep so many more bytes in memory. Together they get half of the limit.
  public boolean tryKeep(long bytes) {
    if (keptBytes.addAndGet(bytes) <= limitBytes.getAsLong() / 2) {
      return true;
    }
    stopKeeping(bytes);
    return false;
  }

  public void stopKeeping(long bytes) {
    keptBytes.addAndGet(-bytes);
  }

  /// The last third is for scans, exchanges and the buffers of spilling itself.
  long capacityBytes() {
    return Math.min(limitBytes.getAsLong() - keptBytes.get(), maxHeapBytes) / 3 * 2;
  }

  /// The most for one that holds so much now. It leaves a quarter of what the others have left, so
  /// that one who comes later finds some.
  long shareBytes(long heldBytes) {
    long capacity = capacityBytes();
    long left = capacity - (promisedBytes.get() - heldBytes);
    return Math.max(left / 4 * 3, capacity / LEAST_SHARE_DIVISOR);
  }

  void promise(long bytes) {
    promisedBytes.addAndGet(bytes);
  }
}
