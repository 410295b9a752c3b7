package io.sluice.files.parquet;

import io.sluice.data.vector.ByteBuilder;
import java.util.Arrays;

/// Packs pages in Snappy's raw format. For one thread.
///
/// It looks for matches of five bytes where the format allows four: the shortest save a byte or two
/// each, and cost as much time as any other to write and to read.
final class SnappyEncoder {
  private static final int BLOCK_BYTES = 1 << 16;
  private static final int HASH_BITS = 14;
  private static final long HASH_FACTOR = 0xCF1BBCDCBB000000L;
  private static final int MAX_COPY = 64;
  private static final int MAX_NEAR_COPY = 11;
  private static final int MAX_NEAR_DISTANCE = 2047;

  /// Words are read and written this far past the place of work.
  private static final int MARGIN = 16;

  /// The search takes longer steps for each so many bytes without a match.
  private static final int PATIENCE_BITS = 5;

  /// The low bits of the last place at which each hash was seen. Any may be stale.
  private final char[] places = new char[1 << HASH_BITS];

  void compress(ByteBuilder page, ByteBuilder out) {
    RleEncoder.writeVarint(page.length(), out);
    Arrays.fill(places, (char) 0);
    for (int start = 0; start < page.length(); start += BLOCK_BYTES) {
      byte[] target = out.reserve(BLOCK_BYTES + BLOCK_BYTES / 6 + 2 * MARGIN);
      out.setLength(
          compressBlock(
              page.bytes(),
              start,
              Math.min(start + BLOCK_BYTES, page.length()),
              target,
              out.length()));
    }
  }

  /// Returns where the output ends.
  private int compressBlock(byte[] bytes, int start, int end, byte[] out, int outStart) {
    char[] table = places;
    int written = outStart;
    int pending = start;
    int limit = end - MARGIN;
    for (int next = start + 1; next < limit; ) {
      long word = LittleEndian.getLong(bytes, next);
      int hash = (int) (word * HASH_FACTOR >>> Long.SIZE - HASH_BITS);
      int distance = (char) (next - table[hash]);
      table[hash] = (char) next;
      long difference = word ^ LittleEndian.getLong(bytes, next - distance);
      if ((int) difference != 0 || distance == 0) {
        next += 1 + (next - pending >>> PATIENCE_BITS);
        continue;
      }
      int length = Long.numberOfTrailingZeros(difference) >>> 3;
      while (difference == 0 && next + length < limit) {
        difference =
            LittleEndian.getLong(bytes, next + length)
                ^ LittleEndian.getLong(bytes, next + length - distance);
        length += Long.numberOfTrailingZeros(difference) >>> 3;
      }
      if (pending < next) {
        written = writeLiteral(bytes, pending, next - pending, out, written);
      }
      written = writeCopy(length, distance, out, written);
      next += length;
      pending = next;
    }
    return pending == end ? written : writeLongLiteral(bytes, pending, end - pending, out, written);
  }

  private static int writeLiteral(byte[] bytes, int from, int length, byte[] out, int at) {
    if (length > MARGIN) {
      return writeLongLiteral(bytes, from, length, out, at);
    }
    out[at] = (byte) (length - 1 << 2);
    LittleEndian.putLong(out, at + 1, LittleEndian.getLong(bytes, from));
    LittleEndian.putLong(out, at + 1 + Long.BYTES, LittleEndian.getLong(bytes, from + Long.BYTES));
    return at + 1 + length;
  }

  private static int writeLongLiteral(byte[] bytes, int from, int length, byte[] out, int at) {
    int lengthBytes = length <= SnappyDecoder.MAX_TAGGED_LITERAL ? 0 : length <= 256 ? 1 : 2;
    int tag = (lengthBytes == 0 ? length : SnappyDecoder.MAX_TAGGED_LITERAL + lengthBytes) - 1 << 2;
    LittleEndian.putInt(out, at, tag | length - 1 << 8);
    System.arraycopy(bytes, from, out, at + 1 + lengthBytes, length);
    return at + 1 + lengthBytes + length;
  }

  private static int writeCopy(int length, int distance, byte[] out, int start) {
    int at = start;
    int left = length;
    for (; left > MAX_COPY; left -= MAX_COPY - Long.BYTES, at += 3) {
      LittleEndian.putInt(
          out, at, SnappyDecoder.COPY | MAX_COPY - Long.BYTES - 1 << 2 | distance << 8);
    }
    // Which form fits is hard to predict, so a mask chooses.
    int isFar = (MAX_NEAR_COPY - left | MAX_NEAR_DISTANCE - distance) >> 31;
    int nearTag = SnappyDecoder.NEAR_COPY | left - 4 << 2 | distance >>> 8 << 5;
    int farTag = SnappyDecoder.COPY | left - 1 << 2;
    LittleEndian.putInt(out, at, nearTag & ~isFar | farTag & isFar | distance << 8);
    return at + 2 - isFar;
  }
}
