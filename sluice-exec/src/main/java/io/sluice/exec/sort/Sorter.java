package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;

/// Sorts its input, and puts out the first `limit` rows as morsels in order.
public final class Sorter {
  /// With a larger limit, dropping rows early is not worth sorting them more than once.
  private static final int MAX_TOP_ROWS = 1 << 20;

  private final List<SortKey> keys;
  private final List<Column> input;
  private final long limit;
  private final List<SqlType> types;
  private final CollectedRows collected;
  private final Lease lease;
  private Chunk table = new Chunk(new Vector[0], 0);
  private int[] sortedRows = {};
  private volatile boolean isSorted;

  public Sorter(List<SortKey> keys, long limit, List<Column> input, QueryContext query) {
    this.keys = keys;
    this.input = input;
    this.limit = limit;
    types = Column.types(input);
    collected = new CollectedRows(types, query);
    lease = query.newLease();
  }

  public Sink sink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        if (limit == 0) {
          return _ -> {};
        }
        Stage collector = collected.newStage();
        return limit > MAX_TOP_ROWS
            ? collector
            : new TopRows(RowOrder.of(keys, input), (int) limit, types, task, collector);
      }

      @Override
      public void finish(TaskContext task) {
        table = collected.concatenate(task);
        try (SortedRows sorted = new SortedRows(keys, input, table, task, lease)) {
          sortedRows = sorted.rows();
        }
        isSorted = true;
      }
    };
  }

  public MorselSource results() {
    return new RangeSource(
        () -> (int) Math.min(limit, table.rowCount()),
        task ->
            (from, count) -> {
              int[] rows = task.scratch().ints(count);
              System.arraycopy(sortedRows, from, rows, 0, count);
              return table.gather(rows, count, task.scratch());
            },
        () -> {
          // Until the sink has finished, its tasks may still be using their memory.
          if (isSorted) {
            collected.close();
            lease.close();
          }
        });
  }
}
