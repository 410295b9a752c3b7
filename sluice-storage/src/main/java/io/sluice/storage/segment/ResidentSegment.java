package io.sluice.storage.segment;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.WorkPool;
import io.sluice.storage.ColumnSummary;
import io.sluice.storage.block.Block;
import io.sluice.storage.block.SegmentBlocks;
import io.sluice.storage.format.EncodedSegment;
import io.sluice.storage.format.SegmentEncoder;
import io.sluice.storage.memory.BlockSpace;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A segment whose blocks stay in the native memory where they were written.
public final class ResidentSegment extends Segment {
  private final SegmentBlocks blocks;
  private final BlockSpace[] spaces;
  private final SegmentView view;
  private final @Nullable ColumnSummary[] summaries;
  private final WorkPool work;
  private long keptBytes;

  /// @param spaces that of each column, and then any others
  /// @param keptBytes what `work` has allowed it to keep
  public ResidentSegment(SegmentBlocks blocks, BlockSpace[] spaces, WorkPool work, long keptBytes) {
    this.blocks = blocks;
    this.spaces = spaces;
    this.work = work;
    this.keptBytes = keptBytes;
    view = new SegmentView(this, blocks.blockStarts(), blocks.bounds(), blocks.columns());
    summaries = new ColumnSummary[blocks.columns().length];
  }

  @Override
  public SegmentView open() {
    return view;
  }

  @Override
  public synchronized ColumnSummary summary(
      int ordinal, Function<Block[], ColumnSummary> summarizer) {
    ColumnSummary summary = summaries[ordinal];
    if (summary == null) {
      summary = summarizer.apply(column(ordinal));
      if (summary.rowCount() >= MIN_ROWS_TO_KEEP_SUMMARY) {
        spaces[ordinal].chargeHeap(summary.sketch().length);
        summaries[ordinal] = summary;
      }
    }
    return summary;
  }

  /// The stored form, with the summaries that it has so far. It is good while this is held.
  EncodedSegment encode() {
    return SegmentEncoder.encode(blocks, ordinal -> summaries[ordinal]);
  }

  /// The blocks go with their pool.
  @Override
  synchronized void close() {
    work.stopKeeping(keptBytes);
    keptBytes = 0;
  }

  @Override
  void free() {
    close();
    for (BlockSpace space : spaces) {
      space.free();
    }
  }

  @Override
  Block[] column(int ordinal) {
    return blocks.columns()[ordinal];
  }

  @Override
  MemorySegment keyBlock(List<Integer> ordinals) {
    return requireNonNull(blocks.keyBlocks().get(ordinals), "the segment has no such key");
  }

  @Override
  void closeView() {}

  @Override
  RuntimeException unreadable(InternalError fault) {
    throw fault;
  }
}
