package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Gives the pages of a text column one dictionary, where that is cheap: when they have
/// dictionaries already, or few rows.
final class DictionaryMerger {
  private static final int MAX_ENTRIES = 1 << 14;
  private static final int MIN_ROWS_PER_ENTRY = 16;
  private static final int MAX_BYTES = 1 << 19;

  private final TextVectorBuilder entries = new TextVectorBuilder(SqlType.TEXT, Allocator.HEAP, 16);
  private final Map<ByteBuffer, Integer> codeOfValue = new HashMap<>();

  /// For each dictionary, one more than each entry's new code; zero until the entry is met.
  private final IdentityHashMap<TextEntries, int[]> translations = new IdentityHashMap<>();

  private final int maxEntries;

  private DictionaryMerger(int rowCount) {
    maxEntries = Math.clamp(rowCount / MIN_ROWS_PER_ENTRY, Chunk.MAX_ROWS, MAX_ENTRIES);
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
    TextEntries merged = ((TextVector) merger.entries.build()).entries();
    return new TextVector(
        new TextEntries(merged.bytes(), merged.offsets(), merged.count(), true), codes, nulls);
  }

  private boolean translate(TextVector text, int count, int[] codes, int first) {
    int[] translation =
        translations.computeIfAbsent(text.entries(), source -> new int[source.count()]);
    for (int row = 0; row < count; row++) {
      int entry = text.entry(row);
      if (translation[entry] == 0) {
        int length = text.end(row) - text.start(row);
        if (entries.size() == maxEntries || entries.bytes().length() + length > MAX_BYTES) {
          return false;
        }
        translation[entry] = intern(text.bytes(), text.start(row), length) + 1;
      }
      codes[first + row] = translation[entry] - 1;
    }
    return true;
  }

  private int intern(byte[] bytes, int start, int length) {
    return codeOfValue.computeIfAbsent(
        ByteBuffer.wrap(bytes, start, length),
        _ -> {
          entries.appendBytes(bytes, start, start + length);
          return entries.size() - 1;
        });
  }
}
