package io.sluice.plan.catalog;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Makes sense of the files that a statement names.
///
/// Option names are in lower case, and values are the text of their literals; an option without a
/// value has `true`. The option `format` overrides the extension. Bad options and unreadable files
/// raise coded errors, which the binder places in the statement.
public interface FileCatalog {
  /// Finds the files and their columns, for a query.
  FileSet describe(String pattern, Map<String, String> options);

  /// Finds the files for `COPY FROM`. A CSV file is read with the target's columns. A Parquet file
  /// has as many columns, of its own types, which the binder casts.
  ///
  /// @param pattern null for the bytes that the client sends
  FileSet describeFor(
      @Nullable String pattern, Map<String, String> options, List<ColumnDefinition> target);

  FileTarget target(String path, Map<String, String> options, List<Integer> partitionOrdinals);
}
