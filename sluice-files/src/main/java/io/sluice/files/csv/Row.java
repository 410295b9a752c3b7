package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.ColumnNames;
import io.sluice.files.format.TextFile;
import io.sluice.files.guess.GuessedType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// One of a file's first records, as text without surrounding space.
///
/// @param followsGap whether an empty row comes right before it
record Row(List<String> fields, long start, long end, boolean followsGap) {
  private static final int MAX_HEAD_ROWS = 200;
  private static final int MAX_HEAD_BYTES = 1 << 20;

  /// The first rows that hold anything. A malformed row ends them; a scan will report it.
  static List<Row> head(TextFile file, long start, Dialect dialect, MemoryAccount memory) {
    List<Row> rows = new ArrayList<>();
    try (RecordReader records = new RecordReader(file, start, dialect, memory)) {
      long previousEnd = start;
      while (rows.size() < MAX_HEAD_ROWS
          && (rows.size() < 2 || previousEnd - start < MAX_HEAD_BYTES)) {
        long offset = records.offset();
        int count = records.next();
        if (count == 0) {
          break;
        }
        List<String> fields = IntStream.range(0, count).mapToObj(records::text).toList();
        Row row =
            new Row(
                fields.stream().map(String::strip).toList(),
                offset,
                records.offset(),
                offset > previousEnd);
        if (row.filledCount() > 0) {
          rows.add(row);
          previousEnd = row.end;
        }
      }
    } catch (SluiceException failure) {
      if (!RecordReader.isMalformed(failure)) {
        throw failure;
      }
    }
    return rows;
  }

  int width() {
    return fields.size();
  }

  long filledCount() {
    return fields.stream().filter(field -> !field.isEmpty()).count();
  }

  /// A spreadsheet pads a title with delimiters.
  boolean fillsOnlyFirstField() {
    return filledCount() == 1 && !fields.getFirst().isEmpty();
  }

  boolean hasTypedValue() {
    return fields.stream().anyMatch(GuessedType::isTyped);
  }

  boolean mayBeTitle(int tableWidth) {
    return tableWidth > 1
        && (width() != tableWidth || fillsOnlyFirstField())
        && !GuessedType.isTyped(fields.getFirst());
  }

  List<String> columnNames() {
    return ColumnNames.distinct(fields);
  }
}
