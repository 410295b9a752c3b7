package io.sluice.exchange.chunk;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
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

/// Reads what [ChunkCodec] wrote, and allocates nothing for which the bytes are not there.
final class ChunkReader {
  private static final int MAX_LANES = 3;

  private final ByteBuffer in;
  private final Allocator allocator;
  private final int rows;

  ChunkReader(ByteBuffer encoded, Allocator allocator) {
    this.allocator = allocator;
    in = encoded.slice().order(ByteOrder.LITTLE_ENDIAN);
    rows = need(1, Integer.BYTES).getInt();
    check(rows >= 0);
  }

  Chunk read() {
    int count = need(1, Integer.BYTES).getInt();
    need(count, 2);
    Vector[] columns = new Vector[count];
    Arrays.setAll(
        columns,
        _ -> {
          byte kind = nextByte();
          return kind == ChunkCodec.COMPRESSED ? compressed() : column(kind);
        });
    return new Chunk(columns, rows);
  }

  private Vector column(byte kind) {
    boolean[] nulls = nextByte() == 0 ? null : flags();
    return switch (kind) {
      case ChunkCodec.TEXT -> new TextVector(entries(rows, false), null, nulls);
      case ChunkCodec.CODED -> coded(nulls);
      case ChunkCodec.ONE_LANE, ChunkCodec.NARROW -> {
        long min = need(2, Long.BYTES).getLong();
        long max = in.getLong();
        yield new LongVector(
            kind == ChunkCodec.ONE_LANE
                ? lane(rows, allocator)
                : NarrowLane.get(need(rows, NarrowLane.width(min, max)), min, max, rows, allocator),
            nulls,
            min,
            max);
      }
      default -> {
        check(kind > 1 && kind <= MAX_LANES);
        long[][] lanes = new long[kind][];
        Arrays.setAll(lanes, _ -> lane(rows, allocator));
        yield new WideVector(lanes, nulls);
      }
    };
  }

  private Vector compressed() {
    // Whoever stores the text keeps the table, so its arrays are not pooled.
    byte[] symbolLengths = new byte[SymbolTable.CODE_COUNT];
    need(symbolLengths.length, 1).get(symbolLengths);
    SymbolTable table =
        new SymbolTable(lane(SymbolTable.CODE_COUNT, Allocator.HEAP), symbolLengths);
    if (!(column(nextByte()) instanceof LongVector lengths)
        || !(column(nextByte()) instanceof TextVector codes)) {
      throw malformed();
    }
    for (int row = 0; row < rows; row++) {
      long length = lengths.values()[row];
      check(length >= 0 && length <= (long) Long.BYTES * (codes.end(row) - codes.start(row)));
    }
    return new CompressedTextVector(codes, lengths.values(), table);
  }

  private Vector coded(boolean @Nullable [] nulls) {
    need(rows + 1L + Integer.BYTES, 1);
    int[] codes = allocator.ints(rows);
    int highest = 0;
    for (int row = 0; row < rows; row++) {
      codes[row] = Byte.toUnsignedInt(in.get());
      highest = Math.max(highest, codes[row]);
    }
    int count = in.getInt();
    check(
        count >= 0 && (rows == 0 || highest < count) && count <= ChunkCodec.MAX_DICTIONARY_ENTRIES);
    return new TextVector(entries(count, true), codes, nulls);
  }

  private TextEntries entries(int count, boolean isDictionary) {
    Allocator source = isDictionary ? Allocator.HEAP : allocator;
    need(count + 1L, Integer.BYTES);
    int[] offsets = source.ints(count + 1);
    in.asIntBuffer().get(offsets, 0, count + 1);
    ChunkCodec.skip(in, (count + 1) * Integer.BYTES);
    int signs = 0;
    for (int i = 0; i < count; i++) {
      signs |= offsets[i + 1] | offsets[i + 1] - offsets[i];
    }
    int length = offsets[count];
    check(
        offsets[0] == 0
            && signs >= 0
            && (!isDictionary || length <= ChunkCodec.MAX_DICTIONARY_BYTES));
    need(length, 1);
    byte[] bytes = source.bytes(length);
    in.get(bytes, 0, length);
    return new TextEntries(bytes, offsets, count, isDictionary);
  }

  private boolean[] flags() {
    need(rows, 1);
    boolean[] flags = allocator.booleans(rows);
    for (int row = 0; row < rows; row++) {
      flags[row] = in.get() != 0;
    }
    return flags;
  }

  private long[] lane(int count, Allocator source) {
    need(count, Long.BYTES);
    long[] lane = source.longs(count);
    in.asLongBuffer().get(lane, 0, count);
    ChunkCodec.skip(in, count * Long.BYTES);
    return lane;
  }

  private byte nextByte() {
    return need(1, 1).get();
  }

  private ByteBuffer need(long count, int bytesEach) {
    check(count >= 0 && count * bytesEach <= in.remaining());
    return in;
  }

  private static void check(boolean holds) {
    if (!holds) {
      throw malformed();
    }
  }

  private static SluiceException malformed() {
    return new SluiceException(SqlState.DATA_CORRUPTED, "the bytes of a chunk are malformed");
  }
}
