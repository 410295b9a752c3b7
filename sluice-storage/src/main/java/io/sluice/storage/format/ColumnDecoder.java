package io.sluice.storage.format;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.storage.block.Block;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.PackedLane;
import java.lang.foreign.MemorySegment;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Makes the blocks of a column from its directory. They read their data where it lies.
public final class ColumnDecoder {
  private final MemorySegment segment;
  private final FieldReader directory;
  private final UnaryOperator<TextEntries> interner;
  private long dataOffset;
  private @Nullable TextEntries dictionary;
  private @Nullable SymbolTable symbols;
  private long heapBytes;

  /// @param heapBytes about what the blocks take
  public record Column(Block[] blocks, long heapBytes) {}

  private ColumnDecoder(
      MemorySegment segment, Footer footer, int ordinal, UnaryOperator<TextEntries> interner) {
    this.segment = segment;
    this.interner = interner;
    directory = new FieldReader(footer.slice(segment, footer.directorySection(ordinal)));
    dataOffset = footer.start(footer.dataSection(ordinal));
  }

  /// Both of the column's sections must have been verified.
  ///
  /// @param interner may swap a dictionary for an equal one
  public static Column decode(
      MemorySegment segment, Footer footer, int ordinal, UnaryOperator<TextEntries> interner) {
    ColumnDecoder decoder = new ColumnDecoder(segment, footer, ordinal, interner);
    int[] starts = footer.blockStarts();
    Block[] blocks = new Block[starts.length - 1];
    for (int index = 0; index < blocks.length; index++) {
      blocks[index] = decoder.getBlock(starts[index + 1] - starts[index]);
    }
    return new Column(blocks, decoder.heapBytes + (long) Block.HEAP_BYTES * blocks.length);
  }

  private Block getBlock(int rowCount) {
    int tag = directory.getByte();
    Lane nulls = (tag & Layout.HAS_NULLS) == 0 ? null : getLane(rowCount);
    boolean hasNewTable = (tag & Layout.HAS_NEW_TABLE) != 0;
    return switch (tag & Layout.KIND_MASK) {
      case Layout.LANES -> {
        Lane[] lanes = new Lane[tag >>> Layout.LANE_COUNT_SHIFT];
        for (int lane = 0; lane < lanes.length; lane++) {
          lanes[lane] = getLane(rowCount);
        }
        yield new Block.Lanes(rowCount, nulls, lanes);
      }
      case Layout.DICTIONARY -> {
        dictionary = hasNewTable ? getDictionary() : requireNonNull(dictionary);
        yield new Block.Dictionary(rowCount, nulls, getLane(rowCount), requireNonNull(dictionary));
      }
      case Layout.PLAIN_STRINGS -> getStrings(rowCount, nulls, null);
      case Layout.SYMBOL_STRINGS -> {
        symbols = hasNewTable ? getSymbols() : requireNonNull(symbols);
        yield getStrings(rowCount, nulls, symbols);
      }
      default -> throw new IllegalStateException("unknown block tag " + tag);
    };
  }

  private Block getStrings(int rowCount, @Nullable Lane nulls, @Nullable SymbolTable table) {
    Lane starts = getLane(rowCount);
    Lane lengths = getLane(rowCount);
    return new Block.Strings(
        rowCount, nulls, starts, lengths, getData(directory.getCount()), table);
  }

  private Lane getLane(int rowCount) {
    int tag = directory.getByte();
    long first = directory.getSigned();
    if (tag == Layout.CONSTANT) {
      return new Lane.Constant(first);
    }
    if (tag == Layout.SEQUENCE) {
      return Lane.Sequence.of(first, directory.getSigned(), rowCount);
    }
    long max = first + directory.getCount();
    if (tag == Layout.RUNS) {
      return new Lane.Runs(getData(directory.getCount()), first, max);
    }
    int bits = tag - Layout.PACKED;
    return PackedLane.of(getData(PackedLane.byteCount(bits, rowCount)), bits, first, max);
  }

  private MemorySegment getData(long bytes) {
    dataOffset = Layout.startOf(dataOffset, bytes) + bytes;
    return segment.asSlice(dataOffset - bytes, bytes);
  }

  private TextEntries getDictionary() {
    int count = directory.getSmallCount();
    int[] offsets = new int[count + 1];
    for (int entry = 0; entry < count; entry++) {
      offsets[entry + 1] = offsets[entry] + directory.getSmallCount();
    }
    heapBytes += offsets[count] + (long) Integer.BYTES * count;
    return interner.apply(
        new TextEntries(directory.getBytes(offsets[count]), offsets, count, true));
  }

  private SymbolTable getSymbols() {
    byte[] lengths = directory.getBytes(SymbolTable.CODE_COUNT);
    long[] words = new long[SymbolTable.CODE_COUNT];
    for (int code = 0; code < words.length; code++) {
      words[code] = directory.getLong();
    }
    heapBytes += SymbolTable.HEAP_BYTES;
    return new SymbolTable(words, lengths);
  }
}
