package io.sluice.files.csv;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.files.format.Compression;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.Format;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// CSV as a source and a sink.
public final class CsvFormat implements Format {
  private final MemoryAccount memory;
  private final ZoneId zone;

  public CsvFormat(MemoryAccount memory, ZoneId zone) {
    this.zone = zone;
    this.memory = memory;
  }

  @Override
  public FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    options.refuse("on_error", "reject_limit", "force_null", "force_not_null", "default");
    options.refuse("compression", "dateformat", "decimal_separator", "union_by_name", "filename");
    Inspection inspection = new Inspection(name, sources, options, memory);
    return target == null ? inspection.forQuery() : inspection.forTarget(target);
  }

  @Override
  public MorselSource scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints) {
    return new CsvSource(files, sources, ordinals, memory, zone);
  }

  @Override
  public long pieces(FileSet files, List<SourceFile> sources) {
    return CsvSource.pieces(files, sources);
  }

  @Override
  public Layout layout(String path, FileOptions options) {
    options.refuse("force_quote", "dateformat");
    Compression compression = Compression.of(path, options);
    boolean isTabbed = Compression.plainName(path).endsWith(".tsv");
    Dialect dialect = Dialect.of(options, isTabbed ? '\t' : ',', true);
    if (dialect.quote() == Dialect.NONE) {
      throw FileOptions.invalid("quote", "one character when writing");
    }
    boolean hasHeader = options.flag("header", !dialect.isText());
    options.rejectUnknown();
    return (names, types) -> {
      CsvEncoder encoder =
          new CsvEncoder(dialect, hasHeader ? names : List.of(), types, zone, compression);
      return () -> encoder;
    };
  }
}
