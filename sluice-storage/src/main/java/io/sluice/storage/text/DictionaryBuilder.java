package io.sluice.storage.text;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct strings of a column in the order that they appear. Its arrays grow with the
/// entries, since a table may have a thousand such columns.
public final class DictionaryBuilder {
  private static final int MAX_ENTRIES = TextEntries.MAX_DICTIONARY_ENTRIES;
  private static final int MAX_BYTES = TextEntries.MAX_DICTIONARY_BYTES;
  private static final int FIRST_CAPACITY = 64;
  private static final int NONE = -1;

  private final Allocator allocator;
  private ByteBuilder bytes;
  private int[] offsets;

  /// Twice as many as `offsets`, and a power of two.
  private int[] slots;

  private int count;
  private @Nullable TextEntries snapshot;

  /// The last dictionary that rows arrived in, and the codes that its entries have here.
  private @Nullable TextEntries source;

  private int[] sourceCodes;

  public DictionaryBuilder(Allocator allocator) {
    this.allocator = allocator;
    bytes = new ByteBuilder(allocator, FIRST_CAPACITY);
    offsets = allocator.ints(FIRST_CAPACITY);
    slots = allocator.ints(2 * FIRST_CAPACITY);
    sourceCodes = allocator.ints(FIRST_CAPACITY);
    offsets[0] = 0;
    Arrays.fill(slots, NONE);
  }

  public int count() {
    return count;
  }

  /// Writes each row's code, or returns false when the dictionary is full. NULL rows get code 0.
  public boolean encode(TextVector text, int rowCount, long[] codes) {
    TextEntries entries = text.entries();
    boolean translates = entries.isDictionary() && entries.count() <= MAX_ENTRIES;
    if (translates && entries != source) {
      if (entries.count() > sourceCodes.length) {
        sourceCodes = replace(sourceCodes, entries.count(), 0);
      }
      source = entries;
      Arrays.fill(sourceCodes, 0, entries.count(), NONE);
    }
    for (int row = 0; row < rowCount; row++) {
      int entry = text.entry(row);
      int code = text.isNull(row) ? 0 : translates ? sourceCodes[entry] : NONE;
      if (code == NONE) {
        code = codeOf(entries.bytes(), entries.offsets()[entry], entries.offsets()[entry + 1]);
        if (code == NONE) {
          return false;
        }
        if (translates) {
          sourceCodes[entry] = code;
        }
      }
      codes[row] = code;
    }
    return true;
  }

  /// The first entries, as the same object as last time if they are the same. There is at least
  /// one, for NULL rows to point at.
  public TextEntries snapshot(int entryCount) {
    if (entryCount == 0) {
      return new TextEntries(new byte[0], new int[2], 1, true);
    }
    if (snapshot == null || snapshot.count() != entryCount) {
      byte[] copied = Arrays.copyOf(bytes.bytes(), offsets[entryCount]);
      snapshot = new TextEntries(copied, Arrays.copyOf(offsets, entryCount + 1), entryCount, true);
    }
    return snapshot;
  }

  /// Also gives back the memory that the entries took.
  public void clear() {
    allocator.free(bytes.bytes());
    bytes = new ByteBuilder(allocator, FIRST_CAPACITY);
    count = 0;
    resize(FIRST_CAPACITY);
    snapshot = null;
    source = null;
  }

  private int codeOf(byte[] text, int start, int end) {
    int mask = slots.length - 1;
    int slot = (int) Hashes.ofBytes(text, start, end) & mask;
    for (; slots[slot] != NONE; slot = slot + 1 & mask) {
      int code = slots[slot];
      if (Arrays.equals(bytes.bytes(), offsets[code], offsets[code + 1], text, start, end)) {
        return code;
      }
    }
    if (count == MAX_ENTRIES || end - start > MAX_BYTES - bytes.length()) {
      return NONE;
    }
    if (count + 1 == offsets.length) {
      resize(Math.min(4 * offsets.length, MAX_ENTRIES + 1));
      return codeOf(text, start, end);
    }
    bytes.append(text, start, end);
    offsets[count + 1] = bytes.length();
    slots[slot] = count;
    return count++;
  }

  private void resize(int capacity) {
    offsets = replace(offsets, capacity, count + 1);
    slots = replace(slots, 2 * capacity, 0);
    Arrays.fill(slots, NONE);
    int mask = slots.length - 1;
    for (int code = 0; code < count; code++) {
      int slot = (int) Hashes.ofBytes(bytes.bytes(), offsets[code], offsets[code + 1]) & mask;
      while (slots[slot] != NONE) {
        slot = slot + 1 & mask;
      }
      slots[slot] = code;
    }
  }

  private int[] replace(int[] old, int length, int keptCount) {
    int[] fresh = allocator.ints(length);
    System.arraycopy(old, 0, fresh, 0, keptCount);
    allocator.free(old);
    return fresh;
  }
}
