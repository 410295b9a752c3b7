package io.sluice.files.parquet;

import io.sluice.data.memory.MemoryAccount;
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

/// Scans Parquet files. A morsel is a row group that the hints do not rule out.
final class ParquetSource implements FileScan {

  private final FileSet files;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final List<ColumnFilter> hints;
  private final MemoryAccount memory;
  private List<RowGroupReader.Morsel> morsels = List.of();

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
    RowGroupReader.Morsel[][] byFile = new RowGroupReader.Morsel[sources.size()][];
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
    return morsels.get(morsel).source();
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new RowGroupReader(morsels, files.columns(), ordinals, hints, memory, task);
  }

  private RowGroupReader.Morsel[] morselsOf(Footer footer) {
    List<String> names = files.columns().stream().map(ColumnDefinition::name).toList();
    Map<String, FileColumn> byName = Union.match(names, footer.columns());
    Map<Integer, FileColumn> used = new HashMap<>();
    ordinals.forEach(ordinal -> used.computeIfAbsent(ordinal, _ -> byName.get(names.get(ordinal))));
    List<RowGroupReader.Morsel> kept = new ArrayList<>();
    for (int index = 0; index < footer.rowGroups().size(); index++) {
      RowGroup group = footer.rowGroups().get(index);
      boolean mayMatch = group.num_rows > 0;
      for (ColumnFilter hint : hints) {
        // Every node must find the same morsels, and may have other optional hints.
        if (!hint.isOptional()) {
          ColumnDefinition column = files.columns().get(hint.ordinal());
          mayMatch &= Pruning.mayMatch(byName.get(column.name()), column.type(), group, hint);
        }
      }
      if (mayMatch) {
        kept.add(
            new RowGroupReader.Morsel(
                footer.source(), index, Footer.keepOnly(group, used.values()), used));
      }
    }
    return kept.toArray(RowGroupReader.Morsel[]::new);
  }
}
