package io.sluice.data.memory;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// One task's stack of arrays for short-lived vectors. The same few arrays serve every chunk, so
/// they stay in cache.
///
/// The pipeline pops the stack after each source chunk. An operator that emits many chunks for one
/// input does the same around each of them, with [#mark] and [#release].
public final class Scratch implements Allocator, AutoCloseable {
  private static final int MIN_LENGTH = 2048;

  private final Lease lease;
  private final Shelf[] shelves =
      Arrays.stream(ArrayKind.values()).map(Shelf::new).toArray(Shelf[]::new);

  /// The shelf of each array in use, oldest first.
  private byte[] taken = new byte[64];

  private int depth;

  public Scratch(MemoryAccount account) {
    lease = account.newLease();
  }

  public int mark() {
    return depth;
  }

  /// Takes back every array handed out since the mark.
  public void release(int mark) {
    while (depth > mark) {
      shelves[taken[--depth]].used--;
    }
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

  @Override
  public void close() {
    lease.close();
  }

  private Object take(ArrayKind kind, int length) {
    Object array = shelves[kind.ordinal()].take(length);
    if (depth == taken.length) {
      taken = Arrays.copyOf(taken, depth * 2);
    }
    taken[depth++] = (byte) kind.ordinal();
    return array;
  }

  private final class Shelf {
    private final ArrayKind kind;
    private final List<Object> arrays = new ArrayList<>();
    private int used;

    Shelf(ArrayKind kind) {
      this.kind = kind;
    }

    Object take(int length) {
      if (used == arrays.size()) {
        arrays.add(lease.take(kind, Math.max(length, MIN_LENGTH)));
      } else if (Array.getLength(arrays.get(used)) < length) {
        lease.free(arrays.set(used, lease.take(kind, length)));
      }
      return arrays.get(used++);
    }
  }
}
