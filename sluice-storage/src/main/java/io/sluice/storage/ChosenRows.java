package io.sluice.storage;

import io.sluice.data.vector.Chunk;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.key.StoredRow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// A few live rows of a table, with their copies in every replica.
public final class ChosenRows implements TableRows {
  private final TableManifest table;

  /// Each of one row, in the table's order.
  private final List<Span> spans = new ArrayList<>();

  private final List<Morsel> morsels;

  public ChosenRows(TableManifest table, List<StoredRow> rows) {
    this.table = table;
    List<Span> given = rows.stream().map(this::span).sorted(Span.BY_POSITION).toList();
    for (Span span : given) {
      long position = span.extent().position();
      if (table.isReplicated()) {
        table
            .spans(position, position + 1)
            .forEach(copy -> spans.add(copy.clip(position, position + 1)));
      } else {
        spans.add(span);
      }
    }
    morsels = cut(given);
  }

  @Override
  public TableDefinition definition() {
    return table.definition();
  }

  @Override
  public long rowCount() {
    return morsels.stream().mapToLong(Morsel::rowCount).sum();
  }

  @Override
  public List<Morsel> morsels() {
    return morsels;
  }

  @Override
  public List<Morsel> morsels(int shard) {
    return table.isReplicated()
        ? cut(spans.stream().filter(span -> span.shard() == shard).toList())
        : places(shard).stream().map(morsels::get).toList();
  }

  @Override
  public List<Integer> places(int shard) {
    return IntStream.range(0, morsels.size())
        .filter(place -> morsels.get(place).shard() == shard)
        .boxed()
        .toList();
  }

  @Override
  public long scannedRows(int shard) {
    return spans.stream().filter(span -> span.shard() == shard).count();
  }

  private Span span(StoredRow stored) {
    PlacedSegment segment = table.segment(stored.segmentId()).orElseThrow();
    for (PlacedSegment.Extent extent : segment.extents()) {
      int offset = stored.row() - extent.firstRow();
      if (offset >= 0 && offset < extent.rowCount()) {
        return new Span(
            segment, new PlacedSegment.Extent(extent.position() + offset, stored.row(), 1));
      }
    }
    throw new IllegalArgumentException("the table does not have " + stored);
  }

  private List<Morsel> cut(List<Span> rows) {
    List<Morsel> cut = new ArrayList<>();
    List<Morsel.Slice> slices = new ArrayList<>();
    for (int i = 0; i < rows.size(); i++) {
      Span row = rows.get(i);
      slices.add(
          new Morsel.Slice(
              row.segment().id(), row.extent().firstRow(), 1, table.firstId(row), null));
      if (i + 1 == rows.size()
          || rows.get(i + 1).shard() != row.shard()
          || slices.size() == Chunk.MAX_ROWS) {
        cut.add(new Morsel(row.shard(), slices));
        slices.clear();
      }
    }
    return cut;
  }
}
