package io.sluice.files.parquet;

import io.sluice.data.vector.ByteBuilder;
import java.util.Arrays;

/// Writes what [RleDecoder] reads, for widths of at most 32 bits.
final class RleEncoder {
  private static final int GROUP = 8;
  private static final int MIN_REPEATS = 16;

  private RleEncoder() {}

  static void write(int[] values, int from, int to, int bitWidth, ByteBuilder out) {
    // Packed runs hold whole groups, so a repeated run starts only where a group would.
    int pending = from;
    int next = from;
    while (next + MIN_REPEATS <= to) {
      int end = next + 1;
      if (values[next] == values[next + MIN_REPEATS - 1]) {
        while (end < to && values[end] == values[next]) {
          end++;
        }
      }
      if (end - next < MIN_REPEATS) {
        next += GROUP;
      } else {
        writePacked(values, pending, next, bitWidth, out);
        writeRepeated(values[next], end - next, bitWidth, out);
        pending = end;
        next = end;
      }
    }
    writePacked(values, pending, to, bitWidth, out);
  }

  static void writeRepeated(int value, int count, int bitWidth, ByteBuilder out) {
    writeVarint(count << 1, out);
    for (int shift = 0; shift < bitWidth; shift += 8) {
      out.append(value >>> shift);
    }
  }

  private static void writePacked(int[] values, int from, int to, int bitWidth, ByteBuilder out) {
    if (from == to) {
      return;
    }
    int groups = Math.ceilDiv(to - from, GROUP);
    writeVarint(groups << 1 | 1, out);
    int end = out.length() + groups * bitWidth;
    byte[] bytes = out.reserve(groups * bitWidth + Long.BYTES);
    int position = out.length();
    long word = 0;
    int bits = 0;
    for (int i = from; i < to; i++) {
      word |= (long) values[i] << bits;
      bits += bitWidth;
      if (bits >= Integer.SIZE) {
        LittleEndian.putInt(bytes, position, (int) word);
        position += Integer.BYTES;
        word >>>= Integer.SIZE;
        bits -= Integer.SIZE;
      }
    }
    Arrays.fill(bytes, position, end, (byte) 0);
    LittleEndian.putLong(bytes, position, word);
    out.setLength(end);
  }

  static void writeVarint(int value, ByteBuilder out) {
    int rest = value;
    for (; rest >= 0x80; rest >>>= 7) {
      out.append(rest | 0x80);
    }
    out.append(rest);
  }
}
