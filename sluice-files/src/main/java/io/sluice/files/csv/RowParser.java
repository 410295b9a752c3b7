package io.sluice.files.csv;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.Misfit;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.Lines;
import io.sluice.files.format.Rejects;
import io.sluice.files.format.TextFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Turns records into chunks, and deals with those that are bad. For one thread.
final class RowParser {
  /// So many fields are split before any is parsed, while their bytes are in the nearest cache.
  private static final int FIELDS_PER_BATCH = 2048;

  private final List<ColumnDefinition> columns;
  private final List<Integer> ordinals;
  private final @Nullable Rejects rejects;

  /// By ordinal. Whether a row is rejected must not depend on the columns in use, so that takes
  /// all.
  private final Map<Integer, FieldParser> parsers = new TreeMap<>();

  /// Where the records of the current batch lie in the file.
  private final long[] starts = new long[FIELDS_PER_BATCH];

  private final long[] ends = new long[FIELDS_PER_BATCH];
  private final BitSet rejected = new BitSet();

  RowParser(
      FileSet files,
      List<Integer> ordinals,
      Reading reading,
      ZoneId zone,
      Allocator allocator,
      @Nullable Rejects rejects) {
    this.ordinals = ordinals;
    this.rejects = rejects;
    columns = files.columns();
    for (int ordinal = 0; ordinal < columns.size(); ordinal++) {
      if (rejects != null || ordinals.contains(ordinal)) {
        parsers.put(ordinal, new FieldParser(files, ordinal, reading, zone, allocator));
      }
    }
  }

  /// The next of the records that start before `end`, or null.
  @Nullable Chunk next(TextFile file, RecordReader records, long end, TaskContext task) {
    int rowCount = 0;
    while (rowCount == rejected.cardinality() || rowCount == 0) {
      if (!hasMore(records, end)) {
        return null;
      }
      task.checkpoint();
      parsers.values().forEach(parser -> parser.out().clear());
      rejected.clear();
      for (rowCount = 0; rowCount < Chunk.MAX_ROWS && hasMore(records, end); ) {
        int added = split(file, records, end, Chunk.MAX_ROWS - rowCount);
        for (var each : parsers.entrySet()) {
          parse(each.getValue(), each.getKey(), file, records, rowCount);
        }
        rowCount += added;
      }
    }
    Vector[] vectors = new Vector[ordinals.size()];
    Arrays.setAll(vectors, i -> requireNonNull(parsers.get(ordinals.get(i))).out().build());
    Chunk chunk = new Chunk(vectors, rowCount);
    if (rejected.isEmpty()) {
      return chunk;
    }
    int[] kept = IntStream.range(0, rowCount).filter(row -> !rejected.get(row)).toArray();
    return chunk.gather(kept, kept.length, task.scratch());
  }

  private static boolean hasMore(RecordReader records, long end) {
    return records.offset() < end && records.hasMore();
  }

  /// Leaves a batch of records in the reader, and returns their number.
  private int split(TextFile file, RecordReader records, long end, int maxRows) {
    int width = columns.size();
    int rows = 0;
    long start = records.offset();
    // Only the first record may refill the buffer, since that moves the fields in it.
    for (int count = records.next(); count > 0; count = records.nextInBuffer()) {
      int first = rows * width;
      if (count == width) {
        starts[rows] = start;
        ends[rows++] = records.offset();
      } else {
        if (count > 1 || records.isQuoted(first) || !records.text(first).isBlank()) {
          reject(ragged(count), file, start, records.offset(), start, null);
        }
        records.keepFields(first);
      }
      start = records.offset();
      if (rows == maxRows || records.fieldCount() >= FIELDS_PER_BATCH || start >= end) {
        break;
      }
    }
    return rows;
  }

  private void parse(
      FieldParser parser, int ordinal, TextFile file, RecordReader records, int earlierRows) {
    int width = columns.size();
    for (int field = ordinal; field < records.fieldCount(); field = parser.failedField() + width) {
      try {
        parser.parse(records, field, width);
        return;
      } catch (SluiceException failure) {
        if (!failure.state().code().startsWith("22")) {
          throw failure;
        }
        int row = parser.failedField() / width;
        SluiceException explained = parser.explain(failure, records, file);
        long offset = records.offsetOf(parser.failedField());
        if (parser.isGuessed()) {
          throw explained
              .misfit(new Misfit(file.path(), starts[row]))
              .context(Lines.place(file, offset, parser.columnName()));
        }
        if (!rejected.get(earlierRows + row)) {
          reject(explained, file, starts[row], ends[row], offset, parser.columnName());
        }
        rejected.set(earlierRows + row);
        parser.out().appendNull();
      }
    }
  }

  private void reject(
      SluiceException failure,
      TextFile file,
      long start,
      long end,
      long offset,
      @Nullable String column) {
    SluiceException fatal =
        rejects == null ? failure : rejects.add(file, start, end, column, failure);
    if (fatal != null) {
      throw fatal.context(Lines.place(file, offset, column));
    }
  }

  private SluiceException ragged(int count) {
    String problem =
        count > columns.size()
            ? "extra data after last expected column"
            : "missing data for column \"" + columns.get(count).name() + "\"";
    return new SluiceException(SqlState.BAD_COPY_FILE_FORMAT, problem)
        .hint(
            "The row has %d fields, not %d. The options DELIMITER, QUOTE and SKIP may help."
                .formatted(count, columns.size()));
  }
}
