package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spi.TestRecord;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.ColumnDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// One task of a scan. It reads the columns that have conditions first, and of the others only what
/// the rows that are left need.
///
/// The conditions are hints, so any may rest while it drops little.
final class RowGroupReader implements MorselSource.Reader {
  /// @param columns those in use that the file has, by their ordinals in the table
  record Morsel(SourceFile source, int number, RowGroup group, Map<Integer, FileColumn> columns) {}

  /// @param index that of its column among those in use
  private record Test(int index, RowTest test, TestRecord record) {}

  private final List<Morsel> morsels;
  private final List<ColumnDefinition> table;
  private final List<Integer> ordinals;
  private final List<ColumnFilter> hints;
  private final List<Test> tests = new ArrayList<>();
  private final MemoryAccount memory;
  private final TaskContext task;
  private final Scratch scratch;
  private final @Nullable VectorReader[] readers;

  /// For each column, the rows of the row group that its reader has passed.
  private final long[] positions;

  private @Nullable RowGroupColumns columns;
  private int current;
  private long nextRow;

  RowGroupReader(
      List<Morsel> morsels,
      List<ColumnDefinition> table,
      List<Integer> ordinals,
      List<ColumnFilter> hints,
      MemoryAccount memory,
      TaskContext task) {
    this.morsels = morsels;
    this.table = table;
    this.ordinals = ordinals;
    this.memory = memory;
    this.task = task;
    this.hints = hints.stream().filter(hint -> ordinals.contains(hint.ordinal())).toList();
    scratch = task.scratch();
    readers = new VectorReader[ordinals.size()];
    positions = new long[ordinals.size()];
    this.hints.forEach(
        hint ->
            tests.add(
                new Test(
                    ordinals.indexOf(hint.ordinal()), hint.testFor(task), new TestRecord(true))));
  }

  @Override
  public void start(int morsel) {
    close();
    current = morsel;
    Morsel next = morsels.get(morsel);
    nextRow =
        hints.stream()
                .allMatch(
                    hint ->
                        Pruning.mayMatch(
                            next.columns.get(hint.ordinal()),
                            table.get(hint.ordinal()).type(),
                            next.group,
                            hint))
            ? 0
            : next.group.num_rows;
    tests.sort(Comparator.comparingDouble(test -> test.record.passRate()));
  }

  @Override
  public @Nullable Chunk next() {
    int mark = scratch.mark();
    for (long end = morsels.get(current).group.num_rows; nextRow < end; scratch.release(mark)) {
      int rowCount = (int) Math.min(end - nextRow, Chunk.MAX_ROWS);
      Chunk chunk = readChunk(rowCount);
      nextRow += rowCount;
      if (chunk != null) {
        return chunk;
      }
      task.checkpoint();
    }
    return null;
  }

  @Override
  public void close() {
    Arrays.fill(readers, null);
    Arrays.fill(positions, 0);
    try (RowGroupColumns _ = columns) {
      columns = null;
    }
  }

  /// Null if no row is left.
  private @Nullable Chunk readChunk(int rowCount) {
    Vector[] vectors = new Vector[readers.length];
    int[] selected = Rows.all();
    int count = rowCount;
    for (Test each : tests) {
      if (each.record.rests()) {
        continue;
      }
      if (vectors[each.index] == null) {
        vectors[each.index] = read(each.index, rowCount, selected, count);
      }
      int[] passed = scratch.ints(Chunk.MAX_ROWS);
      int left = select(each, vectors[each.index], count, passed);
      if (left == 0) {
        return null;
      }
      if (left < count) {
        for (int i = 0; i < vectors.length; i++) {
          if (vectors[i] != null) {
            vectors[i] = vectors[i].gather(passed, left, scratch);
          }
        }
        int[] earlier = selected;
        selected = scratch.ints(left);
        for (int i = 0; i < left; i++) {
          selected[i] = earlier[passed[i]];
        }
        count = left;
      }
    }
    for (int i = 0; i < vectors.length; i++) {
      vectors[i] = vectors[i] == null ? read(i, rowCount, selected, count) : vectors[i];
    }
    return new Chunk(vectors, count);
  }

  /// An error is left to the filter, where the conditions that guard this one have run.
  private static int select(Test each, Vector values, int count, int[] passed) {
    int left;
    try {
      left = each.test.select(values, count, passed);
    } catch (SluiceException _) {
      left = count;
    }
    each.record.add(count, left);
    return left;
  }

  private Vector read(int index, int rowCount, int[] selected, int count) {
    Morsel morsel = morsels.get(current);
    ColumnDefinition column = table.get(ordinals.get(index));
    try {
      if (columns == null) {
        columns =
            new RowGroupColumns(
                morsel.source, morsel.group, morsel.columns.values(), memory, scratch);
      }
      VectorReader reader = readers[index];
      if (reader == null) {
        reader = columns.reader(morsel.columns.get(ordinals.get(index)), column.type());
        readers[index] = reader;
      }
      for (int mark = scratch.mark(); positions[index] < nextRow; scratch.release(mark)) {
        positions[index] += reader.skipSome(nextRow - positions[index]);
      }
      positions[index] += rowCount;
      return count == rowCount
          ? reader.read(rowCount)
          : reader.read(rowCount, selected, count, scratch);
    } catch (SluiceException failure) {
      throw failure.context(Footer.place(morsel.source.path(), morsel.number, column.name()));
    }
  }
}
