package io.sluice.storage.text;

import static io.sluice.data.vector.SymbolTable.ESCAPE;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Bytes;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Learns a [SymbolTable] from a sample of strings, and encodes strings with it. Its lookup tables
/// are large, so the columns of a task share one.
public final class SymbolEncoder {
  private static final int SAMPLE_BYTES = 24 << 10;
  private static final int MAX_SAMPLED_BYTES_PER_ROW = 512;
  private static final int ROUNDS = 6;
  private static final int SLOT_BITS = 11;

  /// Stands for the byte after the end of a string, so no symbol of two bytes ends in it.
  private static final int NO_SECOND_BYTE = 0xFF;

  /// Few enough that their bytes stay in the first-level cache.
  private static final int GROUP_ROWS = 128;

  /// Longer than any symbol, so that an empty slot never matches.
  private static final int NO_LONG_MATCH = Long.BYTES + 1 << 8;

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

  private final long[] symbols = new long[SymbolTable.CODE_COUNT];
  private final byte[] lengths = new byte[SymbolTable.CODE_COUNT];

  // A match is a code above which stands its length. The escape matches one byte.

  /// Symbols of three bytes or more, and their matches, by a hash of the first three.
  private final long[] longSymbols = new long[1 << SLOT_BITS];

  private final int[] longMatches = new int[1 << SLOT_BITS];

  /// The best shorter match for each two bytes, in 16 bits.
  private final byte[] shortMatches;

  private @Nullable SymbolTable installed;

  /// For each row of a group: where it is read above where it is written, and where it ends.
  private final long[] cursors = new long[GROUP_ROWS];

  private final int[] ends = new int[GROUP_ROWS];
  private final int[] unfinished = new int[GROUP_ROWS];

  public SymbolEncoder(Allocator allocator) {
    shortMatches = allocator.bytes(Short.BYTES << 16);
  }

  /// Each round parses the sample with the last table, and keeps the symbols and pairs of adjacent
  /// symbols that cover the most bytes.
  public SymbolTable learn(TextVector text, int rowCount) {
    int[] sample = sampleRows(text, rowCount);
    choose(Map.of());
    for (int round = 1; round <= ROUNDS; round++) {
      choose(gains(text, sample, round < ROUNDS));
    }
    installed = new SymbolTable(symbols.clone(), lengths.clone());
    return installed;
  }

  /// Encodes the rows end to end, notes where each starts, and returns where the last ends. `out`
  /// has room for two bytes for each of theirs.
  ///
  /// @param byteCounts zero for a NULL
  public int encode(
      SymbolTable table,
      TextVector text,
      long[] byteCounts,
      int rowCount,
      long[] starts,
      byte[] out) {
    if (table != installed) {
      System.arraycopy(table.symbols(), 0, symbols, 0, symbols.length);
      System.arraycopy(table.lengths(), 0, lengths, 0, lengths.length);
      index();
      installed = table;
    }
    int codeCount = 0;
    for (int first = 0; first < rowCount; first += GROUP_ROWS) {
      int count = Math.min(GROUP_ROWS, rowCount - first);
      int left = 0;
      for (int i = 0, room = codeCount; i < count; i++) {
        int start = text.start(first + i);
        int length = (int) byteCounts[first + i];
        starts[first + i] = room;
        cursors[i] = (long) start << 32 | room;
        ends[i] = start + length;
        room += 2 * length;
        unfinished[left] = i;
        left += -length >>> 31;
      }
      while (left > 0) {
        left = encodeOneSymbolEach(text.bytes(), left, out);
      }
      for (int i = 0; i < count; i++) {
        int room = (int) starts[first + i];
        int length = (int) cursors[i] - room;
        System.arraycopy(out, room, out, codeCount, length);
        starts[first + i] = codeCount;
        codeCount += length;
      }
    }
    return codeCount;
  }

  /// A symbol cannot be looked up before the length of the one before it is known. Taking rows in
  /// turn, without branches, lets the processor work on many lookups at once.
  private int encodeOneSymbolEach(byte[] bytes, int count, byte[] out) {
    int left = 0;
    for (int i = 0; i < count; i++) {
      int row = unfinished[i];
      long cursor = cursors[row];
      int next = (int) (cursor >>> 32);
      int remaining = ends[row] - next;
      long word = load(bytes, next);
      int match = match(word, remaining);
      int code = match & 0xFF;
      int length = match >>> 8;
      Bytes.SHORTS.set(out, (int) cursor, (short) ((int) word << 8 | code));
      cursors[row] = cursor + ((long) length << 32) + 1 + (code + 1 >>> 8);
      unfinished[left] = row;
      left += length - remaining >>> 31;
    }
    return left;
  }

  /// Masking by an array's own length spares the bounds check.
  private int match(long word, int remaining) {
    int slot = slot(word);
    int longMatch = longMatches[slot & longMatches.length - 1];
    int length = longMatch >>> 8;
    long differences = (word ^ longSymbols[slot & longSymbols.length - 1]) << -8 * length;
    int misses =
        (int) ((differences | -differences) >> 63) | Math.min(remaining, Long.BYTES) - length >> 31;
    int isLast = remaining - 2 >> 31;
    int pair = (int) word & 0xFFFF | isLast & NO_SECOND_BYTE << 8;
    int shortMatch = (short) Bytes.SHORTS.get(shortMatches, Short.BYTES * pair);
    return longMatch ^ (longMatch ^ shortMatch) & misses;
  }

  private static int slot(long word) {
    return ((int) word & 0xFF_FFFF) * 0x9E37_79B1 >>> -SLOT_BITS;
  }

  private static long load(byte[] bytes, int at) {
    if (at + Long.BYTES <= bytes.length) {
      return (long) Bytes.LONGS.get(bytes, at);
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
        int code = match(word, end - next) & 0xFF;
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

  private void choose(Map<Symbol, Integer> gains) {
    Arrays.fill(symbols, 0);
    Arrays.fill(lengths, (byte) 0);
    lengths[ESCAPE] = 1;
    List<Map.Entry<Symbol, Integer>> ranked = new ArrayList<>(gains.entrySet());
    ranked.sort(Map.Entry.comparingByValue(Comparator.reverseOrder()));
    BitSet takenSlots = new BitSet();
    for (int rank = 0, code = 0; rank < ranked.size() && code < ESCAPE; rank++) {
      Symbol symbol = ranked.get(rank).getKey();
      if (symbol.length() > 2) {
        if (takenSlots.get(slot(symbol.bytes()))) {
          continue;
        }
        takenSlots.set(slot(symbol.bytes()));
      } else if (symbol.bytes() >>> 8 == NO_SECOND_BYTE) {
        continue;
      }
      symbols[code] = symbol.bytes();
      lengths[code++] = (byte) symbol.length();
    }
    index();
  }

  /// Fills the lookup tables from the symbols.
  private void index() {
    Arrays.fill(longMatches, NO_LONG_MATCH);
    for (int first = 0; first < 256; first++) {
      setShortMatch(first, 1, ESCAPE);
    }
    for (int code = 0; code < ESCAPE; code++) {
      if (lengths[code] == 1) {
        setShortMatch(symbols[code], 1, code);
      } else if (lengths[code] > 2) {
        longMatches[slot(symbols[code])] = lengths[code] << 8 | code;
        longSymbols[slot(symbols[code])] = symbols[code];
      }
    }
    int rowBytes = Short.BYTES * 256;
    for (int second = 1; second < 256; second++) {
      System.arraycopy(shortMatches, 0, shortMatches, second * rowBytes, rowBytes);
    }
    for (int code = 0; code < ESCAPE; code++) {
      if (lengths[code] == 2) {
        setShortMatch(symbols[code], 2, code);
      }
    }
  }

  private void setShortMatch(long pair, int length, int code) {
    Bytes.SHORTS.set(shortMatches, Short.BYTES * (int) pair, (short) (length << 8 | code));
  }
}
