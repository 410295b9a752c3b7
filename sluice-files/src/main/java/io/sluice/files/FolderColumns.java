package io.sluice.files;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.SourceFile;
import io.sluice.files.guess.ColumnGuess;
import io.sluice.files.guess.Spelling;
import io.sluice.files.guess.Trial;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Columns that come from the paths of files: Hive's folders `key=value`, and `filename`. They
/// follow those in the files.
final class FolderColumns {
  private static final String COUNT = "folder_columns";
  private static final String HAS_NAME = "filename";

  private final FileSet files;
  private final int firstOrdinal;

  /// For a set that [#addTo] has made.
  FolderColumns(FileSet files) {
    this.files = files;
    firstOrdinal =
        files.columns().size() - Integer.parseInt(files.options().getOrDefault(COUNT, "0"));
  }

  /// A key that the files have as a column is read from them.
  static FileSet addTo(FileSet files, boolean heedsFolders, boolean addsName) {
    Trial trial = new Trial();
    Map<String, ColumnGuess> keys = new LinkedHashMap<>();
    for (String path : heedsFolders ? files.paths() : List.<String>of()) {
      PartitionFolders.valuesIn(path)
          .forEach(
              (key, value) ->
                  value.ifPresent(
                      keys.computeIfAbsent(key, _ -> new ColumnGuess(trial, null))::add));
    }
    List<ColumnDefinition> columns = new ArrayList<>(files.columns());
    keys.forEach(
        (key, guess) -> {
          if (files.columns().stream().noneMatch(column -> column.name().equalsIgnoreCase(key))) {
            columns.add(new ColumnDefinition(key, guess.type(Spelling.PLAIN), false));
          }
        });
    if (addsName) {
      if (columns.stream().anyMatch(column -> column.name().equals(HAS_NAME))) {
        throw new SluiceException(
            SqlState.DUPLICATE_COLUMN, "the files have a column \"filename\" of their own");
      }
      columns.add(new ColumnDefinition(HAS_NAME, SqlType.TEXT, false));
    }
    return columns.size() == files.columns().size()
        ? files
        : files
            .withColumns(columns)
            .withOption(COUNT, Integer.toString(columns.size() - files.columns().size()))
            .withOption(HAS_NAME, Boolean.toString(addsName));
  }

  boolean isEmpty() {
    return firstOrdinal == files.columns().size();
  }

  boolean has(int ordinal) {
    return ordinal >= firstOrdinal;
  }

  /// The set with only the columns that are in the files.
  FileSet stored() {
    return files.withColumns(files.columns().subList(0, firstOrdinal));
  }

  /// A column's value for a file, so many times.
  Vector repeat(int ordinal, SourceFile file, int count) {
    ColumnDefinition column = files.columns().get(ordinal);
    boolean isName =
        ordinal == files.columns().size() - 1
            && Boolean.parseBoolean(files.options().get(HAS_NAME));
    Optional<String> text =
        isName
            ? Optional.of(file.path())
            : PartitionFolders.valuesIn(file.path()).getOrDefault(column.name(), Optional.empty());
    return Values.repeat(
        column.type(), text.map(TextForm.of(column.type())::parse).orElse(null), count);
  }
}
