package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// One task's share of an aggregate. It merges rows in a table while that fits the cache. A full
/// table moves to pages; and if it reduced little more than merging neighbours would have, rows
/// bypass it for a while.
final class GroupingStage implements Stage {
  private static final int GROUPS_TO_JUDGE_BY = 1 << 15;
  private static final long BYPASS_ROWS = 1 << 22;
  private static final long MIN_ROWS_TO_COMPACT = 1 << 22;

  private final StateLayout layout;
  private final TaskContext task;
  private final GroupTable table;
  private final Lease workLease;
  private final UnaryOperator<Chunk> encoder;
  private @Nullable RunCollapser collapser;
  private PageWriter pages;
  private long rowsInTable;
  private long rowsToBypass;
  private long rowsToCompactAt = MIN_ROWS_TO_COMPACT;

  GroupingStage(NumberedKeys keys, StateLayout layout, TaskContext task) {
    this.layout = layout;
    this.task = task;
    table = new GroupTable(layout, task.query());
    workLease = task.query().newLease();
    encoder = keys.newEncoder(workLease, task.scratch());
    pages = new PageWriter(layout, task.query());
  }

  GroupTable table() {
    return table;
  }

  PageWriter pages() {
    return pages;
  }

  @Override
  public void push(Chunk chunk) {
    Scratch scratch = task.scratch();
    Chunk states = layout.statesOf(encoder.apply(chunk), scratch);
    if (rowsToBypass > 0) {
      rowsToBypass -= states.rowCount();
      pages.add(collapser().collapse(states, scratch));
    } else {
      boolean wasSmall = table.groupCount() < GROUPS_TO_JUDGE_BY;
      table.add(states, scratch);
      rowsInTable += states.rowCount();
      if (table.isFull() || wasSmall && table.groupCount() >= GROUPS_TO_JUDGE_BY) {
        review(states);
      }
    }
    if (table.groupCount() == 0 && pages.rowCount() >= rowsToCompactAt) {
      compact();
    }
  }

  @Override
  public void finish() {
    workLease.close();
  }

  /// Gives up a full table, or one whose rows prove to be clustered by their key.
  private void review(Chunk lastStates) {
    double rowsPerGroup = (double) rowsInTable / table.groupCount();
    double rowsPerRun =
        (double) lastStates.rowCount() / collapser().countRuns(lastStates, task.scratch());
    boolean runsSuffice = rowsPerGroup < 2 * rowsPerRun;
    if (table.isFull() || runsSuffice && rowsPerRun >= 2) {
      rowsToBypass = runsSuffice ? BYPASS_ROWS : 0;
      rowsInTable = 0;
      table.drain(task, pages::add);
    }
  }

  private RunCollapser collapser() {
    if (collapser == null) {
      collapser = new RunCollapser(layout, workLease);
    }
    return collapser;
  }

  /// Keeps memory in proportion to the groups rather than the rows.
  private void compact() {
    Partitions partitions = new Partitions(layout, pages.pages());
    if (partitions.isWorthMerging(table, task)) {
      PageWriter merged = new PageWriter(layout, task.query());
      for (int slice = 0; slice < partitions.sliceCount(); slice++) {
        partitions.merge(slice, table, task);
        table.drain(task, merged::add);
      }
      pages.close();
      pages = merged;
    }
    rowsToCompactAt = Math.max(MIN_ROWS_TO_COMPACT, 3 * pages.rowCount());
  }
}
