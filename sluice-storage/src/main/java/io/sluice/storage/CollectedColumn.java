package io.sluice.storage;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.storage.lane.Lane;
import org.jspecify.annotations.Nullable;

/// One column of the small chunks that will make a block. Text keeps its encoding while all of it
/// has one dictionary or one symbol table, which spares encoding it again.
final class CollectedColumn {
  private final Scratch scratch;

  /// Plain values or, with `symbols`, compressed ones.
  private final VectorBuilder values;

  private final int[] codes;
  private final boolean[] codeNulls;
  private final long[] lengths;
  private @Nullable TextEntries dictionary;
  private @Nullable SymbolTable symbols;
  private boolean hasCodeNulls;
  private int size;

  CollectedColumn(SqlType type, Allocator allocator, Scratch scratch) {
    this.scratch = scratch;
    values = VectorBuilder.of(type, allocator, Lane.MAX_ROWS);
    int textRows = type.lanes() == 0 ? Lane.MAX_ROWS : 0;
    codes = allocator.ints(textRows);
    codeNulls = allocator.booleans(textRows);
    lengths = allocator.longs(textRows);
  }

  void append(Vector source, int from, int count) {
    switch (source) {
      case TextVector text
          when text.entries().isDictionary() && (size == 0 || text.entries() == dictionary) ->
          appendCodes(text, from, count);
      case CompressedTextVector text when size == 0 || text.symbols().equals(symbols) -> {
        symbols = text.symbols();
        values.append(text.encoded(), from, count);
        System.arraycopy(text.lengths(), from, lengths, size, count);
      }
      default -> appendPlain(source, from, count);
    }
    size += count;
  }

  /// Good until the next change.
  Vector view() {
    if (dictionary != null) {
      return new TextVector(dictionary, codes, hasCodeNulls ? codeNulls : null);
    }
    return symbols == null
        ? values.build()
        : new CompressedTextVector((TextVector) values.build(), lengths, symbols);
  }

  void clear() {
    forgetRows();
    size = 0;
  }

  private void appendCodes(TextVector text, int from, int count) {
    dictionary = text.entries();
    hasCodeNulls |= text.nulls() != null;
    for (int i = 0; i < count; i++) {
      codes[size + i] = text.entry(from + i);
      codeNulls[size + i] = text.isNull(from + i);
    }
  }

  private void appendPlain(Vector source, int from, int count) {
    int mark = scratch.mark();
    if (dictionary != null || symbols != null) {
      Vector earlier = view().copy(0, size, scratch).decompress(size, scratch);
      forgetRows();
      values.append(earlier, 0, size);
    }
    values.append(source.decompress(from + count, scratch), from, count);
    scratch.release(mark);
  }

  private void forgetRows() {
    values.clear();
    dictionary = null;
    symbols = null;
    hasCodeNulls = false;
  }
}
