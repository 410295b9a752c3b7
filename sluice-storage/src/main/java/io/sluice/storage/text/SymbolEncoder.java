package io.sluice.storage.text;

import static io.sluice.storage.text.SymbolTable.ESCAPE;
import static io.sluice.storage.text.SymbolTable.WORDS;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.TextVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Learns a [SymbolTable] from a sample of strings, and encodes strings with it.
public final class SymbolEncoder {
  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int MAX_SAMPLED_BYTES_PER_ROW = 512;
  private static final int ROUNDS = 6;
  private static final int SLOT_BITS = 12;

  /// While learning, a token is a code, or this plus a byte that has none.
  private static final int LITERAL = 256;

  private record Symbol(long bytes, int length) {
    Symbol followedBy(Symbol next) {
      return length == Long.BYTES
          ? this
          : new Symbol(
              bytes | next.bytes << 8 * length, Math.min(Long.BYTES, length + next.length));
    }
  }

  private final long[] symbols = new long[256];
  private final byte[] lengths = new byte[256];

  /// Codes by a symbol's only byte, its two bytes, or a hash of its first three.
  private final byte[] singleCodes = new byte[256];

  private final byte[] pairCodes;
  private final byte[] longCodes = new byte[1 << SLOT_BITS];

  public SymbolEncoder(Allocator allocator) {
    pairCodes = allocator.bytes(1 << 16);
  }

  /// Each round parses the sample with the last table, and keeps the symbols and pairs of adjacent
  /// symbols that cover the most bytes.
  public SymbolTable learn(TextVector text, int rowCount) {
    int[] sample = sampleRows(text, rowCount);
    install(Map.of());
    for (int round = 1; round <= ROUNDS; round++) {
      install(gains(text, sample, round < ROUNDS));
    }
    return new SymbolTable(symbols.clone(), lengths.clone());
  }

  /// Writes at most two bytes for each byte of the string, from `at` on, and returns their end.
  public int encode(byte[] bytes, int start, int end, byte[] out, int at) {
    for (int next = start; next < end; ) {
      long word = load(bytes, next);
      int code = match(word, end - next);
      out[at] = (byte) code;
      out[at + 1] = (byte) word;
      at += 1 + (code + 1 >>> 8);
      next += lengths[code];
    }
    return at;
  }

  private int match(long word, int remaining) {
    int code = longCodes[slot(word)] & 0xFF;
    int length = lengths[code];
    if (code != ESCAPE & length <= remaining & (word ^ symbols[code]) << -8 * length == 0) {
      return code;
    }
    int pair = pairCodes[(int) word & 0xFFFF] & 0xFF;
    int single = singleCodes[(int) word & 0xFF] & 0xFF;
    return pair != ESCAPE & remaining > 1 ? pair : single;
  }

  private static int slot(long word) {
    return ((int) word & 0xFF_FFFF) * 0x9E37_79B1 >>> -SLOT_BITS;
  }

  private static long load(byte[] bytes, int at) {
    if (at + Long.BYTES <= bytes.length) {
      return (long) WORDS.get(bytes, at);
    }
    long word = 0;
    for (int i = bytes.length - 1; i >= at; i--) {
      word = word << 8 | Byte.toUnsignedLong(bytes[i]);
    }
    return word;
  }

  private static int sampledLength(TextVector text, int row) {
    return text.isNull(row)
        ? 0
        : Math.min(text.end(row) - text.start(row), MAX_SAMPLED_BYTES_PER_ROW);
  }

  private static int[] sampleRows(TextVector text, int rowCount) {
    int bytes = IntStream.range(0, rowCount).map(row -> sampledLength(text, row)).sum();
    int count = (int) Math.min(rowCount, (long) rowCount * SAMPLE_BYTES / Math.max(bytes, 1));
    return IntStream.range(0, count).map(index -> index * rowCount / count).toArray();
  }

  private Map<Symbol, Integer> gains(TextVector text, int[] sample, boolean joinsPairs) {
    int[] counts = new int[2 * LITERAL];
    int[] pairs = new int[Arrays.stream(sample).map(row -> sampledLength(text, row)).sum()];
    int pairCount = 0;
    for (int row : sample) {
      int end = text.start(row) + sampledLength(text, row);
      for (int next = text.start(row), previous = -1; next < end; ) {
        long word = load(text.bytes(), next);
        int code = match(word, end - next);
        int firstByte = LITERAL + ((int) word & 0xFF);
        int token = code == ESCAPE ? firstByte : code;
        counts[token]++;
        if (joinsPairs && lengths[code] > 1) {
          counts[firstByte]++;
        }
        if (joinsPairs && previous >= 0) {
          pairs[pairCount++] = previous << 16 | token;
        }
        previous = token;
        next += lengths[code];
      }
    }
    Map<Symbol, Integer> gains = new LinkedHashMap<>();
    for (int token = 0; token < counts.length; token++) {
      if (counts[token] > 0) {
        credit(gains, symbol(token), counts[token]);
      }
    }
    Arrays.sort(pairs, 0, pairCount);
    for (int from = 0, to = 0; from < pairCount; from = to) {
      while (to < pairCount && pairs[to] == pairs[from]) {
        to++;
      }
      Symbol first = symbol(pairs[from] >>> 16);
      if (to - from > 1 && first.length() < Long.BYTES) {
        credit(gains, first.followedBy(symbol(pairs[from] & 0xFFFF)), to - from);
      }
    }
    return gains;
  }

  /// Single bytes count extra, since an escape takes two bytes and slows decoding.
  private static void credit(Map<Symbol, Integer> gains, Symbol symbol, int count) {
    gains.merge(symbol, count * (symbol.length() == 1 ? 8 : symbol.length()), Integer::sum);
  }

  private Symbol symbol(int token) {
    return token < LITERAL
        ? new Symbol(symbols[token], lengths[token])
        : new Symbol(token - LITERAL, 1);
  }

  private void install(Map<Symbol, Integer> gains) {
    for (byte[] codes : List.of(singleCodes, pairCodes, longCodes)) {
      Arrays.fill(codes, (byte) ESCAPE);
    }
    lengths[ESCAPE] = 1;
    List<Map.Entry<Symbol, Integer>> ranked = new ArrayList<>(gains.entrySet());
    ranked.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
    for (int rank = 0, code = 0; rank < ranked.size() && code < ESCAPE; rank++) {
      Symbol symbol = ranked.get(rank).getKey();
      int length = symbol.length();
      byte[] codes = length == 1 ? singleCodes : length == 2 ? pairCodes : longCodes;
      int index = length <= 2 ? (int) symbol.bytes() : slot(symbol.bytes());
      if (codes[index] == (byte) ESCAPE) {
        codes[index] = (byte) code;
        symbols[code] = symbol.bytes();
        lengths[code++] = (byte) length;
      }
    }
  }
}
