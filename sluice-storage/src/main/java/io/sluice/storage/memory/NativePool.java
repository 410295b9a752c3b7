package io.sluice.storage.memory;

import io.sluice.data.memory.MemoryAccount;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// Cuts slabs of native memory into extents, and keeps freed ones, since touching fresh pages costs
/// more than writing a table. What is in use is charged to the account. Thread-safe.
public final class NativePool implements AutoCloseable {
  static final int ALIGNMENT = 64;
  private static final long MIN_SLAB_BYTES = 64 << 10;
  private static final long MAX_SLAB_BYTES = 4 << 20;

  record Slab(long id, Arena arena, MemorySegment memory) {
    Extent whole() {
      return new Extent(this, 0, memory.byteSize());
    }
  }

  record Extent(Slab slab, long offset, long size) {
    Extent head(long bytes) {
      return new Extent(slab, offset, bytes);
    }

    Extent tail(long skippedBytes) {
      return new Extent(slab, offset + skippedBytes, size - skippedBytes);
    }

    boolean precedes(Extent next) {
      return slab == next.slab && offset + size == next.offset;
    }
  }

  private record Fit(long size, long slabId, long offset) {
    static final Comparator<Fit> ORDER =
        Comparator.comparingLong(Fit::size)
            .thenComparingLong(Fit::slabId)
            .thenComparingLong(Fit::offset);

    static Fit of(Extent extent) {
      return new Fit(extent.size(), extent.slab().id(), extent.offset());
    }
  }

  private final MemoryAccount account;
  private final Map<Long, Slab> slabs = new HashMap<>();
  private final NavigableMap<Fit, Extent> idleBySize = new TreeMap<>(Fit.ORDER);
  private final NavigableSet<Extent> idleByPlace =
      new TreeSet<>(
          Comparator.<Extent>comparingLong(extent -> extent.slab().id())
              .thenComparingLong(Extent::offset));
  private long nextSlabId;
  private long pooledBytes;
  private long idleBytes;
  private long chargedBytes;
  private boolean isClosed;

  public NativePool(MemoryAccount account) {
    this.account = account;
  }

  /// The native memory held, in use or idle.
  public synchronized long pooledBytes() {
    return pooledBytes;
  }

  /// Gives empty slabs back to the system while more is idle, in all pools together, than a quarter
  /// of what the account has left, or than `mostIdleBytes`.
  public synchronized void shrink(long mostIdleBytes) {
    long maxIdleBytes = Math.min(account.availableBytes() / 4, mostIdleBytes);
    Iterator<Slab> candidates = slabs.values().iterator();
    while (account.idleNativeBytes().get() > maxIdleBytes && candidates.hasNext()) {
      Slab slab = candidates.next();
      if (idleBySize.containsKey(Fit.of(slab.whole()))) {
        removeIdle(slab.whole());
        candidates.remove();
        pooledBytes -= slab.memory().byteSize();
        slab.arena().close();
      }
    }
  }

  /// Frees everything, also what is in use. Reading a block then fails.
  @Override
  public synchronized void close() {
    refund(chargedBytes);
    isClosed = true;
    slabs.values().forEach(slab -> slab.arena().close());
    slabs.clear();
    idleBySize.clear();
    idleByPlace.clear();
    pooledBytes = 0;
    countIdle(-idleBytes);
  }

  /// An extent of `minBytes` to `maxBytes`, both aligned. Accepting less puts holes to use.
  Extent allocate(long minBytes, long maxBytes) {
    charge(maxBytes);
    long takenBytes = 0;
    try {
      Extent extent = takeIdle(minBytes, maxBytes);
      if (extent == null) {
        extent = takeNewSlab(maxBytes);
      }
      takenBytes = extent.size();
      return extent;
    } finally {
      refund(maxBytes - takenBytes);
    }
  }

  synchronized void free(Extent extent) {
    if (isClosed || extent.size() == 0) {
      return;
    }
    refund(extent.size());
    Extent before = idleByPlace.lower(extent);
    Extent after = idleByPlace.higher(extent);
    Extent joined = extent;
    if (before != null && before.precedes(extent)) {
      removeIdle(before);
      joined = before.head(before.size() + extent.size());
    }
    if (after != null && extent.precedes(after)) {
      removeIdle(after);
      joined = joined.head(joined.size() + after.size());
    }
    addIdle(joined);
  }

  /// Charges for other memory that goes when the pool does.
  public void charge(long bytes) {
    // To make room, the account may free extents of this pool or another.
    account.reserve(bytes);
    synchronized (this) {
      if (isClosed) {
        account.release(bytes);
      }
      checkOpen();
      chargedBytes += bytes;
    }
  }

  public synchronized void refund(long bytes) {
    if (!isClosed) {
      account.release(bytes);
      chargedBytes -= bytes;
    }
  }

  private synchronized @Nullable Extent takeIdle(long minBytes, long maxBytes) {
    Map.Entry<Fit, Extent> best = idleBySize.ceilingEntry(new Fit(minBytes, 0, 0));
    if (best == null) {
      return null;
    }
    Extent found = best.getValue();
    removeIdle(found);
    return split(found, Math.min(found.size(), maxBytes));
  }

  /// Slabs grow with the pool, so a small database stays small. Clearing one is slow, and happens
  /// outside the lock.
  @SuppressWarnings("MustBeClosedChecker") // The pool closes the arena, in shrink or close.
  private Extent takeNewSlab(long bytes) {
    long slabBytes = Math.max(bytes, Math.clamp(pooledBytes(), MIN_SLAB_BYTES, MAX_SLAB_BYTES));
    Arena arena = Arena.ofShared();
    MemorySegment memory = arena.allocate(slabBytes, ALIGNMENT);
    synchronized (this) {
      if (isClosed) {
        arena.close();
      }
      checkOpen();
      Slab slab = new Slab(nextSlabId++, arena, memory);
      slabs.put(slab.id(), slab);
      pooledBytes += slabBytes;
      return split(slab.whole(), bytes);
    }
  }

  private Extent split(Extent extent, long takenBytes) {
    if (takenBytes < extent.size()) {
      addIdle(extent.tail(takenBytes));
    }
    return extent.head(takenBytes);
  }

  private void addIdle(Extent extent) {
    idleBySize.put(Fit.of(extent), extent);
    idleByPlace.add(extent);
    countIdle(extent.size());
  }

  private void removeIdle(Extent extent) {
    idleBySize.remove(Fit.of(extent));
    idleByPlace.remove(extent);
    countIdle(-extent.size());
  }

  private void countIdle(long bytes) {
    idleBytes += bytes;
    account.idleNativeBytes().addAndGet(bytes);
  }

  private void checkOpen() {
    if (isClosed) {
      throw new IllegalStateException("the store is closed");
    }
  }
}
