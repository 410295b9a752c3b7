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
  private final AtomicLong lentBytes = new AtomicLong();
  private final long maxRetainedBytes;
  private final long maxLentBytes;

  /// The pool lends at most half of the heap, since the collector may need twice an array's size
  /// for it, and a JVM without any room cannot even report an error.
  ArrayPool(long heapBytes) {
    maxLentBytes = heapBytes / 2;
    maxRetainedBytes = heapBytes / 8;
  }

  static int roundUp(int length) {
    if (length < 0 || length > MAX_LENGTH) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "a buffer would exceed " + MAX_LENGTH + " elements");
    }
    return length <= MIN_LENGTH ? MIN_LENGTH : Integer.highestOneBit(length - 1) << 1;
  }

  long maxLentBytes() {
    return maxLentBytes;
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
    long bytes = (long) roundedLength * kind.elementBytes;
    long lent = lentBytes.get() + bytes;
    if (lent > maxLentBytes) {
      throw new SluiceException(
              SqlState.OUT_OF_MEMORY,
              "out of memory: statements would take more than half of the JVM's heap (%d bytes)"
                  .formatted(maxLentBytes))
          .hint("Give the JVM a larger heap with -Xmx.");
    }
    ArrayDeque<Object> shelf = shelf(kind, roundedLength);
    Object array;
    synchronized (shelf) {
      array = shelf.pollLast();
    }
    if (array != null) {
      retainedBytes.addAndGet(-bytes);
    } else {
      if (lent + retainedBytes.get() > maxLentBytes) {
        clear();
      }
      array = kind.allocate(roundedLength);
    }
    lentBytes.addAndGet(bytes);
    return array;
  }

  void give(Object array) {
    long bytes = ArrayKind.sizeInBytes(array);
    lentBytes.addAndGet(-bytes);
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
