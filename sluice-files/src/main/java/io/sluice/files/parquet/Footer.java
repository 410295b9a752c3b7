package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/// A file's columns and row groups.
record Footer(SourceFile source, List<FileColumn> columns, List<RowGroup> rowGroups) {
  static final String MAGIC = "PAR1";
  private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();
  private static final int WINDOW_BYTES = 64 << 10;

  static Footer read(SourceFile source, MemoryAccount memory) {
    try (InputFile file = source.open()) {
      FileMetaData metadata = readMetadata(file, memory);
      Footer footer =
          new Footer(
              source,
              SchemaReader.columns(Damage.present(metadata.schema)),
              Damage.present(metadata.row_groups));
      for (int group = 0; group < footer.rowGroups.size(); group++) {
        footer.checkRowGroup(group);
      }
      return footer;
    } catch (SluiceException failure) {
      throw failure.report().context() == null
          ? failure.context("file \"" + source.path() + "\"")
          : failure;
    }
  }

  String path() {
    return source.path();
  }

  long rowCount() {
    return rowGroups.stream().mapToLong(group -> group.num_rows).sum();
  }

  /// Row groups count from zero, as other tools count them.
  static String place(String path, int rowGroup, String column) {
    return "file \"%s\", row group %d, column \"%s\"".formatted(path, rowGroup, column);
  }

  static ColumnMetaData chunk(RowGroup group, Leaf leaf) {
    return Damage.present(
        Damage.present(Damage.present(group.columns).get(leaf.index())).meta_data);
  }

  /// A copy without what is known of other columns, since a scan holds the row groups of all its
  /// files.
  static RowGroup keepOnly(RowGroup group, Collection<FileColumn> columns) {
    List<ColumnChunk> all = Damage.present(group.columns);
    ColumnChunk[] kept = new ColumnChunk[all.size()];
    columns.forEach(
        column ->
            column.shape().leaves().forEach(leaf -> kept[leaf.index()] = all.get(leaf.index())));
    return new RowGroup(Arrays.asList(kept), 0, group.num_rows);
  }

  private static FileMetaData readMetadata(InputFile file, MemoryAccount memory) {
    Damage.check(file.size() >= MAGIC.length() + TAIL_BYTES, "it is too short");
    long end = file.size() - TAIL_BYTES;
    byte[] tail = new byte[TAIL_BYTES];
    file.read(end, tail, 0, TAIL_BYTES);
    String magic = new String(tail, Integer.BYTES, MAGIC.length(), StandardCharsets.ISO_8859_1);
    if (magic.equals("PARE")) {
      throw SluiceException.unsupported("an encrypted Parquet file");
    }
    Damage.check(magic.equals(MAGIC), "it is cut short, or in another format");
    int length = LittleEndian.getInt(tail, 0);
    Damage.check(length > 0 && length <= end - MAGIC.length(), "the footer's length is wrong");
    try (FileWindow window = new FileWindow(file, end - length, end, WINDOW_BYTES, memory)) {
      return Thrift.read(new FileMetaData(), window, "the footer");
    }
  }

  /// A query may count rows without reading a page, so the columns must vouch for the count.
  private void checkRowGroup(int index) {
    RowGroup group = rowGroups.get(index);
    List<ColumnChunk> chunks = Damage.present(group.columns);
    for (FileColumn column : columns) {
      for (Leaf leaf : column.shape().leaves()) {
        ColumnChunk chunk = leaf.index() < chunks.size() ? chunks.get(leaf.index()) : null;
        if (chunk != null && (chunk.isSetCrypto_metadata() || chunk.isSetFile_path())) {
          throw SluiceException.unsupported(
              "Parquet column \"" + column.name() + "\", which is encrypted or in another file,");
        }
        ColumnMetaData metadata = chunk == null ? null : chunk.meta_data;
        if (metadata == null
            || group.num_rows < 0
            || metadata.num_values < group.num_rows
            || metadata.num_values > group.num_rows && leaf.repeats() == 0) {
          throw Damage.of("a column does not have the rows of its row group")
              .context(place(path(), index, column.name()));
        }
      }
    }
  }
}
