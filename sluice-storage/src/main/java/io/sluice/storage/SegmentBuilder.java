package io.sluice.storage;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exchange.BatchIndex;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.SegmentInfo.Run;
import io.sluice.storage.block.Block;
import io.sluice.storage.block.ColumnWriter;
import io.sluice.storage.block.Encoders;
import io.sluice.storage.block.SegmentBlocks;
import io.sluice.storage.key.KeyBlockWriter;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.memory.BlockSpace;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/// Fills one segment after another with one task's rows of one shard.
///
/// A full chunk is encoded as a block where it lies. Smaller ones are collected first.
final class SegmentBuilder {
  private static final int SEGMENT_ROWS = 1 << 16;
  private static final long MAX_SEGMENT_BYTES = 32 << 20;
  private static final long MIN_SEGMENT_BYTES = 256 << 10;

  /// A file costs a sync and a mapping, so its segment takes more rows until it has these bytes.
  private static final long FILE_BYTES = 8 << 20;

  private static final int MAX_FILE_ROWS = 1 << 20;

  /// Sorting the keys of a segment takes memory for each row.
  private static final int MAX_INDEXED_ROWS = 1 << 18;

  private static final int KEY_BYTES_PER_ROW = Long.BYTES;

  private static final long BLOCK_TEXT_BYTES = 4 << 20;
  private static final long MAX_EXTENT_BYTES = 512 << 10;

  private final WriterTask task;
  private final int maxRows;
  private final List<SqlType> types;
  private final long firstHash;
  private final long lastHash;
  private final ToIntFunction<SegmentInfo.Home> shardOf;
  private final Lease lease;
  private final Scratch scratch;
  private final List<ColumnWriter> writers;
  private final List<KeyBlockWriter> keyWriters;
  private final List<SegmentInfo> sealed = new ArrayList<>();

  private final List<CollectedColumn> collected = new ArrayList<>();
  private int collectedRows;
  private long collectedTextBytes;

  private long maxBytes;

  /// One for each column, and one for the keys.
  private BlockSpace[] spaces;

  private final List<Run> runs = new ArrayList<>();
  private final List<Integer> blockStarts = new ArrayList<>();
  private int encodedRows;

  SegmentBuilder(
      WriterTask task, long firstHash, long lastHash, ToIntFunction<SegmentInfo.Home> shardOf) {
    this.shardOf = shardOf;
    this.task = task;
    this.firstHash = firstHash;
    this.lastHash = lastHash;
    lease = task.lease();
    scratch = task.scratch();
    TableDefinition table = task.table();
    types = table.columns().stream().map(ColumnDefinition::type).toList();
    Encoders encoders = new Encoders(lease);
    writers = types.stream().map(type -> ColumnWriter.of(type, encoders)).toList();
    keyWriters = KeyBlockWriter.of(table, lease);
    maxRows =
        !task.keeper().isDurable()
            ? SEGMENT_ROWS
            : keyWriters.isEmpty() ? MAX_FILE_ROWS : MAX_INDEXED_ROWS;
    spaces = newSpaces();
  }

  void append(Chunk chunk, BatchIndex batch) {
    int rowCount = chunk.rowCount();
    if (rowCount == Lane.MAX_ROWS && textBytes(chunk, 0, rowCount) <= BLOCK_TEXT_BYTES) {
      encodeCollected();
      noteRun(batch, rowCount);
      encode(chunk.columns(), rowCount);
      return;
    }
    for (int from = 0; from < rowCount; ) {
      int count = Math.min(rowCount - from, Lane.MAX_ROWS - collectedRows);
      long textBytes = textBytes(chunk, from, count);
      while (count > 1 && textBytes > BLOCK_TEXT_BYTES) {
        count /= 2;
        textBytes = textBytes(chunk, from, count);
      }
      noteRun(batch, count);
      collect(chunk, from, count);
      collectedTextBytes += textBytes;
      if (collectedRows == Lane.MAX_ROWS || collectedTextBytes > BLOCK_TEXT_BYTES / 2) {
        encodeCollected();
      }
      from += count;
    }
  }

  void finish() {
    encodeCollected();
    if (encodedRows > 0) {
      seal(true);
    }
  }

  List<SegmentInfo> sealed() {
    return sealed;
  }

  /// Frees the blocks of the unfinished segment.
  void abandon() {
    for (BlockSpace space : spaces) {
      space.free();
    }
  }

  /// Segments are smaller when memory is short. With what they claim ahead, those of all the
  /// statement's tasks take at most half of what is left.
  private BlockSpace[] newSpaces() {
    maxBytes =
        Math.clamp(
            task.store().memory().availableBytes() / 4 / task.peerCount(),
            MIN_SEGMENT_BYTES,
            MAX_SEGMENT_BYTES);
    BlockSpace[] fresh = new BlockSpace[types.size() + 1];
    long extentBytes = Math.min(MAX_EXTENT_BYTES, maxBytes / fresh.length);
    Arrays.setAll(fresh, _ -> new BlockSpace(task.store().pool(), extentBytes));
    return fresh;
  }

  private static long textBytes(Chunk chunk, int from, int count) {
    long total = 0;
    for (Vector column : chunk.columns()) {
      Vector stored = column instanceof CompressedTextVector text ? text.encoded() : column;
      total += stored instanceof TextVector text ? text.byteCount(from, count) : 0;
    }
    return total;
  }

  private void noteRun(BatchIndex batch, int rowCount) {
    if (!runs.isEmpty() && runs.getLast().batch().equals(batch)) {
      Run last = runs.removeLast();
      runs.add(new Run(batch, last.firstRow(), last.rowCount() + rowCount));
    } else {
      runs.add(new Run(batch, encodedRows + collectedRows, rowCount));
    }
  }

  private void collect(Chunk chunk, int from, int count) {
    if (collected.isEmpty()) {
      types.forEach(type -> collected.add(new CollectedColumn(type, lease, scratch)));
    }
    for (int ordinal = 0; ordinal < types.size(); ordinal++) {
      collected.get(ordinal).append(chunk.column(ordinal), from, count);
    }
    collectedRows += count;
  }

  private void encodeCollected() {
    if (collectedRows > 0) {
      encode(collected.stream().map(CollectedColumn::view).toArray(Vector[]::new), collectedRows);
      collected.forEach(CollectedColumn::clear);
      collectedRows = 0;
      collectedTextBytes = 0;
    }
  }

  private void encode(Vector[] columns, int rowCount) {
    for (int ordinal = 0; ordinal < types.size(); ordinal++) {
      int mark = scratch.mark();
      writers.get(ordinal).write(columns[ordinal], rowCount, spaces[ordinal], scratch);
      scratch.release(mark);
    }
    for (KeyBlockWriter keys : keyWriters) {
      int mark = scratch.mark();
      keys.add(columns, rowCount, scratch);
      scratch.release(mark);
    }
    blockStarts.add(encodedRows);
    encodedRows += rowCount;
    long keyBytes = (long) KEY_BYTES_PER_ROW * keyWriters.size() * encodedRows;
    long bytes = BlockSpace.usedBytes(spaces) + keyBytes;
    if (encodedRows >= maxRows
        || bytes >= maxBytes
        || encodedRows >= SEGMENT_ROWS && bytes >= FILE_BYTES) {
      seal(false);
    }
  }

  private void seal(boolean isLast) {
    Block[][] columns = new Block[types.size()][];
    Arrays.setAll(columns, ordinal -> writers.get(ordinal).endSegment(spaces[ordinal]));
    blockStarts.add(encodedRows);
    int[] starts = blockStarts.stream().mapToInt(Integer::intValue).toArray();
    SegmentKeeper.Kept kept =
        task.keeper().keep(SegmentBlocks.of(starts, columns, endKeyBlocks()), spaces, isLast);
    sealed.add(
        new SegmentInfo(
            shardOf.applyAsInt(kept.home()),
            kept.id(),
            firstHash,
            lastHash,
            encodedRows,
            kept.bytes(),
            runs,
            kept.home()));
    spaces = newSpaces();
    runs.clear();
    blockStarts.clear();
    encodedRows = 0;
  }

  private Map<List<Integer>, MemorySegment> endKeyBlocks() {
    if (keyWriters.isEmpty()) {
      return Map.of();
    }
    BlockSpace space = spaces[types.size()];
    Map<List<Integer>, MemorySegment> blocks = new LinkedHashMap<>();
    for (KeyBlockWriter keys : keyWriters) {
      int mark = scratch.mark();
      blocks.put(keys.ordinals(), keys.endSegment(space, scratch));
      scratch.release(mark);
    }
    space.trim();
    return blocks;
  }
}
