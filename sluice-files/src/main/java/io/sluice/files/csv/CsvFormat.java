package io.sluice.files.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.files.format.Compression;
import io.sluice.files.format.Encodings;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Format;
import io.sluice.files.format.Lines;
import io.sluice.files.format.Rejects;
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
  private final @Nullable Rejects rejects;

  /// @param rejects takes the bad rows of a scan, which otherwise fail it
  public CsvFormat(MemoryAccount memory, ZoneId zone, @Nullable Rejects rejects) {
    this.rejects = rejects;
    this.zone = zone;
    this.memory = memory;
  }

  @Override
  public FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    options.refuse("force_null", "force_not_null", "default");
    options.refuse("union_by_name");
    Inspection inspection = new Inspection(name, sources, options, memory);
    return target == null ? inspection.forQuery() : inspection.forTarget(target);
  }

  @Override
  public FileScan scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints) {
    return new CsvSource(files, sources, ordinals, memory, zone, rejects);
  }

  @Override
  public long pieces(FileSet files, List<SourceFile> sources) {
    return Lines.rangeCount(files);
  }

  @Override
  public Layout layout(String path, FileOptions options) {
    options.refuse("force_quote");
    if (!Encodings.of(options).equals(UTF_8)) {
      throw SluiceException.unsupported("writing an ENCODING other than UTF8");
    }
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
