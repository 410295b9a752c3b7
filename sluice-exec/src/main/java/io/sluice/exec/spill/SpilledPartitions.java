package io.sluice.exec.spill;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Hashes;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.QueryContext;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Rows on disk, dealt out by the hashes of their keys so that each part can be handled alone.
public final class SpilledPartitions {
  private static final long LEVEL_STEP = 0x9E3779B97F4A7C15L;
  private static final int MIN_BUFFER_BYTES = 2 << 10;
  private static final int MAX_BUFFER_BYTES = 256 << 10;

  private final List<SqlType> types;
  private final int level;
  private final List<SpilledRows> parts;
  private final long bufferBytes;

  /// @param level how often the rows have been dealt out before. Each level deals anew, and two
  ///   with the same level and count deal alike.
  public SpilledPartitions(
      WorkArea area, List<SqlType> types, int count, int level, QueryContext query) {
    this.types = types;
    this.level = level;
    parts = Stream.generate(area::newRows).limit(count).toList();
    // A buffer's arrays may be twice its rows, and all buffers should leave most of the grant.
    long share = area.grant().allowedBytes() / 8 / query.threads() / count;
    bufferBytes = Math.clamp(share, MIN_BUFFER_BYTES, MAX_BUFFER_BYTES);
  }

  public List<SpilledRows> parts() {
    return parts;
  }

  /// @param hash from [KeyHashes]
  public int partOf(long hash) {
    long mixed = Hashes.ofLong(hash + (level + 1) * LEVEL_STEP);
    return (int) Math.unsignedMultiplyHigh(mixed, parts.size());
  }

  /// For one thread at a time.
  public Writer newWriter(QueryContext query) {
    return new Writer(query.newLease());
  }

  /// Collects each part's rows into chunks that are worth writing. It keeps their order.
  public final class Writer {
    private final Lease lease;
    private final @Nullable RowBuffer[] buffers = new RowBuffer[parts.size()];
    private final int maxRows;

    private Writer(Lease lease) {
      this.lease = lease;
      long rowBytes = types.stream().mapToLong(type -> Math.max(type.lanes(), 1) * 8L).sum();
      maxRows =
          Integer.highestOneBit(
              Math.clamp(bufferBytes / Math.max(rowBytes, 1), 16, Chunk.MAX_ROWS));
    }

    /// @param chunk with its text decompressed
    public void add(Chunk chunk, long[] hashes, Scratch scratch) {
      int mark = scratch.mark();
      int count = chunk.rowCount();
      int[] partOfRow = scratch.ints(count);
      int[] ends = new int[buffers.length + 1];
      for (int row = 0; row < count; row++) {
        partOfRow[row] = partOf(hashes[row]);
        ends[partOfRow[row] + 1]++;
      }
      for (int part = 1; part < ends.length; part++) {
        ends[part] += ends[part - 1];
      }
      int[] order = scratch.ints(count);
      for (int row = 0; row < count; row++) {
        order[ends[partOfRow[row]]++] = row;
      }
      Chunk dealt = chunk.gather(order, count, scratch);
      for (int part = 0; part < buffers.length; part++) {
        append(part, dealt, part == 0 ? 0 : ends[part - 1], ends[part]);
      }
      scratch.release(mark);
    }

    /// Writes what is buffered, and frees the buffers. More rows may follow.
    public void flush() {
      for (int part = 0; part < buffers.length; part++) {
        RowBuffer buffer = buffers[part];
        if (buffer != null && buffer.rowCount() > 0) {
          parts.get(part).add(buffer.view());
        }
        buffers[part] = null;
      }
      lease.close();
    }

    private void append(int part, Chunk rows, int from, int to) {
      while (from < to) {
        RowBuffer buffer = buffers[part];
        if (buffer == null) {
          buffer = new RowBuffer(types, lease, maxRows);
          buffers[part] = buffer;
        }
        int first = from;
        int count = Math.min(to - from, maxRows - buffer.rowCount());
        buffer.append(rows, _ -> first, count);
        from += count;
        if (buffer.rowCount() == maxRows || buffer.textBytes() >= bufferBytes) {
          parts.get(part).add(buffer.view());
          buffer.clear();
        }
      }
    }
  }
}
