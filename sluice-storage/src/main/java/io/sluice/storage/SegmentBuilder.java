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
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneWriter;
import io.sluice.storage.memory.BlockSpace;
import io.sluice.storage.memory.NativePool;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Fills one segment after another with one task's rows of one shard.
///
/// A full chunk is encoded as a block where it lies. Smaller ones are collected first.
final class SegmentBuilder {
  private static final int SEGMENT_ROWS = 1 << 16;
  private static final long SEGMENT_BYTES = 32 << 20;
  private static final long BLOCK_TEXT_BYTES = 4 << 20;
  private static final long MAX_EXTENT_BYTES = 512 << 10;

  private final SegmentStore store;
  private final List<SqlType> types;
  private final long firstHash;
  private final long lastHash;
  private final Lease lease;
  private final Scratch scratch;
  private final List<ColumnWriter> writers;
  private final List<SegmentInfo> sealed = new ArrayList<>();

  private final List<CollectedColumn> collected = new ArrayList<>();
  private int collectedRows;
  private long collectedTextBytes;

  private BlockSpace[] spaces;
  private final List<Run> runs = new ArrayList<>();
  private final List<Integer> blockStarts = new ArrayList<>();
  private int encodedRows;

  SegmentBuilder(
      SegmentStore store,
      TableDefinition table,
      long firstHash,
      long lastHash,
      Lease lease,
      Scratch scratch) {
    this.store = store;
    this.firstHash = firstHash;
    this.lastHash = lastHash;
    this.lease = lease;
    this.scratch = scratch;
    types = table.columns().stream().map(ColumnDefinition::type).toList();
    LaneWriter lanes = new LaneWriter(lease);
    writers = types.stream().map(type -> ColumnWriter.of(type, lanes, lease)).toList();
    spaces = newSpaces(store.pool(), types.size());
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
      seal();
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

  private static BlockSpace[] newSpaces(NativePool pool, int columnCount) {
    BlockSpace[] spaces = new BlockSpace[columnCount];
    Arrays.setAll(
        spaces, _ -> new BlockSpace(pool, Math.min(MAX_EXTENT_BYTES, SEGMENT_BYTES / columnCount)));
    return spaces;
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
    for (int ordinal = 0; ordinal < spaces.length; ordinal++) {
      int mark = scratch.mark();
      writers.get(ordinal).write(columns[ordinal], rowCount, spaces[ordinal], scratch);
      scratch.release(mark);
    }
    blockStarts.add(encodedRows);
    encodedRows += rowCount;
    if (encodedRows >= SEGMENT_ROWS || usedBytes() >= SEGMENT_BYTES) {
      seal();
    }
  }

  private long usedBytes() {
    long total = 0;
    for (BlockSpace space : spaces) {
      total += space.usedBytes();
    }
    return total;
  }

  private void seal() {
    Block[][] columns = new Block[spaces.length][];
    Arrays.setAll(columns, ordinal -> writers.get(ordinal).endSegment(spaces[ordinal]));
    blockStarts.add(encodedRows);
    int[] starts = blockStarts.stream().mapToInt(Integer::intValue).toArray();
    long id = store.add(new Segment(columns, spaces, starts));
    sealed.add(
        new SegmentInfo(
            store.node(),
            id,
            firstHash,
            lastHash,
            encodedRows,
            usedBytes(),
            runs,
            new SegmentInfo.InProcess()));
    spaces = newSpaces(store.pool(), spaces.length);
    runs.clear();
    blockStarts.clear();
    encodedRows = 0;
  }
}
