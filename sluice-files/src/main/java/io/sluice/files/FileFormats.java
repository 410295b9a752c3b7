package io.sluice.files;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.files.format.Compression;
import io.sluice.files.format.FileOptions;
import io.sluice.plan.catalog.FileFormat;
import java.util.List;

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
          case "json", "jsonl", "ndjson", "xlsx", "xls", "arrow", "orc", "avro" -> extension;
          default -> "csv";
        };
    String name = options.keyword("format", implied);
    if (name.equals("csv") && hasExtension && extension.matches("bz2|xz|zip|lz4")) {
      throw SluiceException.unsupported("compressed file \"" + path + "\"");
    }
    return switch (name) {
      case "csv", "text" -> FileFormat.CSV;
      case "parquet" -> FileFormat.PARQUET;
      default ->
          throw SluiceException.unsupported("file format \"" + name + "\"")
              .hint("The formats are csv, text and parquet.");
    };
  }
}
