package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.OutputFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TypeDefinedOrder;

/// Writes one Parquet file, with a row group for each block.
final class ParquetEncoder implements FileEncoder {
  private static final int HEAP_BYTES_PER_CHUNK = 512;

  private final List<StoredColumn> columns;
  private final Codec codec;
  private final int rowsPerGroup;
  private final MemoryAccount memory;
  private final List<RowGroup> rowGroups = new ArrayList<>();

  ParquetEncoder(List<StoredColumn> columns, Codec codec, int rowsPerGroup, MemoryAccount memory) {
    this.columns = columns;
    this.codec = codec;
    this.rowsPerGroup = rowsPerGroup;
    this.memory = memory;
  }

  @Override
  public int rowsPerBlock() {
    return rowsPerGroup;
  }

  @Override
  public void writeHeader(OutputFile file) {
    ByteBuilder magic = new ByteBuilder(Allocator.HEAP, Footer.MAGIC.length());
    magic.append(Footer.MAGIC);
    file.write(magic);
  }

  @Override
  public Block newBlock(Lease lease, int expectedRows) {
    List<ColumnWriter> writers =
        columns.stream().map(each -> new ColumnWriter(each, codec, lease, expectedRows)).toList();
    return new Block() {
      private long rowCount;

      @Override
      public void add(Chunk chunk) {
        rowCount += chunk.rowCount();
        for (int i = 0; i < writers.size(); i++) {
          writers.get(i).add(chunk.column(i), chunk.rowCount());
        }
      }

      @Override
      public void encode() {
        writers.forEach(writer -> writer.encode(memory));
      }

      @Override
      public void writeTo(OutputFile file) {
        long start = file.size();
        RowGroup group = new RowGroup().setFile_offset(start).setNum_rows(rowCount);
        for (ColumnWriter writer : writers) {
          ColumnMetaData chunk = writer.writeTo(file, memory);
          group.addToColumns(new ColumnChunk(0).setMeta_data(chunk));
          group.setTotal_byte_size(group.total_byte_size + chunk.total_uncompressed_size);
        }
        rowGroups.add(group.setTotal_compressed_size(file.size() - start));
      }
    };
  }

  @Override
  public long footerBytes() {
    return (long) rowGroups.size() * columns.size() * HEAP_BYTES_PER_CHUNK;
  }

  @Override
  public void writeFooter(OutputFile file) {
    List<SchemaElement> schema = new ArrayList<>();
    schema.add(new SchemaElement("schema").setNum_children(columns.size()));
    columns.forEach(column -> schema.addAll(column.schema()));
    long rowCount = rowGroups.stream().mapToLong(group -> group.num_rows).sum();
    FileMetaData metadata =
        new FileMetaData(1, schema, rowCount, rowGroups)
            .setCreated_by("Sluice")
            .setColumn_orders(
                Collections.nCopies(
                    columns.size(), ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
    try (Lease lease = memory.newLease()) {
      ByteBuilder footer = new ByteBuilder(lease, 1024);
      Thrift.write(metadata, footer);
      LittleEndian.appendInt(footer, footer.length());
      footer.append(Footer.MAGIC);
      file.write(footer);
    }
  }
}
