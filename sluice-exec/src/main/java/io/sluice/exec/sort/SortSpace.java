package io.sluice.exec.sort;

import io.sluice.data.type.SqlType;
import io.sluice.exec.spill.WorkArea;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.List;

/// What all steps of one sort share: the rows' shape and order, and the room for them.
///
/// @param limit rows after so many may be dropped
record SortSpace(
    List<SortKey> keys,
    long limit,
    List<Column> columns,
    Footprint footprint,
    WorkArea area,
    int threads) {
  /// A task works with this much however little is granted, since less would only make more passes.
  static final long MIN_TASK_BYTES = 128 << 10;

  /// Larger runs and morsels are no faster.
  private static final long MAX_TASK_BYTES = 1 << 30;

  private static final int BLOCKS_PER_TASK = 512;
  private static final long MIN_BLOCK_BYTES = 4 << 10;
  private static final long MAX_BLOCK_BYTES = 512 << 10;
  private static final int WRITES_PER_TASK = 8;
  private static final long MAX_WRITE_BYTES = 1 << 20;

  List<SqlType> types() {
    return Column.types(columns);
  }

  /// The memory for each of so many tasks, at this moment.
  long taskBytes(int taskCount) {
    return Math.clamp(area.grant().allowedBytes() / taskCount, MIN_TASK_BYTES, MAX_TASK_BYTES);
  }

  /// The share of a task's memory for one block of a run. A merge holds one of each run, and more.
  long blockBytes() {
    return Math.clamp(taskBytes(threads) / BLOCKS_PER_TASK, MIN_BLOCK_BYTES, MAX_BLOCK_BYTES);
  }

  /// The share for what is written at once. A byte of a large write costs a third of one in a
  /// block.
  long writeBytes() {
    return Math.min(taskBytes(threads) / WRITES_PER_TASK, MAX_WRITE_BYTES);
  }
}
