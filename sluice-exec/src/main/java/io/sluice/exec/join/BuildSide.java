package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A join's right rows with their indexes. Tasks share it, and change nothing but the flags of
/// matched rows.
final class BuildSide {
  /// The indexes on all keys but the last, for [ExistenceProbe.NullSearch].
  record NullIndexes(JoinIndex allRows, @Nullable JoinIndex nullRows) {}

  private final JoinShape shape;
  private final long spareBytes;
  final Chunk rows;
  final JoinIndex index;
  final @Nullable NullIndexes nullIndexes;
  final boolean @Nullable [] matchedRows;

  BuildSide(JoinShape shape, Chunk rows, long spareBytes, TaskContext task, Lease lease) {
    this.shape = shape;
    this.spareBytes = spareBytes;
    this.rows = rows;
    index = index(shape.join.keys(), null, task, lease);

    nullIndexes = shape.isNullAware() ? nullIndexes(task, lease) : null;
    matchedRows = shape.kind().hasTrailingRows() ? Rows.newFlags(rows.rowCount(), lease) : null;
  }

  private NullIndexes nullIndexes(TaskContext task, Lease lease) {
    List<Plan.JoinKey> others = shape.join.keys().subList(0, shape.join.keys().size() - 1);
    JoinIndex allRows = index(others, null, task, lease);
    boolean[] nulls = index.buildKeys().column(others.size()).nulls();
    if (nulls == null) {
      return new NullIndexes(allRows, null);
    }
    boolean[] hasValue = lease.booleans(rows.rowCount());
    for (int row = 0; row < rows.rowCount(); row++) {
      hasValue[row] = !nulls[row];
    }
    return new NullIndexes(allRows, index(others, hasValue, task, lease));
  }

  private JoinIndex index(
      List<Plan.JoinKey> keys, boolean @Nullable [] excluded, TaskContext task, Lease lease) {
    int[] positions = Rows.positions(keys.stream().map(Plan.JoinKey::right).toList(), shape.build);

    return JoinIndex.build(
        keys, rows.select(positions), excluded, shape.needsRows(), spareBytes, task, lease);
  }
}
