package io.sluice.data.memory;

import io.sluice.data.error.SluiceException;
import java.util.ArrayList;
import java.util.List;

/// Pooled arrays that are charged to an account until they are freed or the lease is closed.
/// Nothing may touch an array after that. Their lengths are powers of two. Not thread-safe.
public final class Lease implements Allocator, AutoCloseable {
  private final MemoryAccount account;
  private final List<Object> arrays = new ArrayList<>();
  private long heldBytes;

  Lease(MemoryAccount account) {
    this.account = account;
  }

  @Override
  public long[] longs(int length) {
    return (long[]) take(ArrayKind.LONG, length);
  }

  @Override
  public int[] ints(int length) {
    return (int[]) take(ArrayKind.INT, length);
  }

  @Override
  public byte[] bytes(int length) {
    return (byte[]) take(ArrayKind.BYTE, length);
  }

  @Override
  public boolean[] booleans(int length) {
    return (boolean[]) take(ArrayKind.BOOLEAN, length);
  }

  /// Searches from the newest array, so freeing a recent one is cheap.
  @Override
  public void free(Object array) {
    arrays.remove(arrays.lastIndexOf(array));
    long bytes = ArrayKind.sizeInBytes(array);
    heldBytes -= bytes;
    account.release(bytes);
    account.pool().give(array);
  }

  public long heldBytes() {
    return heldBytes;
  }

  /// Frees everything. The lease can be used again.
  @Override
  public void close() {
    account.release(heldBytes);
    heldBytes = 0;
    arrays.forEach(account.pool()::give);
    arrays.clear();
  }

  /// Like [#close], but leaves the arrays to the garbage collector, so that they stay readable.
  public void abandon() {
    account.release(heldBytes);
    account.pool().forget(heldBytes);
    heldBytes = 0;
    arrays.clear();
  }

  Object take(ArrayKind kind, int length) {
    int rounded = ArrayPool.roundUp(length);
    long bytes = (long) rounded * kind.elementBytes;
    account.charge(bytes);
    Object array;
    try {
      array = account.pool().take(kind, rounded);
    } catch (SluiceException | OutOfMemoryError refused) {
      account.release(bytes);
      throw refused;
    }
    heldBytes += bytes;
    arrays.add(array);
    account.trimPool();
    return array;
  }
}
