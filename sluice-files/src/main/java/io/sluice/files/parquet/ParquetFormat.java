package io.sluice.files.parquet;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Format;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Parquet as a source and a sink.
public final class ParquetFormat implements Format {
  private static final int DEFAULT_ROW_GROUP_ROWS = 122_880;
  private static final int MAX_ROW_GROUP_ROWS = 1 << 24;

  /// Each may be a round trip to a server.
  private static final int FOOTERS_AT_ONCE = 16;

  private record Outline(
      List<FileColumn> columns, long rowCount, Map<String, Estimates.Sample> samples) {}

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
    options.rejectUnknown();
    List<Outline> outlines =
        sources.size() == 1
            ? List.of(outline(sources.getFirst()))
            : sources.stream()
                .gather(Gatherers.mapConcurrent(FOOTERS_AT_ONCE, this::outline))
                .toList();
    List<ColumnDefinition> columns =
        Union.columns(outlines.stream().map(Outline::columns).toList());
    Format.requireWidth(name, columns, target);
    long rows = outlines.stream().mapToLong(Outline::rowCount).sum();
    return new FileSet(
        name,
        FileFormat.PARQUET,
        SourceFile.versions(sources),
        Map.of(),
        columns,
        rows,
        estimates(outlines, columns, rows),
        0);
  }

  private static Map<Integer, FileSet.ColumnOutline> estimates(
      List<Outline> files, List<ColumnDefinition> columns, long rows) {
    Map<String, Estimates.Sample> samples = new HashMap<>();
    files.forEach(
        file ->
            file.samples()
                .forEach((name, sample) -> samples.merge(name, sample, Estimates.Sample::plus)));
    Map<Integer, FileSet.ColumnOutline> known = new HashMap<>();
    for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
      ColumnDefinition column = columns.get(ordinal);
      Estimates.Sample sample = samples.get(column.name());
      if (sample != null) {
        known.computeIfAbsent(ordinal, _ -> Estimates.outline(sample, column.type(), rows));
      }
    }
    return Map.copyOf(known);
  }

  private Outline outline(SourceFile source) {
    Footer footer = Footer.read(source, memory);
    return new Outline(footer.columns(), footer.rowCount(), Estimates.sample(footer));
  }

  @Override
  public FileScan scan(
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
