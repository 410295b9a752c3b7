package io.sluice.plan.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Files that read as one table, in the order of their paths.
///
/// @param name the path or pattern as the user wrote it
/// @param options what the reader needs to know, such as a CSV file's dialect
/// @param outlines by ordinal, for the columns of which the files tell something
/// @param sharedPieces about how many parts the data nodes divide among them, or 0 if the
///   coordinator reads all
public record FileSet(
    String name,
    FileFormat format,
    List<FileVersion> files,
    Map<String, String> options,
    List<ColumnDefinition> columns,
    long estimatedRows,
    Map<Integer, ColumnOutline> outlines,
    long sharedPieces)
    implements Relation {
  /// Estimates. Bounds are NaN where they are not known.
  public record ColumnOutline(double distinctCount, double nullFraction, double min, double max) {}

  /// For the coordinator to read.
  public FileSet(
      String name,
      FileFormat format,
      List<FileVersion> files,
      Map<String, String> options,
      List<ColumnDefinition> columns,
      long estimatedRows) {
    this(name, format, files, options, columns, estimatedRows, Map.of(), 0);
  }

  public FileSet withColumns(List<ColumnDefinition> others) {
    return new FileSet(name, format, files, options, others, estimatedRows, outlines, sharedPieces);
  }

  public FileSet withOption(String option, String value) {
    Map<String, String> all = new HashMap<>(options);
    all.put(option, value);
    return new FileSet(
        name, format, files, Map.copyOf(all), columns, estimatedRows, outlines, sharedPieces);
  }

  public FileSet sharedIn(long pieces) {
    return new FileSet(name, format, files, options, columns, estimatedRows, outlines, pieces);
  }

  @Override
  public boolean isOnDataNodes() {
    return sharedPieces > 0;
  }

  public List<String> paths() {
    return files.stream().map(FileVersion::path).toList();
  }
}
