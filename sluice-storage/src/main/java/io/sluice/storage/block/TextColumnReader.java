package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.Prefetch;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.Selection;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads text. It stays as codes while all rows come from one dictionary, and stays compressed
/// always, so a chunk ends where the symbols change.
final class TextColumnReader extends ColumnReader {
  /// From this size on, keeping a dictionary is worth a short chunk.
  private static final int MIN_ROWS_BEFORE_BREAK = 128;

  private static final int MAX_BYTES_BEFORE_BREAK = 1 << 20;

  private static final int MAX_ROWS_PER_SCATTERED_RUN = 16;

  private static final int MAX_TOUCHED_LINES_PER_ROW = 32;

  private final int[] codes;
  private final int[] offsets;
  private final ByteBuilder bytes;

  private final long[] lengths;
  private @Nullable ByteBuilder whole;
  private int[] wholeOffsets = {};
  private @Nullable SymbolTable symbols;
  private @Nullable TextEntries dictionary;
  private @Nullable TextEntries lastTouched;

  TextColumnReader(LaneReader lanes, Allocator allocator) {
    super(lanes, allocator);
    codes = allocator.ints(Lane.MAX_ROWS);
    offsets = allocator.ints(Lane.MAX_ROWS + 1);
    offsets[0] = 0;
    lengths = allocator.longs(Lane.MAX_ROWS);
    bytes = new ByteBuilder(allocator, 1024);
  }

  @Override
  public boolean needsBreakBefore(Block block) {
    int rowsThatKeepCodes = dictionary != null ? size : Math.min(size, block.rowCount());
    return bytes.length() > MAX_BYTES_BEFORE_BREAK
        || !Objects.equals(symbols, symbolsOf(block))
        || rowsThatKeepCodes >= MIN_ROWS_BEFORE_BREAK && dictionaryOf(block) != dictionary;
  }

  @Override
  void appendValues(Block block, Selection selection) {
    if (size == 0) {
      dictionary = dictionaryOf(block);
      symbols = symbolsOf(block);
      bytes.setLength(0);
    } else if (dictionary != null && dictionary != dictionaryOf(block)) {
      spellOut(dictionary, 0, size);
      dictionary = null;
    }
    if (block instanceof Block.Dictionary coded) {
      touch(coded.entries(), selection.count());
      narrow(lanes.read(coded.codes(), selection), selection.count(), codes, size);
      if (dictionary == null) {
        spellOut(coded.entries(), size, size + selection.count());
      }
    } else if (selection.runCount() * MAX_ROWS_PER_SCATTERED_RUN > selection.blockRows()
        && ((Block.Strings) block).data().byteSize() <= MAX_BYTES_BEFORE_BREAK) {
      appendScattered((Block.Strings) block, selection);
    } else if (symbols != null) {
      appendCompressed((Block.Strings) block, selection);
    } else {
      appendStrings((Block.Strings) block, selection);
    }
  }

  @Override
  Vector view(boolean @Nullable [] nulls) {
    if (dictionary != null) {
      return new TextVector(dictionary, codes, nulls);
    }
    TextVector flat =
        new TextVector(new TextEntries(bytes.bytes(), offsets, size, false), null, nulls);
    return symbols == null ? flat : new CompressedTextVector(flat, lengths, symbols);
  }

  private static @Nullable SymbolTable symbolsOf(Block block) {
    return block instanceof Block.Strings strings ? strings.symbols() : null;
  }

  private static @Nullable TextEntries dictionaryOf(Block block) {
    return block instanceof Block.Dictionary coded ? coded.entries() : null;
  }

  private static void narrow(long[] values, int count, int[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = (int) values[i];
    }
  }

  /// Reading a dictionary in order brings it into cache several times faster than its codes would.
  private void touch(TextEntries entries, int rowCount) {
    byte[] all = entries.bytes();
    if (entries != lastTouched
        && all.length / Prefetch.CACHE_LINE_BYTES < rowCount * MAX_TOUCHED_LINES_PER_ROW) {
      lastTouched = entries;
      Prefetch.all(all);
    }
  }

  private void spellOut(TextEntries entries, int from, int to) {
    for (int row = from; row < to; row++) {
      int code = codes[row];
      bytes.append(entries.bytes(), entries.offsets()[code], entries.offsets()[code + 1]);
      offsets[row + 1] = bytes.length();
    }
  }

  /// Copying the whole block once costs less than fetching so many short pieces of it.
  private void appendScattered(Block.Strings block, Selection selection) {
    if (whole == null) {
      whole = new ByteBuilder(allocator, 1024);
      wholeOffsets = allocator.ints(Lane.MAX_ROWS + 1);
    }
    whole.setLength(0);
    copyStored(block, 0, block.data().byteSize(), whole);
    narrow(lanes.readAll(block.starts(), block.rowCount()), block.rowCount(), wholeOffsets, 0);
    wholeOffsets[block.rowCount()] = whole.length();
    TextVector picked =
        new TextVector(
            new TextEntries(whole.bytes(), wholeOffsets, block.rowCount(), false),
            selection.positions(),
            null);
    offsets[size] = bytes.length();
    picked.copyBytes(0, selection.count(), bytes.reserve(whole.length()), offsets, size);
    bytes.setLength(offsets[size + selection.count()]);
    if (symbols != null) {
      lanes.read(block.lengths(), selection, lengths, size);
    }
  }

  private void appendCompressed(Block.Strings block, Selection selection) {
    lanes.read(block.lengths(), selection, lengths, size);
    long[] starts = lanes.read(block.starts(), selection);
    for (int run = 0, row = 0; run < selection.runCount(); run++) {
      int shift = (int) (bytes.length() - starts[row]);
      copyStored(block, starts[row], block.start(selection.runEnd(run)), bytes);
      for (int end = row + selection.runEnd(run) - selection.runStart(run); row < end; row++) {
        offsets[size + row] = (int) starts[row] + shift;
      }
    }
    offsets[size + selection.count()] = bytes.length();
  }

  private void appendStrings(Block.Strings block, Selection selection) {
    long[] sizes = lanes.read(block.lengths(), selection);
    long end = bytes.length();
    for (int i = 0; i < selection.count(); i++) {
      end += sizes[i];
      offsets[size + i + 1] = (int) end;
    }
    for (int run = 0; run < selection.runCount(); run++) {
      copyStored(
          block, block.start(selection.runStart(run)), block.start(selection.runEnd(run)), bytes);
    }
  }

  private static void copyStored(Block.Strings block, long start, long end, ByteBuilder out) {
    int length = (int) (end - start);
    MemorySegment.copy(
        block.data(), ValueLayout.JAVA_BYTE, start, out.reserve(length), out.length(), length);
    out.setLength(out.length() + length);
  }
}
