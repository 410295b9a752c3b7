package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.Format;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Parquet as a source and a sink.
public final class ParquetFormat implements Format {
  private static final int DEFAULT_ROW_GROUP_ROWS = 122_880;
  private static final int MAX_ROW_GROUP_ROWS = 1 << 24;

  private final MemoryAccount memory;

  public ParquetFormat(MemoryAccount memory) {
    this.memory = memory;
  }

  @Override
  public FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    options.refuse("union_by_name", "filename");
    options.rejectUnknown();
    Footer footer = Footer.read(sources.getFirst(), memory);
    List<ColumnDefinition> columns =
        footer.columns().stream()
            .map(column -> new ColumnDefinition(column.name(), column.type(), false))
            .toList();
    if (target != null && target.size() != columns.size()) {
      throw new SluiceException(
          SqlState.BAD_COPY_FILE_FORMAT,
          "file \"%s\" has %d columns, but COPY expects %d"
              .formatted(footer.path(), columns.size(), target.size()));
    }
    return new FileSet(
        name,
        FileFormat.PARQUET,
        SourceFile.versions(sources),
        Map.of(),
        columns,
        footer.rowCount() * sources.size());
  }

  @Override
  public MorselSource scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints) {
    return new ParquetSource(files, sources, ordinals, hints, memory);
  }

  @Override
  public long pieces(FileSet files, List<SourceFile> sources) {
    return (long) sources.size()
        * Math.max(Footer.read(sources.getFirst(), memory).rowGroups().size(), 1);
  }

  @Override
  public Layout layout(String path, FileOptions options) {
    Codec codec = Codec.named(options.keyword("compression", "snappy"));
    int rows = options.integer("row_group_size", DEFAULT_ROW_GROUP_ROWS, 1, MAX_ROW_GROUP_ROWS);
    options.rejectUnknown();
    int rowsPerGroup = Math.ceilDiv(rows, Chunk.MAX_ROWS) * Chunk.MAX_ROWS;
    return (names, types) -> {
      List<String> distinctNames = ColumnNames.distinct(names);
      List<StoredColumn> columns =
          IntStream.range(0, types.size())
              .mapToObj(i -> new StoredColumn(distinctNames.get(i), types.get(i)))
              .toList();
      return () -> new ParquetEncoder(columns, codec, rowsPerGroup, memory);
    };
  }
}
