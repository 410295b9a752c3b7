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
///     column = lanes:byte hasNulls:byte [flag:byte per row] values
///            | -1:byte, 256 symbols' lengths and bytes, a length:long per row, a column of codes
///     values = no lanes:  offset:int per row and one more, then the bytes
///              one lane:  min:long max:long, then a long per row
///              more:      a long per row, lane after lane
///
/// For an operator's own files a lane may be a [NarrowLane], which has -2 for its number of lanes.
public final class ChunkCodec {
  private static final byte COMPRESSED = -1;

  private static final byte PACKED = -2;

  private ChunkCodec() {}

  public static int encodedBytes(Chunk chunk) {
    long bytes = 2 * Integer.BYTES;
    for (Vector column : chunk.columns()) {
      bytes += encodedBytes(column, chunk.rowCount());
    }
    return ByteBuilder.checkedLength(bytes);
  }

  /// Returns a buffer that is ready to be read.
  public static ByteBuffer encode(Chunk chunk, Allocator allocator) {
    ByteBuffer out = ByteBuffer.wrap(allocator.bytes(encodedBytes(chunk)));
    encode(chunk, false, out, allocator);
    return out.flip();
  }

  /// Appends to a buffer that has room for [#encodedBytes].
  public static void encode(Chunk chunk, boolean packs, ByteBuffer out, Allocator allocator) {
    out.order(ByteOrder.LITTLE_ENDIAN).putInt(chunk.rowCount()).putInt(chunk.columns().length);
    for (Vector column : chunk.columns()) {
      if (packs && column instanceof LongVector longs && NarrowLane.suits(longs)) {
        putHeader(out, PACKED, longs.nulls(), chunk.rowCount());
        NarrowLane.put(
            out.putLong(longs.min()).putLong(longs.max()), longs, chunk.rowCount(), allocator);
      } else {
        putColumn(out, column, chunk.rowCount(), allocator);
      }
    }
  }

  public static Chunk decode(ByteBuffer encoded, Allocator allocator) {
    ByteBuffer in = encoded.slice().order(ByteOrder.LITTLE_ENDIAN);
    int rows = in.getInt();
    Vector[] columns = new Vector[in.getInt()];
    Arrays.setAll(columns, _ -> getColumn(in, rows, allocator));
    return new Chunk(columns, rows);
  }

  private static long encodedBytes(Vector column, int rows) {
    long header = 2 + (column.nulls() == null ? 0 : rows);
    return switch (column) {
      case LongVector _ -> header + (rows + 2L) * Long.BYTES;
      case WideVector wide -> header + (long) rows * wide.lanes().length * Long.BYTES;
      case TextVector text -> header + (rows + 1L) * Integer.BYTES + text.byteCount(0, rows);
      case CompressedTextVector text ->
          1
              + SymbolTable.HEAP_BYTES
              + (long) rows * Long.BYTES
              + encodedBytes(text.encoded(), rows);
    };
  }

  private static void putColumn(ByteBuffer out, Vector column, int rows, Allocator allocator) {
    switch (column) {
      case LongVector(long[] values, boolean[] nulls, long min, long max) -> {
        putHeader(out, 1, nulls, rows);
        putLane(out.putLong(min).putLong(max), values, rows);
      }
      case WideVector(long[][] lanes, boolean[] nulls) -> {
        putHeader(out, lanes.length, nulls, rows);
        Arrays.stream(lanes).forEach(lane -> putLane(out, lane, rows));
      }
      case TextVector text -> {
        putHeader(out, 0, text.nulls(), rows);
        TextEntries entries = text.flat(rows, allocator).entries();
        out.asIntBuffer().put(entries.offsets(), 0, rows + 1);
        skip(out, (rows + 1) * Integer.BYTES).put(entries.bytes(), 0, entries.offsets()[rows]);
      }
      case CompressedTextVector(TextVector encoded, long[] lengths, SymbolTable table) -> {
        putLane(out.put(COMPRESSED).put(table.lengths()), table.symbols(), SymbolTable.CODE_COUNT);
        putLane(out, lengths, rows);
        putColumn(out, encoded, rows, allocator);
      }
    }
  }

  private static void putHeader(ByteBuffer out, int lanes, boolean @Nullable [] nulls, int rows) {
    out.put((byte) lanes).put((byte) (nulls == null ? 0 : 1));
    for (int row = 0; nulls != null && row < rows; row++) {
      out.put((byte) (nulls[row] ? 1 : 0));
    }
  }

  private static void putLane(ByteBuffer out, long[] lane, int rows) {
    out.asLongBuffer().put(lane, 0, rows);
    skip(out, rows * Long.BYTES);
  }

  private static Vector getColumn(ByteBuffer in, int rows, Allocator allocator) {
    int laneCount = in.get();
    if (laneCount == COMPRESSED) {
      // Whoever stores the text keeps the table, so its arrays are not pooled.
      byte[] symbolLengths = new byte[SymbolTable.CODE_COUNT];
      long[] symbols = getLane(in.get(symbolLengths), SymbolTable.CODE_COUNT, Allocator.HEAP);
      long[] lengths = getLane(in, rows, allocator);
      return new CompressedTextVector(
          (TextVector) getColumn(in, rows, allocator),
          lengths,
          new SymbolTable(symbols, symbolLengths));
    }
    boolean[] nulls = in.get() == 0 ? null : allocator.booleans(rows);
    for (int row = 0; nulls != null && row < rows; row++) {
      nulls[row] = in.get() != 0;
    }
    if (laneCount == 0) {
      int[] offsets = allocator.ints(rows + 1);
      in.asIntBuffer().get(offsets, 0, rows + 1);
      byte[] bytes = allocator.bytes(offsets[rows]);
      skip(in, (rows + 1) * Integer.BYTES).get(bytes, 0, offsets[rows]);
      return new TextVector(new TextEntries(bytes, offsets, rows, false), null, nulls);
    }
    if (laneCount == 1 || laneCount == PACKED) {
      long min = in.getLong();
      long max = in.getLong();
      return new LongVector(
          laneCount == 1
              ? getLane(in, rows, allocator)
              : NarrowLane.get(in, min, max, rows, allocator),
          nulls,
          min,
          max);
    }
    long[][] lanes = new long[laneCount][];
    Arrays.setAll(lanes, _ -> getLane(in, rows, allocator));
    return new WideVector(lanes, nulls);
  }

  private static long[] getLane(ByteBuffer in, int rows, Allocator allocator) {
    long[] lane = allocator.longs(rows);
    in.asLongBuffer().get(lane, 0, rows);
    skip(in, rows * Long.BYTES);
    return lane;
  }

  private static ByteBuffer skip(ByteBuffer buffer, int bytes) {
    return buffer.position(buffer.position() + bytes);
  }
}
