package io.sluice.data.memory;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// Keeps arrays between uses and between queries, which saves zeroing, page faults and humongous
/// collections. Lengths are powers of two. Thread-safe.
public final class ArrayPool {
  static final int MAX_LENGTH = 1 << 30;
  private static final int MIN_LENGTH = 16;
  private static final int KIND_COUNT = ArrayKind.values().length;

  /// Arrays of one kind and length.
  private static final class Shelf {
    final ArrayDeque<Object> arrays = new ArrayDeque<>(0);

    /// How many trims there had been at its last use.
    long lastUse;
  }

  private final List<Shelf> shelves =
      Stream.generate(Shelf::new).limit((long) KIND_COUNT * Integer.SIZE).toList();
  private final JvmCount retained = new JvmCount(JvmCount.Total.RETAINED);
  private final JvmCount lent = new JvmCount(JvmCount.Total.LENT);
  private final AtomicLong trimCount = new AtomicLong();
  private final long heapBytes;

  /// @param heapBytes the most that all pools together lend. A JVM without any room cannot even
  ///   report an error.
  ArrayPool(long heapBytes) {
    this.heapBytes = heapBytes;
  }

  static int roundUp(int length) {
    if (length < 0 || length > MAX_LENGTH) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED, "a buffer would exceed " + MAX_LENGTH + " elements");
    }
    return length <= MIN_LENGTH ? MIN_LENGTH : Integer.highestOneBit(length - 1) << 1;
  }

  public long retainedBytes() {
    return retained.own();
  }

  /// Leaves every retained array to the garbage collector.
  public void clear() {
    trimTo(0);
  }

  /// Leaves arrays to the garbage collector, first of the sizes that nobody has asked for lately.
  /// Returns how many bytes they have.
  long trimTo(long bytes) {
    long kept = Math.max(bytes, 0);
    if (retained.own() <= kept) {
      return 0;
    }
    long dropped = 0;
    long now = trimCount.getAndIncrement();
    for (long age : new long[] {64, 8, 1, Long.MIN_VALUE}) {
      for (Shelf shelf : shelves.reversed()) {
        synchronized (shelf) {
          while (now - shelf.lastUse >= age && retained.own() > kept && !shelf.arrays.isEmpty()) {
            long size = ArrayKind.sizeInBytes(shelf.arrays.removeFirst());
            retained.add(-size);
            dropped += size;
          }
        }
      }
    }
    return dropped;
  }

  Object take(ArrayKind kind, int roundedLength) {
    long bytes = (long) roundedLength * kind.elementBytes;
    long leftBytes = heapBytes - lent.total() - bytes;
    if (leftBytes < 0) {
      throw new SluiceException(
              SqlState.OUT_OF_MEMORY,
              "out of memory: statements would take more than half of the JVM's heap (%d bytes)"
                  .formatted(heapBytes))
          .hint("Give the JVM a larger heap with -Xmx.");
    }
    Shelf shelf = shelf(kind, roundedLength);
    Object array;
    synchronized (shelf) {
      shelf.lastUse = trimCount.get();
      array = shelf.arrays.pollLast();
    }
    if (array != null) {
      retained.add(-bytes);
    } else {
      trimTo(leftBytes);
      array = kind.allocate(roundedLength);
    }
    lent.add(bytes);
    return array;
  }

  /// Hears that arrays of so many bytes will not come back.
  void forget(long bytes) {
    lent.add(-bytes);
  }

  void give(Object array) {
    long bytes = ArrayKind.sizeInBytes(array);
    lent.add(-bytes);
    if (retained.total() + bytes > heapBytes / 4) {
      return;
    }
    retained.add(bytes);
    Shelf shelf = shelf(ArrayKind.of(array), Array.getLength(array));
    synchronized (shelf) {
      shelf.arrays.addLast(array);
    }
  }

  private Shelf shelf(ArrayKind kind, int length) {
    return shelves.get(Integer.numberOfTrailingZeros(length) * KIND_COUNT + kind.ordinal());
  }
}
