package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.block.ColumnReader;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.Selection;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// One task of a scan. It filters a block at a time, decodes the rows that pass, and collects those
/// of several blocks into one chunk.
final class ScanReader implements MorselSource.Reader {
  private final List<Morsel> morsels;
  private final Map<Long, Segment> segments;
  private final int[] ordinals;
  private final Lease lease;
  private final ColumnReader[] columns;
  private final ScanRanges ranges;
  private final ScanTests tests;
  private final Selection selection;

  private Iterator<Morsel.Slice> slices = Collections.emptyIterator();
  private @Nullable Segment segment;
  private int block;
  private int nextRow;
  private int endRow;

  /// Whether the selection has rows that the last chunk had no room for.
  private boolean isSelectionWaiting;

  ScanReader(
      TableDefinition table,
      List<Morsel> morsels,
      Map<Long, Segment> segments,
      List<Integer> ordinals,
      List<ColumnFilter> filters,
      TaskContext task,
      Lease lease) {
    this.morsels = morsels;
    this.segments = segments;
    this.ordinals = ordinals.stream().mapToInt(Integer::intValue).toArray();
    this.lease = lease;
    LaneReader lanes = new LaneReader(lease);
    IntFunction<ColumnReader> newReader =
        ordinal -> ColumnReader.of(table.columns().get(ordinal).type(), lanes, lease);
    columns = Arrays.stream(this.ordinals).mapToObj(newReader).toArray(ColumnReader[]::new);
    ranges = new ScanRanges(filters, lease);
    tests = new ScanTests(filters, newReader, task, lease);
    selection = new Selection(lease);
  }

  @Override
  public void start(int morsel) {
    slices = morsels.get(morsel).slices().iterator();
    nextRow = 0;
    endRow = 0;
    isSelectionWaiting = false;
    tests.reorder();
  }

  @Override
  public @Nullable Chunk next() {
    int rowCount = 0;
    while (rowCount < Chunk.MAX_ROWS && (isSelectionWaiting || selectNext())) {
      Segment current = requireNonNull(segment);
      isSelectionWaiting = rowCount > 0 && !joinsChunk(current, rowCount);
      if (isSelectionWaiting) {
        break;
      }
      for (int i = 0; i < columns.length; i++) {
        columns[i].append(current.block(ordinals[i], block), selection);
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
    Vector[] vectors = new Vector[columns.length];
    for (int i = 0; i < columns.length; i++) {
      vectors[i] = columns[i].take();
    }
    return new Chunk(vectors, rowCount);
  }

  @Override
  public void close() {
    lease.close();
  }

  private boolean joinsChunk(Segment current, int rowCount) {
    for (int i = 0; i < columns.length; i++) {
      if (columns[i].needsBreakBefore(current.block(ordinals[i], block))) {
        return false;
      }
    }
    return rowCount + selection.count() <= Chunk.MAX_ROWS;
  }

  /// Moves to the morsel's next block with rows that pass, if there is one.
  private boolean selectNext() {
    while (nextRow < endRow || slices.hasNext()) {
      if (nextRow < endRow) {
        block++;
      } else {
        Morsel.Slice slice = slices.next();
        segment = requireNonNull(segments.get(slice.segmentId()));
        nextRow = slice.firstRow();
        endRow = nextRow + slice.rowCount();
        block = segment.blockOf(nextRow);
      }
      Segment current = requireNonNull(segment);
      int start = current.blockStart(block);
      int blockRows = current.blockStart(block + 1) - start;
      int to = Math.min(blockRows, endRow - start);
      selection.setRange(blockRows, nextRow - start, to);
      nextRow = start + to;
      if (ranges.apply(current, block, selection) && tests.apply(current, block, selection)) {
        return true;
      }
    }
    return false;
  }
}
