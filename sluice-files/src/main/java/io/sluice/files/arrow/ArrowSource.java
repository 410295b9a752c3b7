package io.sluice.files.arrow;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.files.format.FileScan;
import io.sluice.files.format.InputFile;
import io.sluice.files.format.SourceFile;
import io.sluice.plan.catalog.FileSet;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Scans Arrow streams and files. A morsel is a record batch.
final class ArrowSource implements FileScan {
  private record Morsel(Contents contents, Contents.Batch batch) {}

  private final FileSet files;
  private final List<SourceFile> sources;
  private final List<Integer> ordinals;
  private final MemoryAccount memory;
  private final List<Morsel> morsels = new ArrayList<>();

  ArrowSource(
      FileSet files, List<SourceFile> sources, List<Integer> ordinals, MemoryAccount memory) {
    this.files = files;
    this.sources = sources;
    this.ordinals = ordinals;
    this.memory = memory;
  }

  @Override
  public int open(TaskContext task) {
    for (SourceFile source : sources) {
      task.checkpoint();
      Contents contents = Contents.read(source);
      if (!contents.definitions().equals(files.columns())) {
        throw SluiceException.unsupported("reading Arrow files whose columns differ")
            .context("file \"" + source.path() + "\"");
      }
      contents.batches().forEach(batch -> morsels.add(new Morsel(contents, batch)));
    }
    return morsels.size();
  }

  @Override
  public SourceFile fileOf(int morsel) {
    return morsels.get(morsel).contents.source();
  }

  @Override
  public Reader newReader(TaskContext task) {
    return new Reader() {
      private final Lease lease = memory.newLease();
      private List<ArrayReader.Values> columns = List.of();
      private int current;
      private int nextRow;

      @Override
      public void start(int morsel) {
        lease.close();
        current = morsel;
        nextRow = 0;
        columns = Contents.guarded(fileOf(morsel), () -> load(morsels.get(morsel), lease));
      }

      @Override
      public @Nullable Chunk next() {
        int count =
            (int) Math.min(morsels.get(current).batch.header().length() - nextRow, Chunk.MAX_ROWS);
        nextRow += count;
        return count == 0
            ? null
            : Contents.guarded(
                fileOf(current), () -> rows(columns, nextRow - count, count, task.scratch()));
      }

      @Override
      public void close() {
        lease.close();
      }
    };
  }

  private List<ArrayReader.Values> load(Morsel morsel, Lease lease) {
    ArrayReader.Values[] columns = new ArrayReader.Values[ordinals.size()];
    try (InputFile file = morsel.contents.source().open()) {
      ArrayReader arrays = new ArrayReader(file, morsel.batch, lease);
      for (int ordinal = 0; ordinal < files.columns().size(); ordinal++) {
        if (ordinals.contains(ordinal)) {
          columns[ordinals.indexOf(ordinal)] = arrays.read(morsel.contents.fields().get(ordinal));
        } else {
          arrays.skip(morsel.contents.fields().get(ordinal));
        }
      }
    }
    return List.of(columns);
  }

  private Chunk rows(List<ArrayReader.Values> columns, int from, int count, Allocator allocator) {
    Vector[] vectors = new Vector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      VectorBuilder out =
          VectorBuilder.of(files.columns().get(ordinals.get(i)).type(), allocator, count);
      for (int row = from; row < from + count; row++) {
        columns.get(i).append(row, out);
      }
      vectors[i] = out.build();
    }
    return new Chunk(vectors, count);
  }
}
