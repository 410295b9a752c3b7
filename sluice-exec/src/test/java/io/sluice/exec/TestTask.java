package io.sluice.exec;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SessionClock;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.pipeline.MemoryFiles;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// A query and its only task, for testing operators, sources and sinks without a pipeline.
public final class TestTask implements QueryContext, TaskContext, AutoCloseable {
  private final MemoryAccount memory = MemoryAccount.root(Long.MAX_VALUE);
  private final Scratch scratch = new Scratch(memory);
  private final List<Lease> leases = new CopyOnWriteArrayList<>();

  private final MemoryFiles files = new MemoryFiles();

  public WorkArea newWorkArea(long maxBytes) {
    return new WorkArea(memory, maxBytes, files);
  }

  public int openFileCount() {
    return files.openCount();
  }

  @Override
  public int threads() {
    return 4;
  }

  @Override
  public MemoryAccount memory() {
    return memory;
  }

  @Override
  public Lease newLease() {
    Lease lease = memory.newLease();
    leases.add(lease);
    return lease;
  }

  @Override
  public SessionClock clock() {
    return new SessionClock(
        1_700_000_000_000_000L, 1_700_000_000_000_000L, java.time.ZoneOffset.UTC);
  }

  @Override
  public QueryContext query() {
    return this;
  }

  @Override
  public Scratch scratch() {
    return scratch;
  }

  @Override
  public void checkpoint() {}

  @Override
  public void parallel(int jobCount, Job job) {
    for (int index = 0; index < jobCount; index++) {
      int mark = scratch.mark();
      job.run(index, this);
      scratch.release(mark);
    }
  }

  /// Every row of a source, boxed, in order.
  public List<List<Object>> rows(MorselSource source, List<SqlType> types) {
    List<List<Object>> rows = new ArrayList<>();
    int morsels = source.open(this);
    MorselSource.Reader reader = source.newReader(this);
    int mark = scratch.mark();
    for (int morsel = 0; morsel < morsels; morsel++) {
      reader.start(morsel);
      for (Chunk chunk = reader.next(); chunk != null; chunk = reader.next()) {
        rows.addAll(rows(chunk, types));
        scratch.release(mark);
      }
    }
    reader.close();
    source.close();
    return rows;
  }

  public static List<List<Object>> rows(Chunk chunk, List<SqlType> types) {
    Vector[] readable =
        Arrays.stream(chunk.columns())
            .map(column -> column.decompress(chunk.rowCount(), Allocator.HEAP))
            .toArray(Vector[]::new);
    List<List<Object>> rows = new ArrayList<>();
    for (int row = 0; row < chunk.rowCount(); row++) {
      List<Object> values = new ArrayList<>();
      for (int column = 0; column < types.size(); column++) {
        values.add(Values.get(types.get(column), readable[column], row));
      }
      rows.add(values);
    }
    return rows;
  }

  /// Boxed rows as chunks on the heap.
  public static List<Chunk> chunks(List<SqlType> types, List<? extends List<?>> rows) {
    List<Chunk> chunks = new ArrayList<>();
    for (int from = 0; from < rows.size(); from += Chunk.MAX_ROWS) {
      var part = rows.subList(from, Math.min(rows.size(), from + Chunk.MAX_ROWS));
      Vector[] columns = new Vector[types.size()];
      for (int column = 0; column < columns.length; column++) {
        VectorBuilder builder = VectorBuilder.of(types.get(column), Allocator.HEAP, part.size());
        for (List<?> row : part) {
          builder.appendValue(row.get(column));
        }
        columns[column] = builder.build();
      }
      chunks.add(new Chunk(columns, part.size()));
    }
    return chunks;
  }

  @Override
  public void close() {
    leases.forEach(Lease::close);
    scratch.close();
  }
}
