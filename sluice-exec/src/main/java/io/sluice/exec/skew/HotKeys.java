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

  /// The hash in each slot. An empty one has a hash that cannot land near it.
  private final long[] slotHashes;

  private int longestProbe;

  /// No two hashes are equal.
  HotKeys(long[] hashes) {
    this.hashes = hashes;
    slots = new int[Integer.highestOneBit(SLOTS_PER_KEY * hashes.length + 1)];
    slotHashes = new long[slots.length];
    Arrays.setAll(slotHashes, slot -> slot + 1L);
    for (int i = 0; i < hashes.length; i++) {
      int slot = slotOf(hashes[i]);
      slots[slot] = i + 1;
      slotHashes[slot] = hashes[i];
      longestProbe = Math.max(longestProbe, (slot - (int) hashes[i]) & (slots.length - 1));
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

  /// Gives each row with one of these keys the bin `firstBin + step * index`. It has no branch that
  /// depends on the keys, since half of the rows may be hot.
  void divert(long[] rowHashes, int rowCount, int[] binOfRow, int firstBin, int step) {
    int mask = slots.length - 1;
    for (int probe = 0; probe <= longestProbe && !isEmpty(); probe++) {
      for (int row = 0; row < rowCount; row++) {
        int slot = ((int) rowHashes[row] + probe) & mask;
        long difference = slotHashes[slot] ^ rowHashes[row];
        int ifOther = (int) ((difference | -difference) >> 63);
        binOfRow[row] =
            (binOfRow[row] & ifOther) | ((firstBin + step * (slots[slot] - 1)) & ~ifOther);
      }
    }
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
