package io.sluice.files;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.Format;
import io.sluice.files.format.SourceFile;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Adds the [FolderColumns] to a scan, and leaves unopened the files that they rule out.
final class FolderScan implements MorselSource {
  private final FolderColumns folders;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final List<ColumnFilter> hints;
  private final Format format;
  private @Nullable FileScan stored;

  FolderScan(
      FolderColumns folders,
      Format format,
      List<SourceFile> sources,
      List<Integer> ordinals,
      List<ColumnFilter> hints) {
    this.folders = folders;
    this.format = format;
    this.sources = sources;
    this.ordinals = ordinals;
    this.hints = hints;
  }

  @Override
  public int open(TaskContext task) {
    List<SourceFile> kept = new ArrayList<>(sources);
    for (ColumnFilter hint : hints) {
      if (folders.has(hint.ordinal()) && !hint.isOptional()) {
        RowTest test = hint.testFor(task);
        kept.removeIf(
            file -> rulesOut(test, folders.repeat(hint.ordinal(), file, 1), task.scratch()));
      }
    }
    stored =
        format.scan(
            folders.stored(),
            kept,
            ordinals.stream().filter(ordinal -> !folders.has(ordinal)).toList(),
            hints.stream().filter(hint -> !folders.has(hint.ordinal())).toList());
    return stored.open(task);
  }

  @Override
  public Reader newReader(TaskContext task) {
    FileScan scan = requireNonNull(stored);
    Reader rows = scan.newReader(task);
    return new Reader() {
      private final Vector[] vectors = new Vector[ordinals.size()];

      @Override
      public void start(int morsel) {
        rows.start(morsel);
        for (int i = 0; i < vectors.length; i++) {
          if (folders.has(ordinals.get(i))) {
            vectors[i] = folders.repeat(ordinals.get(i), scan.fileOf(morsel), Chunk.MAX_ROWS);
          }
        }
      }

      @Override
      public @Nullable Chunk next() {
        Chunk chunk = rows.next();
        if (chunk == null) {
          return null;
        }
        for (int i = 0, next = 0; i < vectors.length; i++) {
          if (!folders.has(ordinals.get(i))) {
            vectors[i] = chunk.column(next++);
          }
        }
        return new Chunk(vectors.clone(), chunk.rowCount());
      }

      @Override
      public void close() {
        rows.close();
      }
    };
  }

  @Override
  public void close() {
    if (stored != null) {
      stored.close();
    }
  }

  /// An error is left to the filter, which only raises it if a row gets that far.
  private static boolean rulesOut(RowTest test, Vector value, Scratch scratch) {
    int mark = scratch.mark();
    try {
      return test.select(value, 1, new int[Chunk.MAX_ROWS]) == 0;
    } catch (SluiceException _) {
      return false;
    } finally {
      scratch.release(mark);
    }
  }
}
