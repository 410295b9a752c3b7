package io.sluice.data.memory;

/// The memory that one operator has been promised. It asks before it keeps rows, for all that they
/// will take at their peak, and spills when it is refused. Thread-safe.
public final class Grant implements AutoCloseable {
  private final WorkPool pool;
  private final long maxBytes;
  private long heldBytes;
  private boolean isSpilling;

  Grant(WorkPool pool, long maxBytes) {
    this.pool = pool;
    this.maxBytes = maxBytes;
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
    pool.promise(bytes);
  }

  public void release(long bytes) {
    add(-bytes);
  }

  public synchronized long heldBytes() {
    return heldBytes;
  }

  /// The most that it could hold in all, at this moment.
  public synchronized long allowedBytes() {
    return Math.min(maxBytes, pool.shareBytes(heldBytes));
  }

  /// Counts it among those that spill, until it is closed.
  public synchronized void startSpilling() {
    if (!isSpilling) {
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
