package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextInterner;
import io.sluice.data.vector.TextVector;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives the pages of a text column one dictionary, where that is cheap: when they have
/// dictionaries already, or few rows.
final class DictionaryMerger {

  private static final int MIN_ROWS_PER_ENTRY = 16;

  private final TextInterner values;

  /// For each dictionary, one more than each entry's new code; zero until the entry is met.
  private final IdentityHashMap<TextEntries, int[]> translations = new IdentityHashMap<>();

  private DictionaryMerger(int rowCount) {
    int maxEntries =
        Math.clamp(
            rowCount / MIN_ROWS_PER_ENTRY, Chunk.MAX_ROWS, TextEntries.MAX_DICTIONARY_ENTRIES);
    values = new TextInterner(maxEntries, TextEntries.MAX_DICTIONARY_BYTES, Allocator.HEAP);
  }

  /// The whole column, or null if a dictionary does not suit it.
  static @Nullable TextVector merge(List<Chunk> pages, int column, int rowCount, Lease lease) {
    if (rowCount > Chunk.MAX_ROWS
        && !pages.stream()
            .allMatch(page -> ((TextVector) page.column(column)).entries().isDictionary())) {
      return null;
    }
    DictionaryMerger merger = new DictionaryMerger(rowCount);
    int[] codes = lease.ints(rowCount);
    boolean[] nulls = null;
    int first = 0;
    for (Chunk page : pages) {
      TextVector text = (TextVector) page.column(column);
      if (!merger.translate(text, page.rowCount(), codes, first)) {
        return null;
      }
      boolean[] pageNulls = text.nulls();
      if (pageNulls != null) {
        nulls = nulls == null ? Rows.newFlags(rowCount, lease) : nulls;
        System.arraycopy(pageNulls, 0, nulls, first, page.rowCount());
      }
      first += page.rowCount();
    }
    return new TextVector(merger.values.toDictionary(merger.values.count()), codes, nulls);
  }

  private boolean translate(TextVector text, int count, int[] codes, int first) {
    int[] translation =
        translations.computeIfAbsent(text.entries(), source -> new int[source.count()]);
    for (int row = 0; row < count; row++) {
      int entry = text.entry(row);
      if (translation[entry] == 0) {
        int code = values.intern(text, row);
        if (code == TextInterner.FULL) {
          return false;
        }
        translation[entry] = code + 1;
      }
      codes[first + row] = translation[entry] - 1;
    }
    return true;
  }
}
