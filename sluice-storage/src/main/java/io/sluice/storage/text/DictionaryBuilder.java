package io.sluice.storage.text;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct strings of a column in the order that they appear.
public final class DictionaryBuilder {
  private static final int MAX_ENTRIES = 8191;
  private static final int MAX_BYTES = 1 << 19;
  private static final int SLOTS = 2 * (MAX_ENTRIES + 1);
  private static final int NONE = -1;

  private final ByteBuilder bytes;
  private final int[] offsets;
  private final int[] slots;
  private int count;
  private @Nullable TextEntries snapshot;

  /// The last dictionary that rows arrived in, and the codes that its entries have here.
  private @Nullable TextEntries source;

  private final int[] sourceCodes;

  public DictionaryBuilder(Allocator allocator) {
    bytes = new ByteBuilder(allocator, 1024);
    offsets = allocator.ints(MAX_ENTRIES + 1);
    slots = allocator.ints(SLOTS);
    sourceCodes = allocator.ints(MAX_ENTRIES);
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

  public void clear() {
    Arrays.fill(slots, NONE);
    bytes.setLength(0);
    count = 0;
    snapshot = null;
    source = null;
  }

  private int codeOf(byte[] text, int start, int end) {
    int slot = (int) Hashes.ofBytes(text, start, end) & SLOTS - 1;
    for (; slots[slot] != NONE; slot = slot + 1 & SLOTS - 1) {
      int code = slots[slot];
      if (Arrays.equals(bytes.bytes(), offsets[code], offsets[code + 1], text, start, end)) {
        return code;
      }
    }
    if (count == MAX_ENTRIES || end - start > MAX_BYTES - bytes.length()) {
      return NONE;
    }
    bytes.append(text, start, end);
    offsets[count + 1] = bytes.length();
    slots[slot] = count;
    return count++;
  }
}
