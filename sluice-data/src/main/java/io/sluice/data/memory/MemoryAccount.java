package io.sluice.data.memory;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Counts the bytes that a database, a query or an operator holds. A charge also counts against
/// every ancestor, and the root's limit covers the pool's idle arrays too. Thread-safe.
public final class MemoryAccount {
  /// Tables that make room leave this part of the limit free as well, for the charges that follow.
  private static final int ROOM_DIVISOR = 16;

  private static final Garbage GARBAGE = new Garbage();

  private final @Nullable MemoryAccount parent;
  private final ArrayPool pool;
  private final WorkPool work;
  private final AtomicLong usedBytes = new AtomicLong();
  private final AtomicLong peakBytes = new AtomicLong();
  private final AtomicLong idleNativeBytes;
  private volatile long limitBytes;

  private MemoryAccount(@Nullable MemoryAccount parent, ArrayPool pool, long limitBytes) {
    this.parent = parent;
    this.pool = pool;
    this.limitBytes = limitBytes;
    work = parent == null ? new WorkPool(this::limitBytes, Machine.heapShareBytes()) : parent.work;
    idleNativeBytes = parent == null ? new AtomicLong() : parent.idleNativeBytes;
  }

  public static MemoryAccount root(long limitBytes) {
    return new MemoryAccount(null, new ArrayPool(Machine.heapShareBytes()), limitBytes);
  }

  public MemoryAccount newChild() {
    return new MemoryAccount(this, pool, Long.MAX_VALUE);
  }

  public Lease newLease() {
    return new Lease(this);
  }

  /// Charges the bytes, or raises 53200 and charges nothing.
  public void reserve(long bytes) {
    charge(bytes);
    trimPool();
  }

  /// Makes the pool's idle arrays fit in what the limit has left.
  void trimPool() {
    if (parent == null) {
      GARBAGE.add(pool.trimTo(availableBytes() - Garbage.roomIn(limitBytes)), limitBytes);
    } else {
      parent.trimPool();
    }
  }

  void charge(long bytes) {
    if (parent != null) {
      parent.charge(bytes);
    }
    long used = usedBytes.addAndGet(bytes);
    if (used > limitBytes && parent == null && bytes < limitBytes) {
      work.makeRoom(() -> availableBytes() < limitBytes / ROOM_DIVISOR);
      used = usedBytes.get();
    }
    if (used > limitBytes) {
      release(bytes);
      throw new SluiceException(
              SqlState.OUT_OF_MEMORY,
              "out of memory: %d more bytes would exceed memory_limit (%d bytes)"
                  .formatted(bytes, limitBytes))
          .hint("Raise it with SET memory_limit.");
    }
    if (used > peakBytes.get()) {
      peakBytes.accumulateAndGet(used, Math::max);
    }
  }

  public void release(long bytes) {
    usedBytes.addAndGet(-bytes);
    if (parent != null) {
      parent.release(bytes);
    }
  }

  public long usedBytes() {
    return usedBytes.get();
  }

  /// How many more bytes this account and its ancestors would grant.
  public long availableBytes() {
    long own = limitBytes - usedBytes.get();
    return parent == null ? own : Math.min(own, parent.availableBytes());
  }

  /// Native memory that is kept for reuse and not charged, over all accounts with this one's root.
  public AtomicLong idleNativeBytes() {
    return idleNativeBytes;
  }

  public long peakBytes() {
    return peakBytes.get();
  }

  public long limitBytes() {
    return limitBytes;
  }

  public void setLimitBytes(long limitBytes) {
    this.limitBytes = limitBytes;
  }

  public WorkPool work() {
    return work;
  }

  public ArrayPool pool() {
    return pool;
  }
}
