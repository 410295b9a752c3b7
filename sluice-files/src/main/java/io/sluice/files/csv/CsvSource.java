package io.sluice.files.csv;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Lines;
import io.sluice.files.format.Rejects;
import io.sluice.files.format.SourceFile;
import io.sluice.files.format.TextFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.io.Reader;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Scans CSV files. A morsel is the records that start in one of a file's [Ranges].
final class CsvSource implements FileScan {
  private record Morsel(SourceFile source, Ranges ranges, int index) {}

  private final FileSet files;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final MemoryAccount memory;
  private final Reading reading;
  private final ZoneId zone;
  private final @Nullable Rejects rejects;
  private final List<Morsel> morsels = new ArrayList<>();

  CsvSource(
      FileSet files,
      List<SourceFile> sources,
      List<Integer> ordinals,
      MemoryAccount memory,
      ZoneId zone,
      @Nullable Rejects rejects) {
    this.zone = zone;
    this.files = files;
    this.sources = sources;
    this.ordinals = ordinals;
    this.memory = memory;
    this.rejects = rejects;
    reading = Reading.of(files.options());
  }

  @Override
  public int open(TaskContext task) {
    List<String> names = files.columns().stream().map(ColumnDefinition::name).toList();
    long rangeBytes = Lines.rangeBytes(files);
    Ranges[] ranges = new Ranges[sources.size()];
    task.parallel(
        ranges.length,
        (index, worker) -> {
          worker.checkpoint();
          try (TextFile file = new TextFile(sources.get(index), reading.encoding())) {
            ranges[index] =
                new Ranges(
                    new Lines.Cuts(file, reading.dataStart(file, names, memory), rangeBytes),
                    reading.dialect(),
                    memory);
          }
        });
    for (int file = 0; file < ranges.length; file++) {
      for (int index = 0; index < ranges[file].count(); index++) {
        morsels.add(new Morsel(sources.get(file), ranges[file], index));
      }
    }
    return morsels.size();
  }

  @Override
  public SourceFile fileOf(int morsel) {
    return morsels.get(morsel).source();
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new RangeReader(task);
  }

  private final class RangeReader implements Reader {
    private final Lease lease = memory.newLease();
    private final TaskContext task;
    private @Nullable RowParser rows;
    private @Nullable TextFile file;
    private @Nullable RecordReader records;
    private long end;

    RangeReader(TaskContext task) {
      this.task = task;
    }

    @Override
    public void start(int index) {
      closeFile();
      if (rows == null) {
        rows = new RowParser(files, ordinals, reading, zone, lease, rejects);
      }
      Morsel morsel = morsels.get(index);
      TextFile input = new TextFile(morsel.source(), reading.encoding());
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
      return requireNonNull(rows).next(requireNonNull(file), requireNonNull(records), end, task);
    }

    @Override
    public void close() {
      lease.close();
      closeFile();
    }

    private void closeFile() {
      try (TextFile _ = file;
          RecordReader _ = records) {
        file = null;
        records = null;
      }
    }
  }
}
