package io.sluice.files.csv;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Scans CSV files. A morsel is the records that start in one of a file's [Ranges].
final class CsvSource implements MorselSource {
  private static final int ROWS_PER_RANGE = 48 << 10;
  private static final int MIN_RANGE_BYTES = 64 << 10;

  /// With the rest of its last line, a range still fits an array of 4 MB.
  private static final int MAX_RANGE_BYTES = 4_000_000;

  /// So many fields are split before any is parsed, while their bytes are in the nearest cache.
  private static final int FIELDS_PER_BATCH = 2048;

  private record Morsel(SourceFile source, Ranges ranges, int index) {}

  private final FileSet files;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final MemoryAccount memory;
  private final Reading reading;
  private final ZoneId zone;
  private final List<Morsel> morsels = new ArrayList<>();

  CsvSource(
      FileSet files,
      List<SourceFile> sources,
      List<Integer> ordinals,
      MemoryAccount memory,
      ZoneId zone) {
    this.zone = zone;
    this.files = files;
    this.sources = sources;
    this.ordinals = ordinals;
    this.memory = memory;
    reading = Reading.of(files.options());
  }

  static long pieces(FileSet files, List<SourceFile> sources) {
    int rangeBytes = rangeBytes(files, sources);
    return sources.stream().mapToLong(source -> Math.ceilDiv(source.size(), rangeBytes)).sum();
  }

  private static int rangeBytes(FileSet files, List<SourceFile> sources) {
    long bytesPerRow =
        sources.stream().mapToLong(SourceFile::size).sum() / Math.max(files.estimatedRows(), 1);
    return Math.clamp(bytesPerRow * ROWS_PER_RANGE, MIN_RANGE_BYTES, MAX_RANGE_BYTES);
  }

  @Override
  public int open(TaskContext task) {
    List<String> names = files.columns().stream().map(ColumnDefinition::name).toList();
    long[] dataStarts = new long[sources.size()];
    long[] sizes = new long[dataStarts.length];
    task.parallel(
        sizes.length,
        (index, worker) -> {
          worker.checkpoint();
          try (InputFile file = sources.get(index).open()) {
            dataStarts[index] = reading.dataStart(file, names, memory);
            sizes[index] = file.size();
          }
        });
    int rangeBytes = rangeBytes(files, sources);
    for (int file = 0; file < sizes.length; file++) {
      Ranges ranges =
          new Ranges(dataStarts[file], sizes[file], rangeBytes, reading.dialect(), memory);
      for (int index = 0; index < ranges.count(); index++) {
        morsels.add(new Morsel(sources.get(file), ranges, index));
      }
    }
    return morsels.size();
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new RangeReader();
  }

  private final class RangeReader implements Reader {
    private final int width = files.columns().size();
    private final Lease lease = memory.newLease();
    private final List<FieldParser> parsers = new ArrayList<>();
    private @Nullable InputFile file;
    private @Nullable RecordReader records;
    private long end;

    @Override
    public void start(int index) {
      closeFile();
      while (parsers.size() < ordinals.size()) {
        parsers.add(new FieldParser(files, ordinals.get(parsers.size()), reading, zone, lease));
      }
      Morsel morsel = morsels.get(index);
      InputFile input = morsel.source().open();
      file = input;
      long start = morsel.ranges().start(input, morsel.index());
      end = morsel.ranges().start(input, morsel.index() + 1);
      boolean isInQuotes = morsel.ranges().startsInQuotes(input, morsel.index());
      records = new RecordReader(input, isInQuotes ? start - 1 : start, reading.dialect(), memory);
      try {
        if (isInQuotes) {
          records.skipQuotedRest();
        }
      } catch (SluiceException failure) {
        if (!RecordReader.isMalformed(failure)) {
          throw failure;
        }
        // The morsel in which this record starts reports it, with the right line.
        end = 0;
      }
    }

    @Override
    public @Nullable Chunk next() {
      RecordReader input = requireNonNull(records);
      parsers.forEach(parser -> parser.out().clear());
      int rowCount = 0;
      while (rowCount < Chunk.MAX_ROWS && input.offset() < end) {
        rowCount += split(input, Chunk.MAX_ROWS - rowCount);
        for (FieldParser parser : parsers) {
          parser.parse(input, requireNonNull(file));
        }
      }
      if (rowCount == 0) {
        return null;
      }
      Vector[] columns = new Vector[parsers.size()];
      Arrays.setAll(columns, i -> parsers.get(i).out().build());
      return new Chunk(columns, rowCount);
    }

    @Override
    public void close() {
      lease.close();
      closeFile();
    }

    /// Leaves a batch of records in the reader, and returns their number.
    private int split(RecordReader input, int maxRows) {
      int rows = 0;
      // Only the first record may refill the buffer, since that moves the fields in it.
      for (int count = input.next(); count > 0; count = input.nextInBuffer()) {
        int first = rows * width;
        if (count == width) {
          rows++;
        } else if (count == 1 && !input.isQuoted(first) && input.text(first).isBlank()) {
          input.keepFields(first);
        } else {
          throw ragged(input, first, count);
        }
        if (rows == maxRows || input.fieldCount() >= FIELDS_PER_BATCH || input.offset() >= end) {
          break;
        }
      }
      return rows;
    }

    private SluiceException ragged(RecordReader input, int firstField, int count) {
      String problem =
          count > width
              ? "extra data after last expected column"
              : "missing data for column \"" + files.columns().get(count).name() + "\"";
      return new SluiceException(SqlState.BAD_COPY_FILE_FORMAT, problem)
          .context(Lines.place(requireNonNull(file), input.offsetOf(firstField)))
          .hint(
              "The row has %d fields, not %d. The options DELIMITER, QUOTE and SKIP may help."
                  .formatted(count, width));
    }

    private void closeFile() {
      if (records != null) {
        records.close();
      }
      if (file != null) {
        file.close();
      }
    }
  }
}
