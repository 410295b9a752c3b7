package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;

/// Decodes DELTA_BINARY_PACKED: a first value, then blocks of bit-packed differences.
final class DeltaDecoder {
  private final ByteCursor input;
  private final boolean isInt32;
  private final long miniblocksPerBlock;
  private final long miniblockSize;
  private long valuesLeft;
  private long value;
  private boolean isAtFirstValue = true;
  private long minDelta;
  private ByteCursor bitWidths;
  private int bitWidth;
  private long leftInMiniblock;
  private long nextBit;

  DeltaDecoder(ByteCursor input, boolean isInt32) {
    this.input = input;
    this.isInt32 = isInt32;
    long blockSize = input.readVarint();
    miniblocksPerBlock = input.readVarint();
    miniblockSize = miniblocksPerBlock > 0 ? blockSize / miniblocksPerBlock : 0;
    valuesLeft = input.readVarint();
    Damage.check(
        miniblockSize > 0 && miniblockSize % 8 == 0 && (blockSize | valuesLeft) >>> 31 == 0,
        "a page's delta header is wrong");
    value = input.readZigzag();
    bitWidths = input.slice(0);
  }

  /// Decodes 32-bit values, and moves the input past them all.
  static DeltaDecoder takeFrom(ByteCursor input) {
    DeltaDecoder decoder = new DeltaDecoder(input.duplicate(), true);
    DeltaDecoder skipper = new DeltaDecoder(input, true);
    for (long left = skipper.valuesLeft - 1; left > 0; left -= skipper.miniblockSize) {
      skipper.startMiniblock(left);
    }
    return decoder;
  }

  long[] read(int count, Allocator allocator) {
    Damage.check(count <= valuesLeft, "a page has too few values");
    long[] out = allocator.longs(count);
    int next = 0;
    if (isAtFirstValue && count > 0) {
      isAtFirstValue = false;
      out[next++] = value;
    }
    while (next < count) {
      if (leftInMiniblock == 0) {
        startMiniblock(valuesLeft - next);
      }
      int end = next + (int) Math.min(leftInMiniblock, count - next);
      unpack(out, next, end);
      leftInMiniblock -= end - next;
      next = end;
    }
    valuesLeft -= count;
    // Differences wrap around at the width of their type.
    for (int i = 0; isInt32 && i < count; i++) {
      out[i] = (int) out[i];
    }
    return out;
  }

  private void unpack(long[] out, int from, int to) {
    byte[] bytes = input.bytes();
    long mask = bitWidth == Long.SIZE ? -1 : (1L << bitWidth) - 1;
    long bit = nextBit;
    long running = value;
    for (int i = from; i < to; i++, bit += bitWidth) {
      long delta = LittleEndian.bitsAt(bytes, bit);
      if (bitWidth > 57) {
        delta |= LittleEndian.bitsAt(bytes, bit + 32) << 32;
      }
      running += minDelta + (delta & mask);
      out[i] = running;
    }
    nextBit = bit;
    value = running;
  }

  private void startMiniblock(long deltasLeft) {
    if (bitWidths.remaining() == 0) {
      minDelta = input.readZigzag();
      bitWidths = input.slice(miniblocksPerBlock);
    }
    bitWidth = bitWidths.readByte();
    Damage.check(bitWidth <= Long.SIZE, "a bit width is too large");
    leftInMiniblock = Math.min(miniblockSize, deltasLeft);
    // The last miniblock's padding may be missing where the page ends.
    long needed = Math.ceilDiv(leftInMiniblock * bitWidth, 8);
    nextBit = 8L * input.take(Math.clamp(input.remaining(), needed, miniblockSize / 8 * bitWidth));
  }
}
