package io.sluice.plan.catalog;

import java.util.List;
import java.util.Map;

/// Files that read as one table, in the order of their paths.
///
/// @param name the path or pattern as the user wrote it
/// @param options what the reader needs to know, such as a CSV file's dialect
public record FileSet(
    String name,
    FileFormat format,
    List<FileVersion> files,
    Map<String, String> options,
    List<ColumnDefinition> columns,
    long estimatedRows)
    implements Relation {
  public List<String> paths() {
    return files.stream().map(FileVersion::path).toList();
  }
}
