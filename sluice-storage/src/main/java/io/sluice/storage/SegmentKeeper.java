package io.sluice.storage;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.memory.WorkPool;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.block.SegmentBlocks;
import io.sluice.storage.disk.SegmentFolder;
import io.sluice.storage.format.EncodedSegment;
import io.sluice.storage.format.SegmentEncoder;
import io.sluice.storage.memory.BlockSpace;
import io.sluice.storage.segment.ResidentSegment;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Gives each segment that one task has built its home: the log or a file for a table in a
/// directory, and otherwise memory while there is room, or else a temporary file.
final class SegmentKeeper {
  static final int MAX_IMAGE_BYTES = 64 << 10;

  /// Smaller segments are summarized when the planner asks.
  private static final int MIN_SUMMARIZED_ROWS = 4096;

  static final int WRITE_BYTES = 256 << 10;

  record Kept(long id, long bytes, SegmentInfo.Home home) {}

  private final SegmentStore store;
  private final TableDefinition table;
  private final Path tempDirectory;
  private final Scratch scratch;
  private final @Nullable SegmentFileWriter files;

  /// @param mayMove whether another node may need them, even those of a temporary table
  SegmentKeeper(
      SegmentStore store,
      TableDefinition table,
      boolean mayMove,
      Path tempDirectory,
      Scratch scratch) {
    this.store = store;
    this.table = table;
    this.tempDirectory = tempDirectory;
    this.scratch = scratch;
    SegmentFolder folder = store.folder();
    files =
        folder == null || table.isTemporary() && !mayMove ? null : new SegmentFileWriter(folder);
  }

  boolean isDurable() {
    return files != null;
  }

  /// Adds the segment to the store, and takes over its spaces unless it fails.
  ///
  /// @param isLast whether the task has no more rows
  Kept keep(SegmentBlocks blocks, BlockSpace[] spaces, boolean isLast) {
    long id = store.newId();
    long bytes = BlockSpace.usedBytes(spaces);
    WorkPool work = store.memory().work();
    boolean hasRoom = store.memory().availableBytes() >= work.bufferBytes();
    if (files == null && hasRoom && work.tryKeep(bytes)) {
      store.add(id, new ResidentSegment(blocks, spaces, work, bytes));
      return new Kept(id, bytes, new SegmentInfo.InProcess());
    }
    boolean hasSummaries = blocks.rowCount() >= MIN_SUMMARIZED_ROWS && bytes > MAX_IMAGE_BYTES;
    EncodedSegment encoded =
        SegmentEncoder.encode(blocks, ordinal -> hasSummaries ? summarize(blocks, ordinal) : null);
    Kept kept = new Kept(id, encoded.size(), write(id, encoded, isLast));
    for (BlockSpace space : spaces) {
      space.free();
    }
    return kept;
  }

  /// Makes what it has kept durable, if the table is.
  void finish() {
    if (files != null) {
      files.finish();
    }
  }

  /// Lets go of the files, so that they can be deleted.
  void abandon() {
    if (files != null) {
      files.abandon();
    }
  }

  private SegmentInfo.Home write(long id, EncodedSegment encoded, boolean isLast) {
    if (files != null && encoded.size() <= MAX_IMAGE_BYTES) {
      SegmentInfo.Home image = new SegmentInfo.Image(encoded.toArray());
      store.add(id, encoded.size(), image);
      return image;
    }
    BlockSpace space = new BlockSpace(store.pool(), 0);
    try {
      ByteBuffer buffer = space.allocate(Math.min(encoded.size(), WRITE_BYTES)).asByteBuffer();
      if (files == null) {
        store.add(id, store.overflow().write(encoded, tempDirectory, buffer));
        return new SegmentInfo.InProcess();
      }
      return writeFile(files, id, encoded, buffer, isLast);
    } finally {
      space.free();
    }
  }

  private SegmentInfo.Home writeFile(
      SegmentFileWriter writer,
      long id,
      EncodedSegment encoded,
      ByteBuffer buffer,
      boolean isLast) {
    SegmentInfo.Home file = new SegmentInfo.InFile(encoded.checksum());
    store.add(id, encoded.size(), file);
    try {
      writer.write(id, encoded, buffer, isLast);
      return file;
    } catch (RuntimeException | Error failure) {
      store.drop(List.of(id));
      throw failure;
    }
  }

  private ColumnSummary summarize(SegmentBlocks blocks, int ordinal) {
    try (Lease lease = store.memory().newLease()) {
      return new ColumnSummarizer(table.columns().get(ordinal).type(), lease, scratch)
          .summarize(blocks.columns()[ordinal]);
    }
  }
}
