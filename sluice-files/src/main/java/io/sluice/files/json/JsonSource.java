package io.sluice.files.json;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.Misfit;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Lines;
import io.sluice.files.format.SourceFile;
import io.sluice.files.format.TextFile;
import io.sluice.plan.catalog.FileSet;
import java.io.Reader;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// Scans JSON files. A morsel is a range of lines, or a whole file if objects take several.
final class JsonSource implements FileScan {
  private record Morsel(SourceFile source, Lines.Cuts cuts, int index) {}

  private final FileSet files;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final MemoryAccount memory;
  private final ZoneId zone;
  private final Charset encoding;

  /// A `y` or an `n` for each column, and empty for `COPY FROM`.
  private final String guessed;

  private final List<Morsel> morsels = new ArrayList<>();

  JsonSource(
      FileSet files,
      List<SourceFile> sources,
      List<Integer> ordinals,
      MemoryAccount memory,
      ZoneId zone) {
    this.files = files;
    this.sources = sources;
    this.ordinals = ordinals;
    this.memory = memory;
    this.zone = zone;
    encoding = Charset.forName(requireNonNull(files.options().get(JsonFormat.ENCODING)));
    guessed = requireNonNull(files.options().get(JsonFormat.GUESSED));
  }

  @Override
  public int open(TaskContext task) {
    boolean isLines = Boolean.parseBoolean(files.options().get(JsonFormat.IS_LINES));
    long rangeBytes = isLines ? Lines.rangeBytes(files) : Long.MAX_VALUE;
    Lines.Cuts[] cuts = new Lines.Cuts[sources.size()];
    task.parallel(
        cuts.length,
        (index, worker) -> {
          worker.checkpoint();
          try (TextFile file = new TextFile(sources.get(index), encoding)) {
            cuts[index] = new Lines.Cuts(file, Lines.textStart(file, 0), rangeBytes);
          }
        });
    for (int file = 0; file < cuts.length; file++) {
      for (int index = 0; index < cuts[file].count(); index++) {
        morsels.add(new Morsel(sources.get(file), cuts[file], index));
      }
    }
    return morsels.size();
  }

  @Override
  public SourceFile fileOf(int morsel) {
    return morsels.get(morsel).source;
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new RangeReader();
  }

  private final class RangeReader implements Reader {
    private final Lease lease = memory.newLease();
    private final List<ValueParser> parsers = new ArrayList<>();

    /// Each key's place among the columns in use, or -1.
    private final Map<String, Integer> places =
        guessed.isEmpty() ? new TreeMap<>(String.CASE_INSENSITIVE_ORDER) : new HashMap<>();

    private final Map<String, Integer> exactPlaces = new HashMap<>();
    private final ObjectReader.@Nullable Value[] row = new ObjectReader.Value[ordinals.size()];
    private @Nullable TextFile file;
    private @Nullable ObjectReader objects;

    RangeReader() {
      for (int ordinal = 0; ordinal < files.columns().size(); ordinal++) {
        exactPlaces.put(files.columns().get(ordinal).name(), ordinals.indexOf(ordinal));
      }
      places.putAll(exactPlaces);
    }

    @Override
    public void start(int index) {
      closeFile();
      while (parsers.size() < ordinals.size()) {
        int ordinal = ordinals.get(parsers.size());
        parsers.add(new ValueParser(files.columns().get(ordinal), isGuessed(ordinal), zone, lease));
      }
      Morsel morsel = morsels.get(index);
      TextFile text = new TextFile(morsel.source, encoding);
      file = text;
      objects =
          new ObjectReader(
              text,
              morsel.cuts.start(text, morsel.index),
              morsel.cuts.start(text, morsel.index + 1));
    }

    @Override
    public @Nullable Chunk next() {
      ObjectReader input = requireNonNull(objects);
      parsers.forEach(parser -> parser.out().clear());
      int rowCount = 0;
      for (; rowCount < Chunk.MAX_ROWS && input.next(); rowCount++) {
        readValues(input);
        appendValues(input);
      }
      Vector[] columns = new Vector[parsers.size()];
      Arrays.setAll(columns, i -> parsers.get(i).out().build());
      return rowCount == 0 ? null : new Chunk(columns, rowCount);
    }

    @Override
    public void close() {
      lease.close();
      closeFile();
    }

    /// As in `jsonb`, the last of a key counts.
    private void readValues(ObjectReader input) {
      Arrays.fill(row, null);
      for (String key = input.nextKey(); key != null; key = input.nextKey()) {
        Integer place = exactPlaces.get(key);
        place = place == null ? places.get(key) : place;
        if (place == null) {
          throw unknown(key, input);
        }
        if (place < 0) {
          input.skip();
        } else {
          row[place] = input.take();
        }
      }
    }

    private void appendValues(ObjectReader input) {
      for (int i = 0; i < row.length; i++) {
        try {
          parsers.get(i).append(row[i]);
        } catch (SluiceException failure) {
          boolean isMisfit = isGuessed(ordinals.get(i)) && failure.state().code().startsWith("22");
          throw (isMisfit ? failure.misfit(misfit(input)) : failure)
              .context(
                  Lines.place(
                      requireNonNull(file),
                      input.offset(),
                      files.columns().get(ordinals.get(i)).name()));
        }
      }
    }

    private SluiceException unknown(String key, ObjectReader input) {
      SluiceException failure =
          new SluiceException(
                  SqlState.BAD_COPY_FILE_FORMAT, "there is no column for the key \"" + key + "\"")
              .context(Lines.place(requireNonNull(file), input.offset()));
      return guessed.isEmpty()
          ? failure.hint("To load only some keys, use INSERT with a SELECT from the file.")
          : failure
              .misfit(misfit(input))
              .hint("Set the option sample_size => -1 to find the keys of all rows.");
    }

    private Misfit misfit(ObjectReader input) {
      return new Misfit(requireNonNull(file).path(), input.offset());
    }

    private boolean isGuessed(int ordinal) {
      return guessed.startsWith("y", ordinal);
    }

    private void closeFile() {
      try (TextFile _ = file;
          ObjectReader _ = objects) {
        file = null;
        objects = null;
      }
    }
  }
}
