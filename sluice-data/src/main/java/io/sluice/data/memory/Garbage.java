package io.sluice.data.memory;

import java.util.concurrent.atomic.AtomicLong;

/// The arrays that a pool has let go to stay under `memory_limit`. A JVM whose heap may be far
/// larger than that limit would sooner grow than collect them. So one that runs only Sluice, which
/// `-Dsluice.collect=true` says, is asked to. Thread-safe.
final class Garbage {
  private static final boolean MAY_COLLECT = Boolean.getBoolean("sluice.collect");
  private static final long HEAP_SHARE_BYTES = Machine.heapShareBytes();
  private static final int LIMIT_DIVISOR = 4;
  private static final long MIN_BYTES = 64 << 20;

  private final AtomicLong bytes = new AtomicLong();

  /// The part of the limit that idle arrays leave to it.
  static long roomIn(long limitBytes) {
    return isCollected(limitBytes) ? limitBytes / LIMIT_DIVISOR : 0;
  }

  void add(long droppedBytes, long limitBytes) {
    if (droppedBytes > 0 && isCollected(limitBytes)) {
      long total = bytes.addAndGet(droppedBytes);
      if (total > Math.max(roomIn(limitBytes), MIN_BYTES) && bytes.compareAndSet(total, 0)) {
        System.gc();
      }
    }
  }

  private static boolean isCollected(long limitBytes) {
    return MAY_COLLECT && limitBytes < HEAP_SHARE_BYTES;
  }
}
