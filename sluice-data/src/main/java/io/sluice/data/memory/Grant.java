package io.sluice.data.memory;

import org.jspecify.annotations.Nullable;

/// The memory that one operator has been promised. It asks before it keeps rows, for all that they
/// will take at their peak, and spills when it is refused. Thread-safe.
public final class Grant implements AutoCloseable {
  private final WorkPool pool;
  private final @Nullable Grant whole;
  private final long maxBytes;
  private long heldBytes;
  private boolean isSpilling;

  Grant(WorkPool pool, long maxBytes) {
    this(pool, null, maxBytes);
  }

  private Grant(WorkPool pool, @Nullable Grant whole, long maxBytes) {
    this.whole = whole;
    this.pool = pool;
    this.maxBytes = maxBytes;
  }

  /// A grant within this one, for one of several pieces of work. It can count on half of its size.
  public Grant newPart(long partBytes) {
    return new Grant(pool, this, partBytes);
  }

  /// Holds so many more bytes, or none.
  public synchronized boolean tryAdd(long bytes) {
    if (heldBytes + bytes > allowedBytes()) {
      return false;
    }
    add(bytes);
    return true;
  }

  /// Holds bytes without which the operator cannot go on, so that the others make room.
  public synchronized void add(long bytes) {
    heldBytes += bytes;
    if (whole == null) {
      pool.promise(bytes);
    } else {
      whole.add(bytes);
    }
  }

  public void release(long bytes) {
    add(-bytes);
  }

  public synchronized long heldBytes() {
    return heldBytes;
  }

  /// The most that it could hold in all, at this moment.
  public synchronized long allowedBytes() {
    return whole == null
        ? Math.min(maxBytes, pool.shareBytes(heldBytes))
        : Math.clamp(whole.allowedBytes() - whole.heldBytes() + heldBytes, maxBytes / 2, maxBytes);
  }

  /// Counts it among those that spill, until it is closed.
  public synchronized void startSpilling() {
    if (whole != null) {
      whole.startSpilling();
    } else if (!isSpilling) {
      isSpilling = true;
      pool.countSpilling(1);
    }
  }

  /// What it should hold for long at most. Those that spill could each use all that they get, so
  /// they take equal parts, and the last to ask is not left with crumbs.
  public synchronized long fairBytes() {
    return Math.min(allowedBytes(), pool.equalShareBytes());
  }

  /// Releases everything. The grant can be used again.
  @Override
  public synchronized void close() {
    release(heldBytes);
    if (isSpilling) {
      isSpilling = false;
      pool.countSpilling(-1);
    }
  }
}
