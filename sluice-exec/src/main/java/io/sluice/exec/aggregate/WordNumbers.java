package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.exec.rows.Rows;
import java.util.Arrays;

/// Numbers words from zero in the order in which they first come. Words from a small domain index
/// the slots directly; others are hashed, with linear probing.
final class WordNumbers {
  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;
  static final int MAX_DIRECT_SLOTS = 1 << 21;
  private static final int MAX_DIRECT_SLOTS_PER_WORD = 32;
  private static final int MIN_CAPACITY = 16;

  /// Up to here a table stays in cache even at a quarter full, where probes seldom collide.
  private static final int MAX_SPARSE_CAPACITY = 1 << 15;

  private static final int EMPTY = -1;

  private final Lease lease;
  private final long maxDirectSlots;
  private long domainSize = Long.MAX_VALUE;
  private long[] words;
  private int[] slots;
  private int slotCount;
  private boolean isDirect;
  private int capacity;
  private int size;

  WordNumbers(Lease lease, long maxDirectBytes) {
    maxDirectSlots = Math.min(MAX_DIRECT_SLOTS, maxDirectBytes / Integer.BYTES);
    this.lease = lease;
    words = lease.longs(0);
    slots = lease.ints(0);
  }

  int size() {
    return size;
  }

  boolean isDirect() {
    return isDirect;
  }

  /// Forgets all words. The next lie from zero to below the size, unless that is the greatest.
  void reset(long domainSize) {
    this.domainSize = domainSize;
    size = 0;
    capacity = 0;
    slotCount = 0;
    isDirect = false;
  }

  /// Forgets all words, and keeps the layout.
  void clear() {
    if (isDirect) {
      for (int number = 0; number < size; number++) {
        slots[(int) words[number]] = EMPTY;
      }
    } else {
      Arrays.fill(slots, 0, slotCount, EMPTY);
    }
    size = 0;
  }

  /// Writes each row's number. Returns how many words were new, and writes their first rows.
  int number(long[] rowWords, int count, int[] numbers, int[] newRows) {
    reserve(count);
    int doubtful =
        isDirect
            ? recallDirectly(rowWords, count, numbers, newRows)
            : recallByHash(rowWords, count, numbers, newRows);
    int next = size;
    for (int i = 0; i < doubtful; i++) {
      int row = newRows[i];
      long word = rowWords[row];
      int slot = slotOf(word);
      if (slots[slot] == EMPTY) {
        words[next] = word;
        newRows[next - size] = row;
        slots[slot] = next++;
      }
      numbers[row] = slots[slot];
    }
    int newCount = next - size;
    size = next;
    return newCount;
  }

  /// Gives each row the next number, and returns whether all words were free. One that is taken
  /// gets the first free word above it, if words may move. If not, that ends the work.
  boolean appendAll(long[] rowWords, int count, boolean mayMove) {
    reserve(count);
    boolean areFree = true;
    for (int row = 0; row < count; row++) {
      long word = rowWords[row];
      int slot = slotOf(word);
      while (slots[slot] != EMPTY) {
        if (!mayMove) {
          return false;
        }
        areFree = false;
        slot = slotOf(++word);
      }
      words[size] = word;
      slots[slot] = size++;
    }
    return areFree;
  }

  void reserve(int extraWords) {
    if (size + extraWords <= capacity) {
      return;
    }
    capacity = Math.max(MIN_CAPACITY, Integer.highestOneBit(size + extraWords - 1) << 1);
    if (words.length < capacity) {
      long[] grown = lease.longs(capacity);
      System.arraycopy(words, 0, grown, 0, size);
      lease.free(words);
      words = grown;
    }
    if (!isDirect) {
      layOutSlots();
    }
  }

  private void layOutSlots() {
    isDirect = domainSize <= Math.min(maxDirectSlots, (long) MAX_DIRECT_SLOTS_PER_WORD * capacity);
    slotCount = isDirect ? (int) domainSize : capacity * (capacity <= MAX_SPARSE_CAPACITY ? 4 : 2);
    if (slots.length < slotCount) {
      int[] grown = lease.ints(slotCount);
      lease.free(slots);
      slots = grown;
    }
    Arrays.fill(slots, 0, slotCount, EMPTY);
    for (int number = 0; number < size; number++) {
      slots[slotOf(words[number])] = number;
    }
  }

  /// Numbers the known words without a branch, and lists the other rows.
  private int recallDirectly(long[] rowWords, int count, int[] numbers, int[] doubtfulRows) {
    int signs = 0;
    for (int row = 0; row < count; row++) {
      int number = slots[(int) rowWords[row]];
      numbers[row] = number;
      signs |= number;
    }
    int doubtful = 0;
    for (int row = 0; signs < 0 && row < count; row++) {
      doubtfulRows[doubtful] = row;
      doubtful += numbers[row] >>> 31;
    }
    return doubtful;
  }

  /// The same for the words that lie in their first slot or, if most are known, in the next.
  private int recallByHash(long[] rowWords, int count, int[] numbers, int[] doubtfulRows) {
    // On its own, this loop is vectorized.
    for (int row = 0; row < count; row++) {
      numbers[row] = firstSlot(rowWords[row]);
    }
    for (int row = 0; row < count; row++) {
      numbers[row] = slots[numbers[row]];
    }
    int doubtful = selectDoubtful(rowWords, numbers, Rows.all(), count, doubtfulRows);
    if (doubtful > count / 3) {
      return doubtful;
    }
    for (int i = 0; i < doubtful; i++) {
      int row = doubtfulRows[i];
      numbers[row] = slots[firstSlot(rowWords[row]) + 1 & slotCount - 1];
    }
    return selectDoubtful(rowWords, numbers, doubtfulRows, doubtful, doubtfulRows);
  }

  /// Lists those of the rows whose number is not that of their word.
  private int selectDoubtful(
      long[] rowWords, int[] numbers, int[] rows, int count, int[] doubtfulRows) {
    int doubtful = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      int number = numbers[row];
      long difference = words[number & ~(number >> 31)] ^ rowWords[row];
      doubtfulRows[doubtful] = row;
      doubtful += (int) ((difference | -difference | number) >>> 63);
    }
    return doubtful;
  }

  private int firstSlot(long word) {
    long mixed = word * GOLDEN_RATIO;
    return (int) ((mixed ^ mixed >>> 32) * GOLDEN_RATIO >>> 32) & slotCount - 1;
  }

  private int slotOf(long word) {
    return isDirect ? (int) word : probe(word);
  }

  /// The slot that has the word, or the empty one where it belongs.
  private int probe(long word) {
    int slot = firstSlot(word);
    while (slots[slot] != EMPTY && words[slots[slot]] != word) {
      slot = slot + 1 & slotCount - 1;
    }
    return slot;
  }
}
