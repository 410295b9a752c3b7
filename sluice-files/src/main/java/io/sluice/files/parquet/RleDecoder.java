package io.sluice.files.parquet;

import java.util.Arrays;

/// Decodes the hybrid of repeated and bit-packed runs, which holds levels and dictionary codes.
final class RleDecoder {
  private final ByteCursor input;
  private final int bitWidth;
  private long leftInRun;
  private boolean isPacked;
  private int repeatedValue;
  private long nextBit;

  RleDecoder(ByteCursor input, int bitWidth) {
    Damage.check(bitWidth <= Integer.SIZE, "a bit width is too large");
    this.input = input;
    this.bitWidth = bitWidth;
  }

  /// Consumes the next values if one run shows that they all equal `value`.
  boolean skipRepeated(int value, int count) {
    startRun();
    boolean isRepeated = !isPacked && repeatedValue == value && leftInRun >= count;
    leftInRun -= isRepeated ? count : 0;
    return isRepeated;
  }

  void read(int[] out, int from, int count) {
    for (int next = from; next < from + count; ) {
      startRun();
      int end = next + (int) Math.min(leftInRun, from + count - next);
      if (isPacked) {
        unpack(out, next, end);
      } else {
        Arrays.fill(out, next, end, repeatedValue);
      }
      leftInRun -= end - next;
      next = end;
    }
  }

  private void unpack(int[] out, int from, int to) {
    byte[] bytes = input.bytes();
    int width = bitWidth;
    long mask = (1L << width) - 1;
    long bit = nextBit;
    int next = from;
    if (width <= 14) {
      for (; next + 4 <= to; next += 4, bit += 4L * width) {
        long word = LittleEndian.bitsAt(bytes, bit);
        out[next] = (int) (word & mask);
        out[next + 1] = (int) (word >>> width & mask);
        out[next + 2] = (int) (word >>> 2 * width & mask);
        out[next + 3] = (int) (word >>> 3 * width & mask);
      }
    }
    for (; next < to; next++, bit += width) {
      out[next] = (int) (LittleEndian.bitsAt(bytes, bit) & mask);
    }
    nextBit = bit;
  }

  private void startRun() {
    while (leftInRun == 0) {
      long header = input.readVarint();
      Damage.check(header >>> Integer.SIZE == 0, "a run is too long");
      isPacked = (header & 1) == 1;
      long length = header >>> 1;
      if (isPacked) {
        // Some writers leave out the padding of a page's last run.
        long byteCount = Math.min(length * bitWidth, input.remaining());
        leftInRun = byteCount == length * bitWidth ? length * 8 : byteCount * 8 / bitWidth;
        nextBit = 8L * input.take(byteCount);
      } else {
        leftInRun = length;
        repeatedValue = 0;
        for (int shift = 0; shift < bitWidth; shift += 8) {
          repeatedValue |= input.readByte() << shift;
        }
      }
    }
  }
}
