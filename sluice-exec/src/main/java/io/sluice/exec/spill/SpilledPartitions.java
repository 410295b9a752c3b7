package io.sluice.exec.spill;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.QueryContext;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Rows on disk, dealt out by the hashes of their keys so that each part can be handled alone.
public final class SpilledPartitions {
  public static final int MAX_BUFFER_BYTES = 8 << 20;

  private static final long LEVEL_STEP = 0x9E3779B97F4A7C15L;
  private static final int MIN_BUFFER_BYTES = 16 << 10;

  /// More for each part would only push the buffer out of the cache.
  private static final int AMPLE_PART_BYTES = 64 << 10;

  private static final int MAX_CHUNK_BYTES = 256 << 10;

  private final List<SqlType> types;
  private final int level;
  private final List<SpilledRows> parts;
  private final long bufferBytes;

  /// With buffers that leave most of the grant.
  ///
  /// @param level how often the rows have been dealt out before. Each level deals anew, and two
  ///   with the same level and count deal alike.
  public SpilledPartitions(
      WorkArea area, List<SqlType> types, int count, int level, QueryContext query) {
    this(area, types, count, level, area.grant().allowedBytes() / 8 / query.threads());
  }

  /// @param bufferBytes the rows that each writer holds back. Its arrays may be twice that.
  public SpilledPartitions(
      WorkArea area, List<SqlType> types, int count, int level, long bufferBytes) {
    this.types = types;
    this.level = level;
    parts = Stream.generate(area::newRows).limit(count).toList();
    this.bufferBytes =
        Math.clamp(
            Math.min(bufferBytes, (long) count * AMPLE_PART_BYTES),
            MIN_BUFFER_BYTES,
            MAX_BUFFER_BYTES);
  }

  public List<SpilledRows> parts() {
    return parts;
  }

  /// @param hash from `KeyHashes`
  public int partOf(long hash) {
    return partOf(hash, level, parts.size());
  }

  public static int partOf(long hash, int level, int count) {
    return (int) ((Hashes.ofLong(hash + (level + 1) * LEVEL_STEP) >>> 32) * count >>> 32);
  }

  /// For one thread at a time.
  public Writer newWriter(QueryContext query) {
    return new Writer(query.memory(), query.newLease());
  }

  /// Collects rows in one buffer, and writes them part by part when that is full. So its memory
  /// does not depend on how they are spread. It keeps their order within each part.
  public final class Writer {
    private final MemoryAccount memory;
    private final Lease lease;
    private final int[] textColumns =
        IntStream.range(0, types.size()).filter(i -> types.get(i).lanes() == 0).toArray();
    private final int[] ends = new int[parts.size() + 1];
    private @Nullable RowBuffer buffer;
    private int[] partOfRow = {};
    private int maxRows;
    private long rowBytes;

    private Writer(MemoryAccount memory, Lease lease) {
      this.memory = memory;
      this.lease = lease;
    }

    public void add(Chunk chunk, long[] hashes, Scratch scratch) {
      int mark = scratch.mark();
      int[] chosen = scratch.ints(chunk.rowCount());
      for (int row = 0, count = parts.size(); row < chunk.rowCount(); row++) {
        chosen[row] = partOf(hashes[row], level, count);
      }
      addTo(chosen, chunk, scratch);
      scratch.release(mark);
    }

    /// @param chosen each row's part
    public void addTo(int[] chosen, Chunk chunk, Scratch scratch) {
      int mark = scratch.mark();
      Chunk rows = textColumns.length == 0 ? chunk : chunk.decompress(textColumns, scratch);
      int rowCount = rows.rowCount();
      long textBytes = 1;
      for (int column : textColumns) {
        textBytes += ((TextVector) rows.column(column)).byteCount(0, rowCount);
      }
      int step = Math.clamp(rowCount * (bufferBytes / 4) / textBytes, 1, Integer.MAX_VALUE);
      RowBuffer held = buffer == null ? newBuffer(rows) : buffer;
      for (int from = 0; from < rowCount; ) {
        int first = from;
        int count = Math.min(Math.min(rowCount - from, step), maxRows - held.rowCount());
        System.arraycopy(chosen, from, partOfRow, held.rowCount(), count);
        held.append(rows, _ -> first, count);
        from += count;
        if (held.rowCount() == maxRows
            || held.rowCount() * rowBytes + held.textBytes() >= bufferBytes) {
          write(held, scratch);
        }
      }
      scratch.release(mark);
    }

    /// Writes what is buffered, and frees the buffers. More rows may follow.
    public void flush() {
      if (buffer != null && buffer.rowCount() > 0) {
        try (Scratch scratch = new Scratch(memory)) {
          write(buffer, scratch);
        }
      }
      buffer = null;
      partOfRow = new int[0];
      lease.close();
    }

    private RowBuffer newBuffer(Chunk first) {
      rowBytes = 0;
      for (Vector column : first.columns()) {
        rowBytes +=
            column instanceof WideVector wide ? wide.lanes().length * Long.BYTES : Long.BYTES;
      }
      // Text needs one more offset than it has rows, and arrays come in powers of two.
      maxRows =
          Integer.highestOneBit(
                  Math.clamp(bufferBytes / Math.max(rowBytes, Long.BYTES), 16, Integer.MAX_VALUE))
              - 1;
      partOfRow = lease.ints(maxRows);
      buffer = new RowBuffer(types, lease, maxRows);
      return buffer;
    }

    private void write(RowBuffer held, Scratch scratch) {
      Chunk rows = held.view();
      int[] order = lease.ints(rows.rowCount());
      sortByPart(rows.rowCount(), order);
      int chunkRows =
          Math.clamp(
              MAX_CHUNK_BYTES / (rowBytes + held.textBytes() / rows.rowCount() + 1),
              1,
              Chunk.MAX_ROWS);
      for (int part = 0, from = 0; part < parts.size(); part++) {
        while (from < ends[part]) {
          int left = ends[part] - from;
          int count = Math.ceilDiv(left, Math.ceilDiv(left, chunkRows));
          int mark = scratch.mark();
          int[] picked = scratch.ints(count);
          System.arraycopy(order, from, picked, 0, count);
          parts.get(part).add(rows.gather(picked, count, scratch));
          scratch.release(mark);
          from += count;
        }
      }
      lease.free(order);
      held.clear();
    }

    private void sortByPart(int count, int[] order) {
      int[] chosen = partOfRow;
      Arrays.fill(ends, 0);
      for (int row = 0; row < count; row++) {
        ends[chosen[row] + 1]++;
      }
      for (int part = 1; part < ends.length; part++) {
        ends[part] += ends[part - 1];
      }
      for (int row = 0; row < count; row++) {
        order[ends[chosen[row]]++] = row;
      }
    }
  }
}
