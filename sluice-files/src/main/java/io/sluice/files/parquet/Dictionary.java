package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A column's distinct values, and each value's place among them.
record Dictionary(Vector entries, int size, int[] codes) {
  private static final int MAX_ENTRIES = 1 << 16;
  private static final int MAX_ENTRY_BYTES = 1 << 20;

  /// Null unless the values repeat enough to pay for it. Text has no codes of its own.
  static @Nullable Dictionary of(Vector values, int count, Allocator allocator) {
    int limit = Math.min(count / (values instanceof TextVector ? 4 : 8), MAX_ENTRIES);
    if (limit == 0) {
      return null;
    }
    // A slot has a code plus one, or zero. The table stays under half full.
    int slotCount = Integer.highestOneBit(limit) * 4;
    int[] slots = allocator.ints(slotCount);
    Arrays.fill(slots, 0, slotCount, 0);
    int[] firstRows = allocator.ints(limit);
    int[] codes = allocator.ints(count);
    int size =
        values instanceof TextVector text
            ? codeText(text, count, slots, slotCount - 1, firstRows, limit, codes)
            : codeLongs((LongVector) values, count, slots, slotCount - 1, firstRows, limit, codes);
    return size < 0 ? null : new Dictionary(values.gather(firstRows, size, allocator), size, codes);
  }

  private static int codeLongs(
      LongVector vector,
      int count,
      int[] slots,
      int mask,
      int[] firstRows,
      int limit,
      int[] codes) {
    long[] values = vector.values();
    // Values in a small range are their own slots, and cannot collide.
    long span = vector.max() - vector.min();
    boolean isDirect = span >= 0 && span <= mask;
    int size = 0;
    for (int row = 0; row < count; row++) {
      long value = values[row];
      int slot = (int) (isDirect ? value : Hashes.ofLong(value)) & mask;
      while (!isDirect && slots[slot] != 0 && values[firstRows[slots[slot] - 1]] != value) {
        slot = slot + 1 & mask;
      }
      if (slots[slot] == 0) {
        if (size == limit) {
          return -1;
        }
        firstRows[size] = row;
        slots[slot] = ++size;
      }
      codes[row] = slots[slot] - 1;
    }
    return size;
  }

  private static int codeText(
      TextVector text, int count, int[] slots, int mask, int[] firstRows, int limit, int[] codes) {
    byte[] bytes = text.bytes();
    int size = 0;
    long entryBytes = 0;
    for (int row = 0; row < count; row++) {
      int start = text.start(row);
      int end = text.end(row);
      int slot = (int) Hashes.ofBytes(bytes, start, end) & mask;
      for (; slots[slot] != 0; slot = slot + 1 & mask) {
        int first = firstRows[slots[slot] - 1];
        if (Arrays.equals(bytes, start, end, bytes, text.start(first), text.end(first))) {
          break;
        }
      }
      if (slots[slot] == 0) {
        entryBytes += end - start;
        if (size == limit || entryBytes > MAX_ENTRY_BYTES) {
          return -1;
        }
        firstRows[size] = row;
        slots[slot] = ++size;
      }
      codes[row] = slots[slot] - 1;
    }
    return size;
  }
}
