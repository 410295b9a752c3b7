package io.sluice.files.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One way to hold rows in a file.
public interface Format {
  /// Finds the columns of files, of which there is at least one.
  ///
  /// @param target the columns that `COPY FROM` fills, or null for a query
  FileSet describe(
      String name,
      List<SourceFile> sources,
      FileOptions options,
      @Nullable List<ColumnDefinition> target);

  /// @param sources those files of the set that are to be read, in its order
  FileScan scan(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, List<ColumnFilter> hints);

  /// About how many parts of the files can be read apart from each other. Above 1, every data node
  /// may open a scan of its own and read only some morsels. The morsels must then be the same on
  /// every node, whatever its threads and memory.
  default long pieces(FileSet files, List<SourceFile> sources) {
    return 1;
  }

  /// Checks the options for writing to a path.
  Layout layout(String path, FileOptions options);

  /// For files with columns of their own, which `COPY FROM` takes by position.
  static void requireWidth(
      String name, List<ColumnDefinition> columns, @Nullable List<ColumnDefinition> target) {
    if (target != null && target.size() != columns.size()) {
      throw new SluiceException(
          SqlState.BAD_COPY_FILE_FORMAT,
          "file \"%s\" has %d columns, but COPY expects %d"
              .formatted(name, columns.size(), target.size()));
    }
  }

  /// How files are written, once the options are known.
  @FunctionalInterface
  interface Layout {
    /// Gives an encoder for each file of one statement. Thread-safe.
    Supplier<FileEncoder> encoders(List<String> names, List<SqlType> types);
  }
}
