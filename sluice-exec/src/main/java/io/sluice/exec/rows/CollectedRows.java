package io.sluice.exec.rows;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/// Rows that tasks copy page by page, to be laid end to end once all have come.
public final class CollectedRows {
  private static final int MAX_ROWS = 1 << 29;
  private static final int MIN_PARALLEL_ROWS = 1 << 16;

  private final List<SqlType> types;
  private final QueryContext query;
  private final List<Collector> collectors = new CopyOnWriteArrayList<>();
  private final List<Lease> columnLeases = new CopyOnWriteArrayList<>();

  public CollectedRows(List<SqlType> types, QueryContext query) {
    this.types = types;
    this.query = query;
  }

  /// One task's way in. It takes chunks of any length.
  public Stage newStage() {
    Collector collector = new Collector(query.newLease(), new ArrayList<>());
    collectors.add(collector);
    return collector;
  }

  /// Takes over pages that lie in a lease, and empties both when it has laid them end to end.
  public void adopt(List<Chunk> pages, Lease lease) {
    collectors.add(new Collector(lease, pages));
  }

  /// What the vectors of [#concatenate] take.
  public long heldBytes() {
    return columnLeases.stream().mapToLong(Lease::heldBytes).sum();
  }

  /// Turns the pages into one vector for each column, good until [#close]. Without rows, each
  /// vector holds one NULL, so that row zero can always be gathered.
  public Chunk concatenate(TaskContext task) {
    List<Chunk> pages = collectors.stream().flatMap(each -> each.pages().stream()).toList();
    long rowCount = pages.stream().mapToLong(Chunk::rowCount).sum();
    if (rowCount > MAX_ROWS) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a sort or a join would hold more than " + MAX_ROWS + " rows on one node");
    }
    Vector[] columns = new Vector[types.size()];
    Jobs.run(
        task,
        columns.length,
        rowCount >= MIN_PARALLEL_ROWS,
        (column, _) -> columns[column] = concatenate(pages, column, (int) rowCount));
    for (Collector collector : collectors) {
      collector.pages().clear();
      collector.lease().close();
    }
    collectors.clear();
    return new Chunk(columns, (int) rowCount);
  }

  public void close() {
    columnLeases.forEach(Lease::close);
  }

  private Vector concatenate(List<Chunk> pages, int column, int rowCount) {
    SqlType type = types.get(column);
    if (rowCount == 0) {
      return Values.repeat(type, null, 1);
    }
    Lease lease = query.newLease();
    columnLeases.add(lease);
    if (type.lanes() == 0) {
      Vector coded = DictionaryMerger.merge(pages, column, rowCount, lease);
      if (coded != null) {
        return coded;
      }
      lease.close();
    }
    VectorBuilder builder = VectorBuilder.of(type, lease, rowCount);
    if (builder instanceof TextVectorBuilder text) {
      text.bytes()
          .reserve(
              pages.stream()
                  .mapToLong(
                      page -> ((TextVector) page.column(column)).byteCount(0, page.rowCount()))
                  .sum());
    }
    pages.forEach(page -> builder.append(page.column(column), 0, page.rowCount()));
    return builder.build();
  }

  private record Collector(Lease lease, List<Chunk> pages) implements Stage {
    @Override
    public void push(Chunk chunk) {
      pages.add(chunk.copy(0, chunk.rowCount(), lease));
    }
  }
}
