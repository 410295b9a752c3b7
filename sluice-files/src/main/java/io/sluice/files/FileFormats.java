package io.sluice.files;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.arrow.ArrowFormat;
import io.sluice.files.csv.CsvFormat;
import io.sluice.files.format.Compression;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.Format;
import io.sluice.files.format.Rejects;
import io.sluice.files.json.JsonFormat;
import io.sluice.files.parquet.ParquetFormat;
import io.sluice.files.xlsx.XlsxFormat;
import io.sluice.plan.catalog.FileFormat;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// Chooses a format by the FORMAT option or the extension. Any other name means CSV.
final class FileFormats {
  private FileFormats() {}

  static FileFormat choose(List<String> paths, FileOptions options) {
    FileFormat format = choose(paths.getFirst(), options);
    for (String path : paths) {
      if (choose(path, options) != format) {
        throw new SluiceException(
                SqlState.INVALID_PARAMETER_VALUE,
                "files \"%s\" and \"%s\" have different formats".formatted(paths.getFirst(), path))
            .hint("Narrow the pattern, or set the FORMAT option.");
      }
    }
    return format;
  }

  static FileFormat choose(String path, FileOptions options) {
    String plain = Compression.plainName(path);
    String extension = plain.substring(plain.lastIndexOf('.') + 1);
    boolean hasExtension = plain.contains(".");
    String implied =
        switch (hasExtension ? extension : "") {
          case "parquet", "parq", "pq" -> "parquet";
          case "json", "jsonl", "ndjson" -> "json";
          case "arrow", "arrows", "feather" -> "arrow";
          case "xlsx", "xls", "ods", "orc", "avro" -> extension;
          default -> "csv";
        };
    String name = options.keyword("format", implied);
    if (hasExtension && extension.matches("bz2|xz|zip|lz4")) {
      throw SluiceException.unsupported("compressed file \"" + path + "\"");
    }
    return switch (name) {
      case "csv", "text" -> FileFormat.CSV;
      case "parquet", "json", "arrow", "xlsx" -> FileFormat.valueOf(name.toUpperCase(Locale.ROOT));
      default ->
          throw SluiceException.unsupported("file format \"" + name + "\"")
              .hint("The formats are csv, text, parquet, json, arrow and xlsx.");
    };
  }

  /// The zone matters only to reading and writing rows, and the rejects only to reading them.
  static Format create(
      FileFormat format, MemoryAccount memory, ZoneId zone, @Nullable Rejects rejects) {
    return switch (format) {
      case CSV -> new CsvFormat(memory, zone, rejects);
      case PARQUET -> new ParquetFormat(memory);
      case JSON -> new JsonFormat(memory, zone);
      case ARROW -> new ArrowFormat(memory);
      case XLSX -> new XlsxFormat(zone);
    };
  }
}
