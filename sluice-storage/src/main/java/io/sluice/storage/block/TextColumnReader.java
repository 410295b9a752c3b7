package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.Selection;
import io.sluice.storage.text.SymbolTable;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/// Decodes text: as codes while all rows come from one dictionary, and otherwise as flat bytes.
final class TextColumnReader extends ColumnReader {
  /// From this size on, keeping a dictionary is worth a short chunk.
  private static final int MIN_ROWS_BEFORE_BREAK = 128;

  private static final int MAX_BYTES_BEFORE_BREAK = 1 << 20;

  private final int[] codes;
  private final int[] offsets;
  private final ByteBuilder bytes;
  private final ByteBuilder compressed;
  private @Nullable TextEntries dictionary;

  TextColumnReader(LaneReader lanes, Allocator allocator) {
    super(lanes, allocator);
    codes = allocator.ints(Lane.MAX_ROWS);
    offsets = allocator.ints(Lane.MAX_ROWS + 1);
    offsets[0] = 0;
    bytes = new ByteBuilder(allocator, 1024);
    compressed = new ByteBuilder(allocator, 1024);
  }

  @Override
  public boolean prefersBreakBefore(Block block) {
    int rowsThatKeepCodes = dictionary != null ? size : Math.min(size, block.rowCount());
    return bytes.length() > MAX_BYTES_BEFORE_BREAK
        || rowsThatKeepCodes >= MIN_ROWS_BEFORE_BREAK && dictionaryOf(block) != dictionary;
  }

  @Override
  void appendValues(Block block, Selection selection) {
    if (size == 0) {
      dictionary = dictionaryOf(block);
      bytes.setLength(0);
    } else if (dictionary != null && dictionary != dictionaryOf(block)) {
      spellOut(dictionary, 0, size);
      dictionary = null;
    }
    if (block instanceof Block.Dictionary coded) {
      narrow(lanes.read(coded.codes(), selection), selection.count(), codes, size);
      if (dictionary == null) {
        spellOut(coded.entries(), size, size + selection.count());
      }
    } else {
      appendStrings((Block.Strings) block, selection);
    }
  }

  @Override
  Vector view(boolean @Nullable [] nulls) {
    return dictionary != null
        ? new TextVector(dictionary, codes, nulls)
        : new TextVector(new TextEntries(bytes.bytes(), offsets, size, false), null, nulls);
  }

  private static @Nullable TextEntries dictionaryOf(Block block) {
    return block instanceof Block.Dictionary coded ? coded.entries() : null;
  }

  private static void narrow(long[] values, int count, int[] out, int at) {
    for (int i = 0; i < count; i++) {
      out[at + i] = (int) values[i];
    }
  }

  private void spellOut(TextEntries entries, int from, int to) {
    for (int row = from; row < to; row++) {
      int code = codes[row];
      bytes.append(entries.bytes(), entries.offsets()[code], entries.offsets()[code + 1]);
      offsets[row + 1] = bytes.length();
    }
  }

  private void appendStrings(Block.Strings block, Selection selection) {
    long[] lengths = lanes.read(block.lengths(), selection);
    int count = selection.count();
    long end = bytes.length();
    for (int i = 0; i < count; i++) {
      end += lengths[i];
      offsets[size + i + 1] = (int) end;
    }
    SymbolTable symbols = block.symbols();
    if (symbols == null) {
      bytes.reserve(end - bytes.length());
      copyStored(block, selection, bytes);
      return;
    }
    // The codes of all wanted rows are put together, so that one long loop decodes them.
    compressed.setLength(0);
    copyStored(block, selection, compressed);
    byte[] out = bytes.reserve(end - bytes.length() + SymbolTable.SLACK_BYTES);
    symbols.decode(compressed.bytes(), compressed.length(), out, bytes.length());
    bytes.setLength((int) end);
  }

  private static void copyStored(Block.Strings block, Selection selection, ByteBuilder out) {
    for (int run = 0; run < selection.runCount(); run++) {
      long start = block.start(selection.runStart(run));
      int length = (int) (block.start(selection.runEnd(run)) - start);
      MemorySegment.copy(
          block.data(), ValueLayout.JAVA_BYTE, start, out.reserve(length), out.length(), length);
      out.setLength(out.length() + length);
    }
  }
}
