package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A join's right rows with their indexes. Tasks share it, and change nothing but the flags of
/// matched rows.
final class BuildSide {
  /// The indexes on all keys but the last, for [ExistenceProbe.NullSearch].
  record NullIndexes(JoinIndex allRows, @Nullable JoinIndex nullRows) {}

  private final Plan.Join join;
  private final List<Column> columns;
  final Chunk rows;
  final JoinIndex index;
  final @Nullable NullIndexes nullIndexes;
  final boolean @Nullable [] matchedRows;

  BuildSide(Plan.Join join, List<Column> columns, Chunk rows, TaskContext task, Lease lease) {
    this.join = join;
    this.columns = columns;
    this.rows = rows;
    index = index(join.keys(), null, task, lease);
    boolean isNullAware =
        join.kind() == JoinKind.NULL_AWARE_MARK || join.kind() == JoinKind.NULL_AWARE_ANTI;
    nullIndexes = isNullAware && !join.keys().isEmpty() ? nullIndexes(task, lease) : null;
    matchedRows = join.kind().hasTrailingRows() ? Rows.newFlags(rows.rowCount(), lease) : null;
  }

  private NullIndexes nullIndexes(TaskContext task, Lease lease) {
    List<Plan.JoinKey> others = join.keys().subList(0, join.keys().size() - 1);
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
    int[] positions = Rows.positions(keys.stream().map(Plan.JoinKey::right).toList(), columns);
    boolean needsRows = join.kind().outputsRight() || !join.residual().equals(Expr.TRUE);
    return JoinIndex.build(keys, rows.select(positions), excluded, needsRows, task, lease);
  }
}
