package io.sluice.exec.spi;

import io.sluice.plan.SortKey;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// The values of a sort's first key that can still be among its first rows. They get fewer as its
/// tasks work. Thread-safe.
public final class Cutoff {
  private final SortKey key;
  private final AtomicLong bound;

  /// The key's type compares as a `long`.
  public Cutoff(SortKey key) {
    this.key = key;
    bound = new AtomicLong(key.descending() ? Long.MIN_VALUE : Long.MAX_VALUE);
  }

  /// Hears that there are enough rows up to this value.
  public void tighten(long value) {
    bound.accumulateAndGet(value, key.descending() ? Math::max : Math::min);
  }

  public boolean isDescending() {
    return key.descending();
  }

  /// The last value that is still wanted.
  public long bound() {
    return bound.get();
  }

  /// Null while it rules nothing out.
  public ColumnFilter.@Nullable Range range(int ordinal, boolean mayBeNull) {
    long min = key.descending() ? bound.get() : Long.MIN_VALUE;
    long max = key.descending() ? Long.MAX_VALUE : bound.get();
    boolean isOpen = min == Long.MIN_VALUE && max == Long.MAX_VALUE;
    return isOpen || mayBeNull && key.nullsFirst()
        ? null
        : ColumnFilter.Range.optional(ordinal, min, max);
  }
}
