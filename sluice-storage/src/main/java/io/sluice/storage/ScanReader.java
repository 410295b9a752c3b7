package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.block.ColumnReader;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.RangeMatcher;
import io.sluice.storage.lane.Selection;
import io.sluice.storage.segment.HeldSegments;
import io.sluice.storage.segment.SegmentView;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One task of a scan. It filters a block at a time, decodes the rows that pass, and collects those
/// of several blocks into one chunk.
final class ScanReader implements MorselSource.Reader {
  private final List<Morsel> morsels;
  private final HeldSegments segments;
  private final int[] ordinals;

  /// Where the rows' ids go among the columns; negative if nowhere.
  private final int idColumn;

  private final int node;
  private final int nodeColumn;
  private final int width;
  private final long[] nodes;
  private final long[] ids;
  private final int[] live;
  private final Lease lease;
  private final ColumnReader[] columns;
  private final ScanBlocks blocks;
  private final RangeMatcher matcher;
  private final ScanRanges ranges;
  private final ScanTests tests;
  private final Selection selection;

  private Iterator<Morsel.Slice> slices = Collections.emptyIterator();
  private Morsel.@Nullable Slice slice;
  private @Nullable SegmentView segment;

  private int nextRow;
  private int endRow;

  /// Whether the selection has rows that the last chunk had no room for.
  private boolean isSelectionWaiting;

  ScanReader(
      int node,
      TableDefinition table,
      List<Morsel> morsels,
      HeldSegments segments,
      List<Integer> ordinals,
      List<ColumnFilter> filters,
      TaskContext task,
      Lease lease) {
    this.morsels = morsels;
    this.segments = segments;
    this.ordinals =
        ordinals.stream().mapToInt(Integer::intValue).filter(each -> each >= 0).toArray();
    idColumn = ordinals.indexOf(Plan.ROW_ID);
    ids = lease.longs(idColumn < 0 ? 0 : Chunk.MAX_ROWS);
    this.node = node;
    nodeColumn = ordinals.indexOf(Plan.NODE_ID);
    nodes = lease.longs(nodeColumn < 0 ? 0 : Chunk.MAX_ROWS);
    width = ordinals.size();
    live = lease.ints(Chunk.MAX_ROWS);
    this.lease = lease;
    LaneReader lanes = new LaneReader(lease);

    columns =
        Arrays.stream(this.ordinals)
            .mapToObj(ordinal -> ColumnReader.of(table.columns().get(ordinal).type(), lanes, lease))
            .toArray(ColumnReader[]::new);
    blocks = new ScanBlocks(table.columns().size());
    matcher = new RangeMatcher(lease);
    ranges = new ScanRanges(filters);
    tests = new ScanTests(filters, table, lanes, task, lease);
    selection = new Selection(lease);
  }

  @Override
  public void start(int morsel) {
    slices = morsels.get(morsel).slices().iterator();
    if (nodeColumn >= 0) {
      Arrays.fill(nodes, node + 1);
    }
    nextRow = 0;
    endRow = 0;
    isSelectionWaiting = false;
    tests.reorder();
  }

  @Override
  public @Nullable Chunk next() {
    try {
      return collectChunk();
    } catch (InternalError fault) {
      if (segment == null) {
        throw fault;
      }
      throw segment.unreadable(fault);
    }
  }

  @Override
  public void close() {
    leaveSegment();
    lease.close();
  }

  private @Nullable Chunk collectChunk() {
    int rowCount = 0;
    while (rowCount < Chunk.MAX_ROWS && (isSelectionWaiting || selectNext())) {
      isSelectionWaiting = rowCount > 0 && !joinsChunk(rowCount);
      if (isSelectionWaiting) {
        break;
      }
      for (int i = 0; i < columns.length; i++) {
        columns[i].append(blocks.of(ordinals[i]), selection);
      }
      if (idColumn >= 0) {
        appendIds(rowCount);
      }
      rowCount += selection.count();
      // The next block's rows would hardly fit, and filtering it would push these out of cache.
      if (rowCount + selection.count() > Chunk.MAX_ROWS) {
        break;
      }
    }
    if (rowCount == 0) {
      return null;
    }
    Vector[] vectors = new Vector[width];
    for (int i = 0, stored = 0; i < vectors.length; i++) {
      vectors[i] =
          i == idColumn || i == nodeColumn
              ? new LongVector(i == idColumn ? ids : nodes, null)
              : columns[stored++].take();
    }
    return new Chunk(vectors, rowCount);
  }

  private void leaveSegment() {
    if (segment != null) {
      segment.close();
      segment = null;
    }
  }

  private void appendIds(int from) {
    long first = requireNonNull(slice).firstId() + blockStartInSlice();
    int[] rows = selection.positions();
    for (int i = 0; i < selection.count(); i++) {
      ids[from + i] = first + rows[i];
    }
  }

  /// Narrows the selection, and says whether any row is left.
  private boolean skipDeleted() {
    BitSet deleted = requireNonNull(slice).deleted();
    if (deleted == null) {
      return true;
    }
    int start = blockStartInSlice() + requireNonNull(slice).firstRow();
    int firstDeleted = deleted.nextSetBit(start);
    if (firstDeleted < 0 || firstDeleted >= start + selection.blockRows()) {
      return true;
    }
    int[] rows = selection.positions();
    int count = 0;
    for (int i = 0; i < selection.count(); i++) {
      live[count] = i;
      count += deleted.get(start + rows[i]) ? 0 : 1;
    }
    selection.retain(live, count);
    return count > 0;
  }

  private int blockStartInSlice() {
    return blocks.firstRow() - requireNonNull(slice).firstRow();
  }

  private boolean joinsChunk(int rowCount) {
    for (int i = 0; i < columns.length; i++) {
      if (columns[i].needsBreakBefore(blocks.of(ordinals[i]))) {
        return false;
      }
    }
    return rowCount + selection.count() <= Chunk.MAX_ROWS;
  }

  /// Moves to the morsel's next block with rows that pass, if there is one.
  private boolean selectNext() {
    while (nextRow < endRow || slices.hasNext()) {
      if (nextRow < endRow) {
        blocks.advance();
      } else {
        Morsel.Slice next = slices.next();
        if (segment == null || requireNonNull(slice).segmentId() != next.segmentId()) {
          leaveSegment();
          segment = segments.open(next.segmentId());
        }
        slice = next;
        if (ranges.excludes(segment, next.rowCount())) {
          continue;
        }
        nextRow = slice.firstRow();
        endRow = nextRow + slice.rowCount();
        blocks.start(segment, nextRow, endRow);
      }
      int start = blocks.firstRow();
      int blockRows = blocks.rowCount();
      int to = Math.min(blockRows, endRow - start);
      selection.setRange(blockRows, nextRow - start, to);
      matcher.start(blockRows, nextRow - start, to);
      nextRow = start + to;
      if (ranges.apply(blocks, matcher) && tests.narrow(blocks, matcher)) {
        matcher.finish(selection);
        if (skipDeleted() && tests.apply(blocks, selection)) {
          return true;
        }
      }
    }
    return false;
  }
}
