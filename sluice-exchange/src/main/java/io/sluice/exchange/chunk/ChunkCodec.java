package io.sluice.exchange.chunk;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.SymbolTable;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// A chunk as little-endian bytes, for spools and for streams between nodes.
///
///     chunk  = rows:int columns:int column*
///     column = kind:byte hasNulls:byte [flag:byte per row] values
///            | COMPRESSED, 256 symbols' lengths and bytes, a column of lengths, a column of codes
///     values = TEXT:     offset:int per row and one more, then the bytes
///              CODED:    a code:byte per row, entries:int, and those entries as for TEXT
///              ONE_LANE: min:long max:long, then a long per row
///              NARROW:   min:long max:long, then a NarrowLane
///              2 or 3:   that many lanes, each a long per row
public final class ChunkCodec {
  static final byte TEXT = 0;
  static final byte ONE_LANE = 1;
  static final byte COMPRESSED = -1;
  static final byte NARROW = -2;
  static final byte CODED = -3;

  /// No account is charged for a dictionary, so it must be small beside its rows' codes.
  static final int MAX_DICTIONARY_BYTES = 4096;

  static final int MAX_DICTIONARY_ENTRIES = 256;

  private static final int ROWS_PER_ENTRY = 4;

  public enum Form {
    PLAIN,
    /// With [NarrowLane]s, for an operator's own files.
    PACKED,
    /// With narrow lanes, and small dictionaries kept.
    STREAMED
  }

  private ChunkCodec() {}

  /// Its size when plain, which no form exceeds, and which is the same once it has been decoded.
  public static int encodedBytes(Chunk chunk) {
    return size(chunk, Form.PLAIN);
  }

  public static int streamedBytes(Chunk chunk) {
    return size(chunk, Form.STREAMED);
  }

  /// Returns a buffer that is ready to be read.
  public static ByteBuffer encode(Chunk chunk, Allocator allocator) {
    ByteBuffer out = ByteBuffer.wrap(allocator.bytes(encodedBytes(chunk)));
    encode(chunk, Form.PLAIN, out, allocator);
    return out.flip();
  }

  /// Appends to a buffer that has room for it.
  public static void encode(Chunk chunk, Form form, ByteBuffer out, Allocator allocator) {
    out.order(ByteOrder.LITTLE_ENDIAN).putInt(chunk.rowCount()).putInt(chunk.columns().length);
    for (Vector column : chunk.columns()) {
      putColumn(out, column, chunk.rowCount(), form, allocator);
    }
  }

  /// Raises XX001 for bytes that are no chunk.
  ///
  /// @param encoded a buffer that has an array
  public static Chunk decode(ByteBuffer encoded, Allocator allocator) {
    return new ChunkReader(encoded, allocator).read();
  }

  private static int size(Chunk chunk, Form form) {
    long bytes = 2 * Integer.BYTES;
    for (Vector column : chunk.columns()) {
      bytes += size(column, chunk.rowCount(), form);
    }
    return ByteBuilder.checkedLength(bytes);
  }

  private static long size(Vector column, int rows, Form form) {
    long header = 2 + (column.nulls() == null ? 0 : rows);
    return switch (column) {
      case LongVector longs ->
          header
              + 2 * Long.BYTES
              + (long) rows
                  * (narrows(longs, form)
                      ? NarrowLane.width(longs.min(), longs.max())
                      : Long.BYTES);
      case WideVector wide -> header + (long) rows * wide.lanes().length * Long.BYTES;
      case TextVector text when keepsDictionary(text, rows, form) ->
          header + codedBytes(text.entries(), rows);
      case TextVector text -> header + (rows + 1L) * Integer.BYTES + text.byteCount(0, rows);
      case CompressedTextVector text ->
          1
              + SymbolTable.HEAP_BYTES
              + size(lengths(text, rows, form), rows, form)
              + size(text.encoded(), rows, form);
    };
  }

  private static boolean narrows(LongVector longs, Form form) {
    return form != Form.PLAIN && NarrowLane.suits(longs);
  }

  private static boolean keepsDictionary(TextVector text, int rows, Form form) {
    TextEntries entries = text.entries();
    return form == Form.STREAMED
        && text.codes() != null
        && entries.isDictionary()
        && entries.count() <= Math.min(MAX_DICTIONARY_ENTRIES, rows / ROWS_PER_ENTRY)
        && entries.offsets()[0] == 0
        && entries.offsets()[entries.count()] <= MAX_DICTIONARY_BYTES
        && codedBytes(entries, rows) <= (long) rows * Integer.BYTES;
  }

  private static long codedBytes(TextEntries entries, int rows) {
    return rows + (entries.count() + 2L) * Integer.BYTES + entries.offsets()[entries.count()];
  }

  private static LongVector lengths(CompressedTextVector text, int rows, Form form) {
    if (form != Form.STREAMED) {
      return new LongVector(text.lengths(), null);
    }
    long bits = 0;
    for (int row = 0; row < rows; row++) {
      bits |= text.lengths()[row];
    }
    return new LongVector(text.lengths(), null, 0, bits);
  }

  private static void putColumn(
      ByteBuffer out, Vector column, int rows, Form form, Allocator allocator) {
    switch (column) {
      case LongVector longs when narrows(longs, form) -> {
        putHeader(out, NARROW, longs.nulls(), rows);
        NarrowLane.put(out.putLong(longs.min()).putLong(longs.max()), longs, rows, allocator);
      }
      case LongVector(long[] values, boolean[] nulls, long min, long max) -> {
        putHeader(out, ONE_LANE, nulls, rows);
        putLane(out.putLong(min).putLong(max), values, rows);
      }
      case WideVector(long[][] lanes, boolean[] nulls) -> {
        putHeader(out, lanes.length, nulls, rows);
        Arrays.stream(lanes).forEach(lane -> putLane(out, lane, rows));
      }
      case TextVector text when keepsDictionary(text, rows, form) -> {
        putHeader(out, CODED, text.nulls(), rows);
        for (int row = 0; row < rows; row++) {
          out.put((byte) text.entry(row));
        }
        putEntries(out.putInt(text.entries().count()), text.entries(), text.entries().count());
      }
      case TextVector text -> {
        putHeader(out, TEXT, text.nulls(), rows);
        putEntries(out, text.flat(rows, allocator).entries(), rows);
      }
      case CompressedTextVector text -> {
        SymbolTable table = text.symbols();
        putLane(out.put(COMPRESSED).put(table.lengths()), table.symbols(), SymbolTable.CODE_COUNT);
        putColumn(out, lengths(text, rows, form), rows, form, allocator);
        putColumn(out, text.encoded(), rows, form, allocator);
      }
    }
  }

  private static void putHeader(ByteBuffer out, int kind, boolean @Nullable [] nulls, int rows) {
    out.put((byte) kind).put((byte) (nulls == null ? 0 : 1));
    for (int row = 0; nulls != null && row < rows; row++) {
      out.put((byte) (nulls[row] ? 1 : 0));
    }
  }

  private static void putLane(ByteBuffer out, long[] lane, int rows) {
    out.asLongBuffer().put(lane, 0, rows);
    skip(out, rows * Long.BYTES);
  }

  private static void putEntries(ByteBuffer out, TextEntries entries, int count) {
    out.asIntBuffer().put(entries.offsets(), 0, count + 1);
    skip(out, (count + 1) * Integer.BYTES).put(entries.bytes(), 0, entries.offsets()[count]);
  }

  static ByteBuffer skip(ByteBuffer buffer, int bytes) {
    return buffer.position(buffer.position() + bytes);
  }
}
