package io.sluice.data.vector;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Up to 255 strings of one to eight bytes, each of which a one-byte code stands for, in the manner
/// of FSST (Boncz, Neumann and Leis, 2020). [#ESCAPE] precedes a byte that stands for itself.
///
/// @param symbols the bytes of each code, little-endian
public record SymbolTable(long[] symbols, byte[] lengths) {
  public static final int CODE_COUNT = 256;
  public static final int HEAP_BYTES = CODE_COUNT * (Long.BYTES + 1);

  /// How many bytes after its output decoding may overwrite.
  public static final int SLACK_BYTES = Long.BYTES;

  public static final int ESCAPE = 255;

  private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

  /// Decodes the first `codeCount` codes to `out`, from `at` on.
  public void decode(byte[] codes, int codeCount, byte[] out, int at) {
    int next = 0;
    while (next < codeCount) {
      if (next + Long.BYTES <= codeCount && !hasEscape((long) Bytes.LONGS.get(codes, next))) {
        long eight = (long) Bytes.LONGS.get(codes, next);
        at = put(eight, out, at);
        at = put(eight >>> 8, out, at);
        at = put(eight >>> 16, out, at);
        at = put(eight >>> 24, out, at);
        at = put(eight >>> 32, out, at);
        at = put(eight >>> 40, out, at);
        at = put(eight >>> 48, out, at);
        at = put(eight >>> 56, out, at);
        next += Long.BYTES;
        continue;
      }
      while (next < codeCount && codes[next] != (byte) ESCAPE) {
        at = put(codes[next++], out, at);
      }
      if (next < codeCount) {
        out[at++] = codes[next + 1];
        next += 2;
      }
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other == this
        || other instanceof SymbolTable table
            && Arrays.equals(symbols, table.symbols)
            && Arrays.equals(lengths, table.lengths);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(symbols);
  }

  /// Whether the first codes are sure to stand for ASCII alone.
  public boolean isAscii(byte[] codes, int codeCount) {
    long seen = 0;
    for (long symbol : symbols) {
      seen |= symbol;
    }
    int next = 0;
    for (; next + Long.BYTES < codeCount; next += Long.BYTES) {
      seen |=
          escapes((long) Bytes.LONGS.get(codes, next)) & (long) Bytes.LONGS.get(codes, next + 1);
    }
    for (; next + 1 < codeCount; next++) {
      seen |= codes[next] == (byte) ESCAPE ? codes[next + 1] : 0;
    }
    return (seen & HIGH_BITS) == 0;
  }

  /// Whether a text with this first code may have these first bytes, the first of them lowest.
  public boolean mayBegin(byte code, long firstBytes) {
    int index = Byte.toUnsignedInt(code);
    return index == ESCAPE || (symbols[index] ^ firstBytes) << -Byte.SIZE * lengths[index] == 0;
  }

  public static boolean hasEscape(long eightCodes) {
    return escapes(eightCodes) != 0;
  }

  /// The high bit of each code that is [#ESCAPE], and perhaps of some after it.
  private static long escapes(long codes) {
    return ~codes - 0x0101_0101_0101_0101L & codes & HIGH_BITS;
  }

  /// Masking by an array's own length, 256, spares the bounds check.
  private int put(long codeInLowByte, byte[] out, int at) {
    Bytes.LONGS.set(out, at, symbols[(int) codeInLowByte & symbols.length - 1]);
    return at + lengths[(int) codeInLowByte & lengths.length - 1];
  }
}
