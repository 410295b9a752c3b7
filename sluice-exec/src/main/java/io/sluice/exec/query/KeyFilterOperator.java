package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spi.TestRecord;
import java.util.List;
import java.util.function.Supplier;

/// Applies a join's filters to rows that no table scan can test. Their ordinals are places in the
/// chunk.
///
/// @param filters asked for as each task starts
/// @param isOptional whether a filter that drops little may rest
record KeyFilterOperator(Supplier<List<ColumnFilter>> filters, boolean isOptional)
    implements Operator {
  @Override
  public Stage newStage(TaskContext task, Stage next) {
    Stage stage = next;
    for (ColumnFilter filter : filters.get().reversed()) {
      stage = newStage(filter, task, stage);
    }
    return stage;
  }

  private Stage newStage(ColumnFilter filter, TaskContext task, Stage following) {
    RowTest test = filter.testFor(task);
    TestRecord record = new TestRecord(isOptional);
    return new ForwardingStage(following) {
      @Override
      public void push(Chunk chunk) {
        if (record.rests()) {
          next.push(chunk);
          return;
        }
        int[] selected = task.scratch().ints(chunk.rowCount());
        int count = test.select(chunk.column(filter.ordinal()), chunk.rowCount(), selected);
        record.add(chunk.rowCount(), count);
        if (count == chunk.rowCount()) {
          next.push(chunk);
        } else if (count > 0) {
          next.push(chunk.gather(selected, count, task.scratch()));
        }
      }
    };
  }
}
