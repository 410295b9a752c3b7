package io.sluice.data.memory;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/// Keeps arrays between uses and between queries, which saves zeroing, page faults and humongous
/// collections. Lengths are powers of two. Thread-safe.
public final class ArrayPool {
  static final int MAX_LENGTH = 1 << 30;
  private static final int MIN_LENGTH = 16;

  private final List<ArrayDeque<Object>> shelves =
      IntStream.range(0, ArrayKind.values().length * Integer.SIZE)
          .mapToObj(_ -> new ArrayDeque<Object>(0))
          .toList();
  private final AtomicLong retainedBytes = new AtomicLong();
  private final long maxRetainedBytes;

  public ArrayPool(long maxRetainedBytes) {
    this.maxRetainedBytes = maxRetainedBytes;
  }

  static int roundUp(int length) {
    if (length < 0 || length > MAX_LENGTH) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "a buffer would exceed " + MAX_LENGTH + " elements");
    }
    return length <= MIN_LENGTH ? MIN_LENGTH : Integer.highestOneBit(length - 1) << 1;
  }

  public long retainedBytes() {
    return retainedBytes.get();
  }

  /// Leaves every retained array to the garbage collector.
  public void clear() {
    for (ArrayDeque<Object> shelf : shelves) {
      synchronized (shelf) {
        shelf.forEach(array -> retainedBytes.addAndGet(-ArrayKind.sizeInBytes(array)));
        shelf.clear();
      }
    }
  }

  Object take(ArrayKind kind, int roundedLength) {
    ArrayDeque<Object> shelf = shelf(kind, roundedLength);
    Object array;
    synchronized (shelf) {
      array = shelf.pollLast();
    }
    if (array == null) {
      return kind.allocate(roundedLength);
    }
    retainedBytes.addAndGet(-(long) roundedLength * kind.elementBytes);
    return array;
  }

  void give(Object array) {
    long bytes = ArrayKind.sizeInBytes(array);
    if (retainedBytes.get() + bytes > maxRetainedBytes) {
      return;
    }
    retainedBytes.addAndGet(bytes);
    ArrayDeque<Object> shelf = shelf(ArrayKind.of(array), Array.getLength(array));
    synchronized (shelf) {
      shelf.addLast(array);
    }
  }

  private ArrayDeque<Object> shelf(ArrayKind kind, int length) {
    return shelves.get(kind.ordinal() * Integer.SIZE + Integer.numberOfTrailingZeros(length));
  }
}
