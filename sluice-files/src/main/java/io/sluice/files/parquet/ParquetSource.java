package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.FileSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// Scans Parquet files. A morsel is a row group that the hints do not rule out.
final class ParquetSource implements MorselSource {
  private record Morsel(
      SourceFile source,
      int rowGroup,
      long rowCount,
      List<FileColumn> columns,
      List<ColumnMetaData> chunks) {}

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
  public Reader newReader(TaskContext task) {
    return new RowGroupReader(task.scratch());
  }

  private Morsel[] morselsOf(Footer footer) {
    List<FileColumn> columns = matchColumns(footer);
    List<FileColumn> selected = ordinals.stream().map(columns::get).toList();
    try {
      selected.forEach(FileColumn::requireConversion);
    } catch (SluiceException failure) {
      throw failure.context("file \"" + footer.path() + "\"");
    }
    List<Morsel> kept = new ArrayList<>();
    for (int index = 0; index < footer.rowGroups().size(); index++) {
      RowGroup group = footer.rowGroups().get(index);
      boolean mayMatch = group.num_rows > 0;
      for (ColumnFilter hint : hints) {
        if (hint instanceof ColumnFilter.Range range) {
          FileColumn column = columns.get(range.ordinal());
          mayMatch &= Pruning.mayMatch(column, chunk(group, column), range);
        }
      }
      if (mayMatch) {
        List<ColumnMetaData> chunks = selected.stream().map(each -> chunk(group, each)).toList();
        kept.add(new Morsel(footer.source(), index, group.num_rows, selected, chunks));
      }
    }
    return kept.toArray(Morsel[]::new);
  }

  private static ColumnMetaData chunk(RowGroup group, FileColumn column) {
    return Damage.present(Damage.present(group.columns).get(column.leaf()).meta_data);
  }

  /// The file's columns, in the order of the table's.
  private List<FileColumn> matchColumns(Footer footer) {
    Map<String, FileColumn> unmatched = new LinkedHashMap<>();
    footer.columns().forEach(column -> unmatched.put(column.name(), column));
    List<FileColumn> matched = new ArrayList<>();
    for (ColumnDefinition wanted : files.columns()) {
      FileColumn column = unmatched.remove(wanted.name());
      if (column == null) {
        throw differs(footer, wanted.name(), "is missing");
      }
      if (!column.type().equals(wanted.type())) {
        throw differs(footer, wanted.name(), "is " + column.type() + ", not " + wanted.type());
      }
      matched.add(column);
    }
    if (!unmatched.isEmpty()) {
      throw differs(footer, unmatched.keySet().iterator().next(), "is extra");
    }
    return matched;
  }

  private static SluiceException differs(Footer footer, String column, String problem) {
    return new SluiceException(
            SqlState.FEATURE_NOT_SUPPORTED,
            "reading files whose columns differ is not supported: column \"%s\" %s"
                .formatted(column, problem))
        .context("file \"" + footer.path() + "\"")
        .hint("Read the files separately and combine them with UNION ALL.");
  }

  private final class RowGroupReader implements Reader {
    private final Scratch scratch;
    private final List<VectorReader> readers = new ArrayList<>();
    private @Nullable InputFile file;
    private int current;
    private long rowsLeft;

    RowGroupReader(Scratch scratch) {
      this.scratch = scratch;
    }

    @Override
    public void start(int morsel) {
      close();
      current = morsel;
      rowsLeft = morsels.get(morsel).rowCount();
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
              Footer.place(morsel.source().path(), morsel.rowGroup(), morsel.columns().get(i)));
        }
      }
      rowsLeft -= rowCount;
      return new Chunk(vectors, rowCount);
    }

    @Override
    public void close() {
      readers.forEach(VectorReader::close);
      readers.clear();
      if (file != null) {
        file.close();
        file = null;
      }
    }

    private VectorReader reader(Morsel morsel, int index) {
      if (file == null) {
        file = morsel.source().open();
        for (ColumnMetaData chunk : morsel.chunks()) {
          long start = PageReader.startOf(chunk);
          file.willRead(start, start + chunk.total_compressed_size);
        }
      }
      if (index == readers.size()) {
        FileColumn column = morsel.columns().get(index);
        ColumnMetaData chunk = morsel.chunks().get(index);
        readers.add(
            column.isList()
                ? new ListReader(file, column, chunk, memory)
                : new ColumnReader(file, column, chunk, memory, scratch));
      }
      return readers.get(index);
    }
  }
}
