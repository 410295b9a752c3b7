package io.sluice.data.memory;

import static java.util.Objects.requireNonNull;

import java.lang.ref.PhantomReference;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;

/// Bytes of one database, which also count in a total for the JVM, since all share its memory.
/// Thread-safe.
final class JvmCount {
  enum Total {
    LENT,
    RETAINED,
    PROMISED,
    NATIVE
  }

  private static final AtomicLongArray TOTALS = new AtomicLongArray(Total.values().length);
  private static final Map<Reference<JvmCount>, Runnable> REFUNDS = new ConcurrentHashMap<>();
  private static final ReferenceQueue<JvmCount> COLLECTED = new ReferenceQueue<>();

  private final int total;
  private final AtomicLong own = new AtomicLong();

  /// A database that nobody closes stops counting once it has been collected. A `Cleaner` would
  /// leave a thread in the host.
  JvmCount(Total total) {
    this.total = total.ordinal();
    AtomicLong bytes = own;
    REFUNDS.put(
        new PhantomReference<>(this, COLLECTED),
        () -> TOTALS.addAndGet(total.ordinal(), -bytes.get()));
    for (Reference<?> gone; (gone = COLLECTED.poll()) != null; ) {
      requireNonNull(REFUNDS.remove(gone)).run();
    }
  }

  void add(long bytes) {
    own.addAndGet(bytes);
    TOTALS.addAndGet(total, bytes);
  }

  long own() {
    return own.get();
  }

  long total() {
    return TOTALS.get(total);
  }
}
