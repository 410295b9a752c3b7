package io.sluice.storage.block;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextVector;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneWriter;
import io.sluice.storage.memory.BlockSpace;
import io.sluice.storage.text.SymbolEncoder;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.jspecify.annotations.Nullable;

/// Writes a column's [Block.Strings]. Learning symbols is slow, so a table serves until the text
/// has changed so much that it compresses clearly worse.
final class StringsWriter {
  private static final int MIN_COMPRESSED_BYTES = 8 << 10;

  /// Encoding needs a buffer of twice the size.
  private static final int MAX_COMPRESSED_BYTES = 64 << 20;

  private static final double MAX_USEFUL_RATIO = 0.8;
  private static final double TOLERATED_DECAY = 1.25;
  private static final int SEGMENTS_BETWEEN_FAILURES = 8;

  private final LaneWriter lanes;
  private final Encoders encoders;
  private @Nullable SymbolTable symbols;
  private @Nullable SymbolTable adopted;
  private double learnedRatio;
  private boolean wantsNewSymbols = true;
  private int segmentsUntilLearning;

  StringsWriter(Encoders encoders) {
    this.encoders = encoders;
    lanes = encoders.lanes();
  }

  Block write(
      TextVector text, @Nullable Lane nulls, int rowCount, BlockSpace space, Allocator temporary) {
    long[] starts = temporary.longs(rowCount);
    long[] lengths = temporary.longs(rowCount);
    long byteCount = measure(text, rowCount, lengths);
    MemorySegment data = null;
    if (byteCount >= MIN_COMPRESSED_BYTES && byteCount <= MAX_COMPRESSED_BYTES) {
      data = compress(text, rowCount, (int) byteCount, lengths, starts, space, temporary);
    }
    SymbolTable used = data == null ? null : symbols;
    if (data == null) {
      data = space.allocate(byteCount);
      copyPlain(text, rowCount, lengths, starts, data);
    }
    Lane startLane = lanes.write(starts, rowCount, space);
    Lane lengthLane = lanes.write(lengths, rowCount, space);
    return new Block.Strings(rowCount, nulls, startLane, lengthLane, data, used);
  }

  /// Keeps the symbols that the text came with.
  Block writeAsItIs(
      CompressedTextVector text,
      @Nullable Lane nulls,
      int rowCount,
      BlockSpace space,
      Allocator temporary) {
    if (!text.symbols().equals(adopted)) {
      adopted = text.symbols();
      space.chargeHeap(SymbolTable.HEAP_BYTES);
    }
    long[] starts = temporary.longs(rowCount);
    long[] lengths = temporary.longs(rowCount);
    MemorySegment data = space.allocate(measure(text.encoded(), rowCount, lengths));
    copyPlain(text.encoded(), rowCount, lengths, starts, data);
    for (int row = 0; row < rowCount; row++) {
      lengths[row] = text.isNull(row) ? 0 : text.lengths()[row];
    }
    Lane startLane = lanes.write(starts, rowCount, space);
    return new Block.Strings(
        rowCount, nulls, startLane, lanes.write(lengths, rowCount, space), data, adopted);
  }

  void endSegment() {
    segmentsUntilLearning = Math.max(0, segmentsUntilLearning - 1);
  }

  /// Null if compression does not pay.
  private @Nullable MemorySegment compress(
      TextVector text,
      int rowCount,
      int byteCount,
      long[] lengths,
      long[] starts,
      BlockSpace space,
      Allocator temporary) {
    SymbolEncoder encoder = encoders.symbols();
    boolean learns = wantsNewSymbols && segmentsUntilLearning == 0;
    if (learns) {
      space.chargeHeap(SymbolTable.HEAP_BYTES);
      symbols = encoder.learn(text, rowCount);
    } else if (symbols == null) {
      return null;
    }
    byte[] codes = temporary.bytes(2 * byteCount);
    int codeCount = encoder.encode(symbols, text, lengths, rowCount, starts, codes);
    double ratio = (double) codeCount / byteCount;
    boolean pays = ratio <= MAX_USEFUL_RATIO;
    if (learns) {
      learnedRatio = ratio;
      segmentsUntilLearning = pays ? 1 : SEGMENTS_BETWEEN_FAILURES;
    }
    wantsNewSymbols = !pays || ratio > learnedRatio * TOLERATED_DECAY;
    if (!pays) {
      symbols = null;
      return null;
    }
    MemorySegment data = space.allocate(codeCount);
    MemorySegment.copy(codes, 0, data, ValueLayout.JAVA_BYTE, 0, codeCount);
    return data;
  }

  /// Notes each row's bytes, none for a NULL, and returns their sum.
  private static long measure(TextVector text, int rowCount, long[] lengths) {
    long byteCount = 0;
    for (int row = 0; row < rowCount; row++) {
      lengths[row] = text.isNull(row) ? 0 : text.end(row) - text.start(row);
      byteCount += lengths[row];
    }
    return byteCount;
  }

  /// Rows that are adjacent in the vector's bytes are copied together.
  private static void copyPlain(
      TextVector text, int rowCount, long[] lengths, long[] starts, MemorySegment data) {
    long written = 0;
    for (int row = 0; row < rowCount; ) {
      int start = text.start(row);
      int length = 0;
      for (; row < rowCount && text.start(row) == start + length; row++) {
        starts[row] = written + length;
        length += (int) lengths[row];
      }
      MemorySegment.copy(text.bytes(), start, data, ValueLayout.JAVA_BYTE, written, length);
      written += length;
    }
  }
}
