package io.sluice.files.json;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.files.format.Compression;
import io.sluice.files.format.Encodings;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Format;
import io.sluice.files.format.Lines;
import io.sluice.files.format.Sampling;
import io.sluice.files.format.SourceFile;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.TypeOverrides;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileFormat;
import io.sluice.plan.catalog.FileSet;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// JSON as a source and a sink. A row is an object, and a column a key.
public final class JsonFormat implements Format {
  static final String ENCODING = "encoding";
  static final String IS_LINES = "lines";
  static final String GUESSED = "guessed";

  private final ZoneId zone;
  private final MemoryAccount memory;

  public JsonFormat(MemoryAccount memory, ZoneId zone) {
    this.memory = memory;
    this.zone = zone;
  }

  @Override
  public FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target) {
    Charset encoding = Encodings.of(options);
    Sampling sampling = Sampling.of(options, sources);
    String types =
        target == null ? Objects.requireNonNullElse(options.text("types"), "").strip() : "";
    options.rejectUnknown();
    SourceFile firstSource =
        sources.stream().filter(source -> source.size() > 0).findFirst().orElse(sources.getFirst());
    KeySample sample = new KeySample();
    long rows;
    try (TextFile first = new TextFile(firstSource, encoding)) {
      sample.add(first, Lines.textStart(first, 0), sampling.rows());
      sampling.visit(sources, firstSource, encoding, file -> Lines.textStart(file, 0), sample::add);
      rows = Sampling.estimateRows(sources, first, sample.bytesPerRow());
    }
    List<ColumnDefinition> columns = new ArrayList<>();
    StringBuilder guessed = new StringBuilder();
    if (target != null) {
      target.forEach(
          column -> columns.add(new ColumnDefinition(column.name(), column.type(), false)));
    } else if (sample.keys().isEmpty()) {
      throw Sampling.noColumns(firstSource);
    } else {
      Map<Integer, SqlType> declared = TypeOverrides.parse(types, sample.keys());
      for (String key : sample.keys()) {
        SqlType type = declared.get(columns.size());
        guessed.append(type == null ? 'y' : 'n');
        columns.add(new ColumnDefinition(key, type == null ? sample.type(key) : type, false));
      }
    }
    return new FileSet(
        name,
        FileFormat.JSON,
        SourceFile.versions(sources),
        Map.of(
            ENCODING,
            encoding.name(),
            IS_LINES,
            Boolean.toString(sample.isLines()),
            GUESSED,
            guessed.toString()),
        columns,
        rows);
  }

  @Override
  public FileScan scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints) {
    return new JsonSource(files, sources, ordinals, memory, zone);
  }

  @Override
  public long pieces(FileSet files, List<SourceFile> sources) {
    return Boolean.parseBoolean(files.options().get(IS_LINES))
        ? Lines.rangeCount(files)
        : sources.size();
  }

  @Override
  public Layout layout(String path, FileOptions options) {
    Compression compression = Compression.of(path, options);
    boolean isArray = options.flag("array", Compression.plainName(path).endsWith(".json"));
    options.rejectUnknown();
    return (names, types) -> {
      JsonLinesEncoder lines = new JsonLinesEncoder(names, types, zone, compression);
      return () -> isArray ? new JsonArrayEncoder(lines) : lines;
    };
  }
}
