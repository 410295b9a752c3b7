package io.sluice.storage.text;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextInterner;
import io.sluice.data.vector.TextVector;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct strings of a column in the order that they appear. Its arrays grow with the
/// entries, since a table may have a thousand such columns.
public final class DictionaryBuilder {
  private static final int MAX_ENTRIES = TextEntries.MAX_DICTIONARY_ENTRIES;

  private static final int NONE = -1;

  private final Allocator allocator;
  private TextInterner values;
  private @Nullable TextEntries snapshot;

  /// The last dictionary that rows arrived in, and the codes that its entries have here.
  private @Nullable TextEntries source;

  private int[] sourceCodes;

  public DictionaryBuilder(Allocator allocator) {
    this.allocator = allocator;
    values = newValues(allocator);
    sourceCodes = allocator.ints(0);
  }

  public int count() {
    return values.count();
  }

  /// Writes each row's code, or returns false when the dictionary is full. NULL rows get code 0.
  public boolean encode(TextVector text, int rowCount, long[] codes) {
    TextEntries entries = text.entries();
    boolean translates = entries.isDictionary() && entries.count() <= MAX_ENTRIES;
    if (translates && entries != source) {
      if (entries.count() > sourceCodes.length) {
        int[] grown = allocator.ints(entries.count());
        allocator.free(sourceCodes);
        sourceCodes = grown;
      }
      source = entries;
      Arrays.fill(sourceCodes, 0, entries.count(), NONE);
    }
    for (int row = 0; row < rowCount; row++) {
      int entry = text.entry(row);
      int code = text.isNull(row) ? 0 : translates ? sourceCodes[entry] : NONE;
      if (code == NONE) {
        code = values.intern(text, row);
        if (code == TextInterner.FULL) {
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
      snapshot = values.toDictionary(entryCount);
    }
    return snapshot;
  }

  /// Also gives back the memory that the entries took.
  public void clear() {
    TextInterner old = values;
    values = newValues(allocator);
    old.free();
    snapshot = null;
    source = null;
  }

  private static TextInterner newValues(Allocator allocator) {
    return new TextInterner(MAX_ENTRIES, TextEntries.MAX_DICTIONARY_BYTES, allocator);
  }
}
