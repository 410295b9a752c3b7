package io.sluice.data.memory;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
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
  private final long heapBytes;
  private final JvmCount promised = new JvmCount(JvmCount.Total.PROMISED);
  private final JvmCount kept = new JvmCount(JvmCount.Total.NATIVE);

  private final AtomicInteger spillingCount = new AtomicInteger();
  private final List<Keeper> keepers = new CopyOnWriteArrayList<>();

  /// Holds tables in memory that it could move to the disk.
  public interface Keeper {
    /// Frees what it can while memory is short. It is called under any lock, and charges nothing.
    void makeRoom(BooleanSupplier isShort);
  }

  WorkPool(LongSupplier limitBytes, long heapBytes) {
    this.limitBytes = limitBytes;
    this.heapBytes = heapBytes;
  }

  /// @param maxBytes the session's `work_mem`
  public Grant newGrant(long maxBytes) {
    return new Grant(this, maxBytes);
  }

  /// Whether tables may keep so many more bytes in memory. Together they get half of the limit.
  public boolean tryKeep(long bytes) {
    kept.add(bytes);
    if (!keepsTooMuch() && Machine.hasNativeRoom(kept.total())) {
      return true;
    }
    stopKeeping(bytes);
    return false;
  }

  /// Whether tables have more than their half, as they may once the limit has been lowered.
  public boolean keepsTooMuch() {
    return kept.own() > limitBytes.getAsLong() / 2;
  }

  public void stopKeeping(long bytes) {
    kept.add(-bytes);
  }

  public void addKeeper(Keeper keeper) {
    keepers.add(keeper);
  }

  public void removeKeeper(Keeper keeper) {
    keepers.remove(keeper);
  }

  /// The last resort before a charge fails.
  void makeRoom(BooleanSupplier isShort) {
    for (Keeper keeper : keepers) {
      if (kept.own() > 0) {
        keeper.makeRoom(isShort);
      }
    }
  }

  /// What is not for grants: a third of what tables leave. It is for scans, exchanges and the
  /// buffers of spilling itself.
  public long bufferBytes() {
    return Math.min(limitBytes.getAsLong() - kept.own(), heapBytes) / 3;
  }

  /// Whether an operator that started now would get hardly more than the least share.
  public boolean isExhausted() {
    return leftBytes() < capacityBytes() / 8;
  }

  /// The most for one that holds so much now. It leaves a quarter of what the others have left, so
  /// that one who comes later finds some.
  long shareBytes(long heldBytes) {
    return Math.max((leftBytes() + heldBytes) / 4 * 3, capacityBytes() / LEAST_SHARE_DIVISOR);
  }

  long equalShareBytes() {
    return capacityBytes() / Math.clamp(spillingCount.get(), 1, LEAST_SHARE_DIVISOR);
  }

  void countSpilling(int change) {
    spillingCount.addAndGet(change);
  }

  void promise(long bytes) {
    promised.add(bytes);
  }

  private long capacityBytes() {
    return 2 * bufferBytes();
  }

  private long leftBytes() {
    return Math.min(capacityBytes() - promised.own(), heapBytes / 3 * 2 - promised.total());
  }
}
