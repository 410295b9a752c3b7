package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import java.util.Arrays;

/// Numbers distinct byte strings in the order in which they first come, and keeps them.
public final class TextInterner {
  public static final int FULL = -1;

  private static final int FIRST_CAPACITY = 64;
  private static final int EMPTY = -1;

  private final Allocator allocator;
  private final int maxEntries;
  private final int maxBytes;
  private final ByteBuilder bytes;
  private int[] offsets;

  /// Twice as many as `offsets`, and a power of two.
  private int[] slots;

  private int count;
  private int longest;

  public TextInterner(int maxEntries, int maxBytes, Allocator allocator) {
    this.allocator = allocator;
    this.maxEntries = maxEntries;
    this.maxBytes = maxBytes;
    bytes = new ByteBuilder(allocator, FIRST_CAPACITY);
    offsets = allocator.ints(FIRST_CAPACITY);
    slots = allocator.ints(2 * FIRST_CAPACITY);
    offsets[0] = 0;
    Arrays.fill(slots, EMPTY);
  }

  public int count() {
    return count;
  }

  /// The number of a row's value, or [#FULL] if that is new and there is no room for it.
  public int intern(TextVector text, int row) {
    byte[] source = text.bytes();
    int start = text.start(row);
    int length = text.end(row) - start;
    longest = Math.max(longest, length);
    int slot = firstSlot(source, start, length);
    for (; slots[slot] != EMPTY; slot = slot + 1 & slots.length - 1) {
      int known = offsets[slots[slot]];
      if (offsets[slots[slot] + 1] - known == length
          && !ShortTexts.differ(bytes.bytes(), known, source, start, length, longest)) {
        return slots[slot];
      }
    }
    if (count == maxEntries || length > maxBytes - bytes.length()) {
      return FULL;
    }
    if (count + 1 == offsets.length) {
      grow();
      return intern(text, row);
    }
    bytes.append(source, start, start + length);
    offsets[count + 1] = bytes.length();
    slots[slot] = count;
    return count++;
  }

  /// A copy of the first entries.
  public TextEntries toDictionary(int entryCount) {
    return new TextEntries(
        Arrays.copyOf(bytes.bytes(), offsets[entryCount]),
        Arrays.copyOf(offsets, entryCount + 1),
        entryCount,
        true);
  }

  public void free() {
    allocator.free(bytes.bytes());
    allocator.free(offsets);
    allocator.free(slots);
  }

  private int firstSlot(byte[] source, int start, int length) {
    return (int) ShortTexts.hash(source, start, length, longest) & slots.length - 1;
  }

  private void grow() {
    int[] grown = allocator.ints(4 * offsets.length);
    System.arraycopy(offsets, 0, grown, 0, count + 1);
    allocator.free(offsets);
    offsets = grown;
    int[] emptied = allocator.ints(2 * offsets.length);
    allocator.free(slots);
    slots = emptied;
    Arrays.fill(slots, EMPTY);
    for (int entry = 0; entry < count; entry++) {
      int slot = firstSlot(bytes.bytes(), offsets[entry], offsets[entry + 1] - offsets[entry]);
      while (slots[slot] != EMPTY) {
        slot = slot + 1 & slots.length - 1;
      }
      slots[slot] = entry;
    }
  }
}
