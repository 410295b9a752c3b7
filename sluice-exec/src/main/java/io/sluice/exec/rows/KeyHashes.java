package io.sluice.exec.rows;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.ShortTexts;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.util.List;

/// The hash of tables and partitions within a node. It is independent of [Hashes], because the rows
/// that reach one node agree in the leading bits of that.
public final class KeyHashes {
  private static final long SEED = 0x6A09E667F3BCC909L;
  private static final long NULL_WORD = 0x3C6EF372FE94F82BL;

  private KeyHashes() {}

  /// Mixes each word on its own. Different words get different hashes.
  public static void mix(long[] words, int from, int to, long[] hashes) {
    for (int row = from; row < to; row++) {
      hashes[row] = Hashes.ofLong(SEED + words[row]);
    }
  }

  /// Hashes the chunk's first columns, one for each type. Rows that differ in just one integer,
  /// which is not NULL in either, get different hashes.
  public static long[] of(List<SqlType> types, Chunk keys, Allocator allocator) {
    int count = keys.rowCount();
    long[] hashes = allocator.longs(count);
    mix(words(types.getFirst(), keys.column(0), count, allocator), 0, count, hashes);
    for (int column = 1; column < types.size(); column++) {
      long[] words = words(types.get(column), keys.column(column), count, allocator);
      for (int row = 0; row < count; row++) {
        hashes[row] = Hashes.ofLong(hashes[row] + words[row]);
      }
    }
    return hashes;
  }

  /// One word for each row, the same for equal values.
  private static long[] words(SqlType type, Vector vector, int count, Allocator allocator) {
    long[] words = valueWords(type, vector, count, allocator);
    boolean[] nulls = vector.nulls();
    if (nulls == null) {
      return words;
    }
    long[] masked = allocator.longs(count);
    for (int row = 0; row < count; row++) {
      masked[row] = nulls[row] ? NULL_WORD : words[row];
    }
    return masked;
  }

  private static long[] valueWords(SqlType type, Vector vector, int count, Allocator allocator) {
    return switch (vector) {
      case LongVector longs when !type.kind().isFloat() -> longs.values();
      case WideVector wide when type.isFixedNumeric() -> {
        long[] words = allocator.longs(count);
        for (int row = 0; row < count; row++) {
          long low = wide.low()[row];
          words[row] = low + (wide.high()[row] - (low >> 63)) * SEED;
        }
        yield words;
      }
      case TextVector(TextEntries entries, int[] codes, _)
          when codes != null && entries.count() < count -> {
        long[] entryWords =
            textWords(type, new TextVector(entries, null, null), entries.count(), allocator);
        yield new LongVector(entryWords, null).gather(codes, count, allocator).values();
      }
      case TextVector text -> textWords(type, text, count, allocator);
      case CompressedTextVector text ->
          textWords(type, text.decompress(count, allocator), count, allocator);
      default -> Hashes.ofColumn(type, vector, count, allocator);
    };
  }

  private static long[] textWords(SqlType type, TextVector text, int count, Allocator allocator) {
    long[] words = allocator.longs(count);
    ValueOrder order = ValueOrder.of(type);
    int longest = 0;
    for (int row = 0; row < count; row++) {
      int start = text.start(row);
      int length = order.keyEnd(text, row) - start;
      longest = Math.max(longest, length);
      words[row] = (long) length << Integer.SIZE | start;
    }
    byte[] bytes = text.bytes();
    for (int row = 0; row < count; row++) {
      words[row] =
          ShortTexts.hash(bytes, (int) words[row], (int) (words[row] >>> Integer.SIZE), longest);
    }
    return words;
  }
}
