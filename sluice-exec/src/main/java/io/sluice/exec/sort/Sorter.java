package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.LaterSource;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.spi.Cutoff;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Sorts its input, and puts out the first `limit` rows as morsels in order. What does not fit its
/// grant goes to disk. Equal rows that came through one stage keep their order.
public final class Sorter {
  /// With a larger limit, dropping rows early is not worth sorting them more than once.
  public static final int MAX_TOP_ROWS = 1 << 20;

  private final SortInput input;
  private final SortSpace space;
  private final Lease lease;
  private volatile @Nullable MorselSource sorted;

  public Sorter(
      List<SortKey> keys, long limit, List<Column> columns, WorkArea area, QueryContext query) {
    input = new SortInput(keys, limit, columns, area, query);
    space = input.space();
    lease = query.newLease();
  }

  /// @param cutoff hears of the first key's values that are enough for the limit
  public Sink sink(@Nullable Cutoff cutoff) {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        if (space.limit() == 0) {
          return _ -> {};
        }
        Stage collector = input.newStage(task);
        return space.limit() > MAX_TOP_ROWS
            ? collector
            : new TopRows(space, cutoff, task, collector);
      }

      @Override
      public void finish(TaskContext task) {
        Chunk table = input.inMemory(0, task);
        sorted = table == null ? input.onDisk(task).source() : sort(table, task);
      }
    };
  }

  public MorselSource results() {
    return new LaterSource(() -> sorted);
  }

  private MorselSource sort(Chunk table, TaskContext task) {
    SortedPiece rows = SortedPiece.of(space, table, space.limit(), task, lease);
    input.keepOnly(lease.heldBytes());
    return new RangeSource(
        rows::rowCount,
        reader -> (from, count) -> rows.slice(from, count, reader.scratch()),
        () -> {
          input.close();
          lease.close();
        });
  }
}
