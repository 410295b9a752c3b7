package io.sluice.exec.skew;

import java.util.Arrays;
import java.util.Collection;

/// An unchanging list of key hashes, with a quick search.
public final class HotKeys {
  public static final HotKeys NONE = new HotKeys(new long[0]);

  /// Most searches fail, and a sparse table fails at the first slot.
  private static final int SLOTS_PER_KEY = 16;

  private final long[] hashes;

  /// One more than an index, or zero.
  private final int[] slots;

  /// No two hashes are equal.
  HotKeys(long[] hashes) {
    this.hashes = hashes;
    slots = new int[Integer.highestOneBit(SLOTS_PER_KEY * hashes.length + 1)];
    for (int i = 0; i < hashes.length; i++) {
      slots[slotOf(hashes[i])] = i + 1;
    }
  }

  static HotKeys of(Collection<Long> hashes) {
    return new HotKeys(hashes.stream().distinct().mapToLong(Long::longValue).toArray());
  }

  public int size() {
    return hashes.length;
  }

  public boolean isEmpty() {
    return hashes.length == 0;
  }

  public long hash(int index) {
    return hashes[index];
  }

  public boolean contains(long hash) {
    return indexOf(hash) >= 0;
  }

  /// Or -1.
  int indexOf(long hash) {
    return slots[slotOf(hash)] - 1;
  }

  /// The earlier keys keep their indexes.
  HotKeys with(long hash) {
    long[] longer = Arrays.copyOf(hashes, hashes.length + 1);
    longer[hashes.length] = hash;
    return new HotKeys(longer);
  }

  private int slotOf(long hash) {
    int mask = slots.length - 1;
    int slot = (int) hash & mask;
    while (slots[slot] != 0 && hashes[slots[slot] - 1] != hash) {
      slot = slot + 1 & mask;
    }
    return slot;
  }
}
