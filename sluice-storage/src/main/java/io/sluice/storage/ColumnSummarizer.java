package io.sluice.storage;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.CompressedTextVector;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import io.sluice.exec.aggregate.DistinctSketch;
import io.sluice.storage.block.Block;
import io.sluice.storage.block.ColumnReader;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.RangeMatcher;
import io.sluice.storage.lane.Selection;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Reads one column of a segment for its [ColumnSummary]. Where values come from a dictionary or a
/// narrow range, it marks those that occur and hashes each just once.
final class ColumnSummarizer {
  private static final int MAX_MARKED_RANGE = 1 << 16;
  private static final int MAX_BOUND_BYTES = 256;

  private final SqlType type;
  private final Lease lease;
  private final Scratch scratch;
  private @Nullable ColumnReader reader;
  private final Selection selection;

  private byte[] sketch = ColumnSummary.EMPTY.sketch();
  private long valueBytes;
  private @Nullable Object min;
  private @Nullable Object max;

  ColumnSummarizer(SqlType type, Lease lease, Scratch scratch) {
    this.type = type;
    this.lease = lease;
    this.scratch = scratch;
    selection = new Selection(lease);
  }

  ColumnSummary summarize(Block[] blocks) {
    sketch = new byte[DistinctSketch.BYTES];
    valueBytes = 0;
    min = null;
    max = null;
    long rowCount = 0;
    long valueCount = 0;
    int segmentMark = scratch.mark();
    Marks marks = null;
    CommonValues common =
        new CommonValues(type, Arrays.stream(blocks).mapToLong(Block::rowCount).sum());
    for (Block block : blocks) {
      if (marks == null || !marks.covers(block)) {
        addMarked(marks);
        scratch.release(segmentMark);
        marks = newMarks(block, blocks);
      }
      int blockMark = scratch.mark();
      Vector values = readValues(block);
      int count = selection.count();
      rowCount += block.rowCount();
      valueCount += count;
      if (values != null) {
        add(values, count, marks);
        common.sample(values, count, scratch);
      }
      scratch.release(blockMark);
    }
    addMarked(marks);
    scratch.release(segmentMark);
    return new ColumnSummary(
        rowCount, rowCount - valueCount, valueBytes, min, max, sketch, common.counts());
  }

  /// How often each entry of a dictionary occurs, or whether each number from `first` on does.
  private record Marks(@Nullable TextEntries dictionary, long first, int size, int[] counts) {
    boolean covers(Block block) {
      return dictionary == null
          || block instanceof Block.Dictionary coded && coded.entries() == dictionary;
    }
  }

  private @Nullable Marks newMarks(Block block, Block[] all) {
    if (block instanceof Block.Dictionary coded) {
      return new Marks(coded.entries(), 0, coded.entries().count(), zeros(coded.entries().count()));
    }
    if (!type.comparesAsLong() || block != all[0]) {
      return null;
    }
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    long rowCount = 0;
    for (Block each : all) {
      Lane lane = ((Block.Lanes) each).lanes()[0];
      low = Math.min(low, lane.min());
      high = Math.max(high, lane.max());
      rowCount += each.rowCount();
    }
    if (Long.compareUnsigned(high - low, Math.min(MAX_MARKED_RANGE, rowCount / 2)) >= 0) {
      return null;
    }
    int size = (int) (high - low) + 1;
    return new Marks(null, low, size, zeros(size));
  }

  private int[] zeros(int count) {
    int[] zeros = scratch.ints(count);
    Arrays.fill(zeros, 0, count, 0);
    return zeros;
  }

  /// The values that are not NULL, as many as the selection then has, or null for none.
  private @Nullable Vector readValues(Block block) {
    if (reader == null) {
      reader = ColumnReader.of(type, new LaneReader(lease), lease);
    }
    selection.setRange(block.rowCount(), 0, block.rowCount());
    Lane nulls = block.nulls();
    if (nulls != null) {
      RangeMatcher matcher = new RangeMatcher(scratch);
      matcher.start(block.rowCount(), 0, block.rowCount());
      boolean hasValues = matcher.retain(nulls, 0, 0);
      matcher.finish(selection);
      if (!hasValues) {
        return null;
      }
    }
    reader.append(block, selection);
    return reader.take();
  }

  private void add(Vector values, int count, @Nullable Marks marks) {
    if (marks == null && !(values instanceof CompressedTextVector)) {
      addHashes(values, count);
    }
    switch (values) {
      case CompressedTextVector text -> add(text.decompress(count, scratch), count, marks);
      case TextVector text when marks != null -> {
        for (int row = 0; row < count; row++) {
          marks.counts()[text.entry(row)]++;
        }
      }
      case TextVector text -> {
        valueBytes += text.byteCount(0, count);
        boundText(text, count);
      }
      case LongVector longs -> {
        valueBytes += (long) Long.BYTES * count;
        for (int row = 0; marks != null && row < count; row++) {
          marks.counts()[(int) (longs.values()[row] - marks.first())] = 1;
        }
        boundLongs(longs, count);
      }
      case WideVector wide -> {
        valueBytes += (long) Long.BYTES * wide.lanes().length * count;
        for (int row = 0; type.kind() == TypeKind.NUMERIC && row < count; row++) {
          bound(Values.getNumeric(type, wide, row));
        }
      }
    }
  }

  private void addMarked(@Nullable Marks marks) {
    if (marks == null) {
      return;
    }
    int[] used = scratch.ints(marks.size());
    int count = 0;
    for (int i = 0; i < marks.size(); i++) {
      used[count] = i;
      count += marks.counts()[i] > 0 ? 1 : 0;
    }
    TextEntries dictionary = marks.dictionary();
    if (dictionary == null) {
      long[] values = scratch.longs(count);
      for (int i = 0; i < count; i++) {
        values[i] = marks.first() + used[i];
      }
      addHashes(new LongVector(values, null), count);
    } else if (count > 0) {
      TextVector text = new TextVector(dictionary, used, null);
      for (int i = 0; i < count; i++) {
        valueBytes += (long) marks.counts()[used[i]] * (text.end(i) - text.start(i));
      }
      addHashes(text, count);
      boundText(text, count);
    }
  }

  /// A column's values share a scale, so one lane is hashed as it is, unless other blocks have two.
  private void addHashes(Vector values, int count) {
    SqlType hashed = type.comparesAsLong() ? SqlType.BIGINT : type;
    long[] hashes = Hashes.ofColumn(hashed, values, count, scratch);
    for (int row = 0; row < count; row++) {
      DistinctSketch.add(sketch, 0, hashes[row]);
    }
  }

  private void boundLongs(LongVector longs, int count) {
    if (!type.kind().isFloat()) {
      LongVector bounds = new LongVector(new long[] {longs.min(), longs.max()}, null);
      bound(Values.get(type, bounds, 0));
      bound(Values.get(type, bounds, 1));
      return;
    }
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (int row = 0; row < count; row++) {
      double value = longs.getDouble(row);
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    if (low <= high) {
      bound(low);
      bound(high);
    }
  }

  private void boundText(TextVector text, int count) {
    if (!type.kind().isString()) {
      return;
    }
    int least = 0;
    int greatest = 0;
    for (int row = 1; row < count; row++) {
      if (isBefore(text, row, least)) {
        least = row;
      } else if (isBefore(text, greatest, row)) {
        greatest = row;
      }
    }
    bound(prefix(text, least));
    bound(prefix(text, greatest));
  }

  private static boolean isBefore(TextVector text, int left, int right) {
    byte[] bytes = text.bytes();
    return Arrays.compareUnsigned(
            bytes, text.start(left), text.end(left), bytes, text.start(right), text.end(right))
        < 0;
  }

  private static String prefix(TextVector text, int row) {
    int length = Math.min(text.end(row) - text.start(row), MAX_BOUND_BYTES);
    return new String(text.bytes(), text.start(row), length, StandardCharsets.UTF_8);
  }

  private void bound(@Nullable Object value) {
    min = ColumnSummary.least(min, value);
    max = ColumnSummary.greatest(max, value);
  }
}
