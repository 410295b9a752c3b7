package io.sluice.files.parquet;

/// Unpacks Snappy's raw format, in which most Parquet files hold their pages.
///
/// A page of numbers is mostly pairs of a short literal and a copy that together make one value.
/// Such a pair is written as one word, so that the processor can hand it straight to the next copy
/// that reads it. A general decoder stalls there, on a word that came from two writes.
final class SnappyDecoder {
  static final int LITERAL = 0;
  static final int NEAR_COPY = 1;
  static final int COPY = 2;

  /// A tag that gives a longer literal is followed by the length.
  static final int MAX_TAGGED_LITERAL = 60;

  /// So long a literal lies in one word with its tag and the copy after it.
  private static final int MAX_PAIRED_LITERAL = 4;

  /// The most that a turn of the quick loop touches, of the input or the output.
  private static final int MARGIN = 80;

  /// By the tag of a copy: its length, and above that the bits of its distance that the tag holds.
  /// Other tags have a negative distance.
  private static final int[] COPIES = new int[256];

  /// By the length of a pattern shorter than a word: what repeats it to fill one, and how many
  /// bytes of that are whole repeats.
  private static final long[] REPEATERS = new long[Long.BYTES];

  private static final int[] STRIDES = new int[Long.BYTES];

  static {
    for (int period = 1; period < Long.BYTES; period++) {
      STRIDES[period] = Long.BYTES / period * period;
      for (int at = 0; at < Long.BYTES; at += period) {
        REPEATERS[period] |= 1L << 8 * at;
      }
    }
    for (int tag = 0; tag < COPIES.length; tag++) {
      COPIES[tag] =
          switch (tag & 3) {
            case NEAR_COPY -> tag >>> 5 << 16 | (tag >>> 2 & 7) + 4;
            case COPY -> (tag >>> 2) + 1;
            default -> Integer.MIN_VALUE;
          };
    }
  }

  private final ByteCursor input;
  private final byte[] out;
  private final int outLength;
  private int produced;

  private SnappyDecoder(ByteCursor input, byte[] out, int outLength) {
    this.input = input;
    this.out = out;
    this.outLength = outLength;
  }

  /// Returns the number of bytes produced.
  static int decompress(byte[] bytes, int start, int length, byte[] out, int outLength) {
    ByteCursor input = new ByteCursor(bytes, start, start + length);
    Damage.check(input.readVarint() == outLength, "a page's size is wrong");
    SnappyDecoder decoder = new SnappyDecoder(input, out, outLength);
    while (input.remaining() > 0) {
      decoder.readElement();
      decoder.readCommonElements();
    }
    return decoder.produced;
  }

  /// Stops near the end, or at an element of a rare kind.
  private void readCommonElements() {
    byte[] bytes = input.bytes();
    byte[] target = out;
    int next = input.position();
    int inputLimit = next + input.remaining() - MARGIN;
    int end = produced;
    int limit = outLength - MARGIN;
    while (next < inputLimit && end < limit) {
      long word = LittleEndian.getLong(bytes, next);
      int length;
      int distance;
      if ((word & 3) != LITERAL) {
        int copy = COPIES[(int) word & 0xFF];
        int trailerBytes = (int) word & 3;
        distance = copy >> 8 | (int) word >>> 8 & (1 << 8 * trailerBytes) - 1;
        if (distance < Long.BYTES || distance > end) {
          break;
        }
        length = copy & 0xFF;
        next += 1 + trailerBytes;
        copyWord(target, end - distance, target, end);
      } else {
        int literal = ((int) word >>> 2 & 0x3F) + 1;
        long rest = word >>> 8 >>> 8 * literal;
        int copy = COPIES[(int) rest & 0xFF];
        int trailerBytes = (int) rest & 3;
        distance = copy >> 8 | (int) rest >>> 8 & (1 << 8 * trailerBytes) - 1;
        if (literal > MAX_PAIRED_LITERAL || distance < Long.BYTES || distance > end) {
          if (literal > 2 * Long.BYTES) {
            break;
          }
          copyWord(bytes, next + 1, target, end);
          copyWord(bytes, next + 1 + Long.BYTES, target, end + Long.BYTES);
          next += 1 + literal;
          end += literal;
          continue;
        }
        length = literal + (copy & 0xFF);
        next += 2 + literal + trailerBytes;
        long copied = -1L << 8 * literal;
        LittleEndian.putLong(
            target,
            end,
            word >>> 8 & ~copied | LittleEndian.getLong(target, end - distance) & copied);
      }
      int from = end - distance;
      copyWord(target, from + 8, target, end + 8);
      if (length > 16) {
        copyWord(target, from + 16, target, end + 16);
        copyWord(target, from + 24, target, end + 24);
        copyWord(target, from + 32, target, end + 32);
        copyWord(target, from + 40, target, end + 40);
        if (length > 48) {
          copyWord(target, from + 48, target, end + 48);
          copyWord(target, from + 56, target, end + 56);
          copyWord(target, from + 64, target, end + 64);
        }
      }
      end += length;
    }
    input.take(next - input.position());
    produced = end;
  }

  private void readElement() {
    int tag = input.readByte();
    switch (tag & 3) {
      case LITERAL -> {
        int length = (tag >>> 2) + 1;
        appendLiteral(
            length <= MAX_TAGGED_LITERAL ? length : readNumber(length - MAX_TAGGED_LITERAL) + 1);
      }
      case NEAR_COPY -> appendCopy(COPIES[tag] & 0xFF, COPIES[tag] >> 8 | readNumber(1));
      case COPY -> appendCopy((tag >>> 2) + 1, readNumber(2));
      default -> appendCopy((tag >>> 2) + 1, readNumber(4));
    }
  }

  private long readNumber(int byteCount) {
    long number = 0;
    for (int i = 0; i < byteCount; i++) {
      number |= (long) input.readByte() << 8 * i;
    }
    return number;
  }

  private void appendLiteral(long length) {
    Damage.check(length <= outLength - produced, "a page cannot be decompressed");
    System.arraycopy(input.bytes(), input.take(length), out, produced, (int) length);
    produced += (int) length;
  }

  private void appendCopy(int length, long distance) {
    Damage.check(
        distance > 0 && distance <= produced && length <= outLength - produced,
        "a page cannot be decompressed");
    int from = produced - (int) distance;
    if (distance < Long.BYTES && produced < outLength - MARGIN) {
      int period = (int) distance;
      long pattern = (LittleEndian.getLong(out, from) & -1L >>> -8 * period) * REPEATERS[period];
      for (int at = 0; at < length; at += STRIDES[period]) {
        LittleEndian.putLong(out, produced + at, pattern);
      }
      produced += length;
      return;
    }
    // A copy that overlaps its source repeats it, so each round can take twice as much.
    for (int end = produced + length; produced < end; ) {
      int count = Math.min(end - produced, produced - from);
      System.arraycopy(out, from, out, produced, count);
      produced += count;
    }
  }

  private static void copyWord(byte[] source, int from, byte[] target, int to) {
    LittleEndian.putLong(target, to, LittleEndian.getLong(source, from));
  }
}
