package io.sluice.files.parquet;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// The readers of one row group's columns, with all that they hold.
final class RowGroupColumns implements AutoCloseable {
  private final InputFile file;
  private final RowGroup group;
  private final MemoryAccount memory;
  private final Scratch scratch;
  private final Lease lease;
  private final List<ColumnReader> plain = new ArrayList<>();
  private final Map<Integer, Slots> slots = new HashMap<>();

  /// @param columns those that will be read
  RowGroupColumns(
      SourceFile source,
      RowGroup group,
      Collection<FileColumn> columns,
      MemoryAccount memory,
      Scratch scratch) {
    this.group = group;
    this.memory = memory;
    this.scratch = scratch;
    lease = memory.newLease();
    file = source.open();
    for (FileColumn column : columns) {
      for (Leaf leaf : column.shape().leaves()) {
        ColumnMetaData chunk = Footer.chunk(group, leaf);
        file.willRead(
            PageReader.startOf(chunk), PageReader.startOf(chunk) + chunk.total_compressed_size);
      }
    }
  }

  /// @param column null if the file lacks it
  VectorReader reader(@Nullable FileColumn column, SqlType type) {
    if (column == null) {
      Vector nulls = Values.repeat(type, null, Chunk.MAX_ROWS);
      return _ -> nulls;
    }
    return Union.converting(reader(column), column.type(), type, lease);
  }

  @Override
  public void close() {
    plain.forEach(ColumnReader::close);
    slots.values().forEach(Slots::close);
    lease.close();
    file.close();
  }

  private VectorReader reader(FileColumn column) {
    Leaf leaf = column.plain();
    if (leaf != null) {
      plain.add(new ColumnReader(file, leaf, false, Footer.chunk(group, leaf), memory, scratch));
      return plain.getLast();
    }
    Shape.Many list = column.list();
    return list != null
        ? new ListReader(column.type(), list, slots(list.leaves().getFirst()), lease)
        : new NestedReader(column.shape(), this::slots, lease);
  }

  private Slots slots(Leaf leaf) {
    return slots.computeIfAbsent(
        leaf.index(), _ -> new Slots(file, leaf, Footer.chunk(group, leaf), memory));
  }
}
