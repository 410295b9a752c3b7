package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// Scans Parquet files. A morsel is a row group that the hints do not rule out.
final class ParquetSource implements FileScan {
  /// @param columns those in use that the file has, by their ordinals in the table
  private record Morsel(
      SourceFile source, int number, RowGroup group, Map<Integer, FileColumn> columns) {}

  private final FileSet files;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final List<ColumnFilter> hints;
  private final MemoryAccount memory;
  private List<Morsel> morsels = List.of();

  ParquetSource(
      FileSet files,
      List<SourceFile> sources,
      List<Integer> ordinals,
      List<ColumnFilter> hints,
      MemoryAccount memory) {
    this.files = files;
    this.sources = sources;
    this.ordinals = ordinals;
    this.hints = hints;
    this.memory = memory;
  }

  @Override
  public int open(TaskContext task) {
    Morsel[][] byFile = new Morsel[sources.size()][];
    task.parallel(
        byFile.length,
        (file, worker) -> {
          worker.checkpoint();
          byFile[file] = morselsOf(Footer.read(sources.get(file), memory));
        });
    morsels = Arrays.stream(byFile).flatMap(Arrays::stream).toList();
    return morsels.size();
  }

  @Override
  public SourceFile fileOf(int morsel) {
    return morsels.get(morsel).source;
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new RowGroupReader(task.scratch());
  }

  private Morsel[] morselsOf(Footer footer) {
    List<String> names = files.columns().stream().map(ColumnDefinition::name).toList();
    Map<String, FileColumn> byName = Union.match(names, footer.columns());
    Map<Integer, FileColumn> used = new HashMap<>();
    ordinals.forEach(ordinal -> used.computeIfAbsent(ordinal, _ -> byName.get(names.get(ordinal))));
    List<Morsel> kept = new ArrayList<>();
    for (int index = 0; index < footer.rowGroups().size(); index++) {
      RowGroup group = footer.rowGroups().get(index);
      boolean mayMatch = group.num_rows > 0;
      for (ColumnFilter hint : hints) {
        if (hint instanceof ColumnFilter.Range range) {
          ColumnDefinition column = files.columns().get(range.ordinal());
          mayMatch &= Pruning.mayMatch(byName.get(column.name()), column.type(), group, range);
        }
      }
      if (mayMatch) {
        kept.add(new Morsel(footer.source(), index, Footer.keepOnly(group, used.values()), used));
      }
    }
    return kept.toArray(Morsel[]::new);
  }

  private final class RowGroupReader implements Reader {
    private final Scratch scratch;
    private final List<VectorReader> readers = new ArrayList<>();
    private @Nullable RowGroupColumns columns;
    private int current;
    private long rowsLeft;

    RowGroupReader(Scratch scratch) {
      this.scratch = scratch;
    }

    @Override
    public void start(int morsel) {
      close();
      current = morsel;
      rowsLeft = morsels.get(morsel).group.num_rows;
    }

    @Override
    public @Nullable Chunk next() {
      if (rowsLeft == 0) {
        return null;
      }
      Morsel morsel = morsels.get(current);
      int rowCount = (int) Math.min(rowsLeft, Chunk.MAX_ROWS);
      Vector[] vectors = new Vector[ordinals.size()];
      for (int i = 0; i < vectors.length; i++) {
        try {
          vectors[i] = reader(morsel, i).read(rowCount);
        } catch (SluiceException failure) {
          throw failure.context(
              Footer.place(
                  morsel.source.path(),
                  morsel.number,
                  files.columns().get(ordinals.get(i)).name()));
        }
      }
      rowsLeft -= rowCount;
      return new Chunk(vectors, rowCount);
    }

    @Override
    public void close() {
      readers.clear();
      try (RowGroupColumns _ = columns) {
        columns = null;
      }
    }

    private VectorReader reader(Morsel morsel, int index) {
      if (columns == null) {
        columns =
            new RowGroupColumns(
                morsel.source, morsel.group, morsel.columns.values(), memory, scratch);
      }
      if (index == readers.size()) {
        int ordinal = ordinals.get(index);
        readers.add(
            columns.reader(morsel.columns.get(ordinal), files.columns().get(ordinal).type()));
      }
      return readers.get(index);
    }
  }
}
