package io.sluice.exec.join;

import io.sluice.data.type.SqlType;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The columns of a join: those that come in on the left, are kept of the right, and go out.
/// Thread-safe.
final class JoinShape {
  /// An identity that no column of a plan has.
  private static final Column ROW_TAG = new Column(Integer.MIN_VALUE, "tag", SqlType.BIGINT);

  final Plan.Join join;
  final List<Column> left;
  final List<Column> build;
  final List<Column> output;
  final List<Column> residualColumns;
  private final QueryContext query;
  private Residual.@Nullable Compiled residual;

  JoinShape(
      Plan.Join join,
      List<Column> left,
      List<Column> right,
      List<Column> output,
      QueryContext query) {
    this.join = join;
    this.left = left;
    this.output = output;
    this.query = query;
    residualColumns = List.copyOf(Exprs.columns(join.residual()));
    Set<Column> needed = new HashSet<>(output);
    needed.addAll(residualColumns);
    join.keys().forEach(key -> needed.add(key.right()));
    build = right.stream().filter(needed::contains).toList();
  }

  /// The same join, which passes a `bigint` on from the end of each left row.
  JoinShape tagged() {
    return new JoinShape(join, withTag(left), build, withTag(output), query);
  }

  JoinKind kind() {
    return join.kind();
  }

  boolean hasResidual() {
    return !join.residual().equals(Expr.TRUE);
  }

  boolean isNullAware() {
    return (kind() == JoinKind.NULL_AWARE_MARK || kind() == JoinKind.NULL_AWARE_ANTI)
        && !join.keys().isEmpty();
  }

  /// False if it only matters whether a key is present.
  boolean needsRows() {
    return kind().outputsRight() || hasResidual();
  }

  int[] leftKeys() {
    return Rows.positions(join.keys().stream().map(Plan.JoinKey::left).toList(), left);
  }

  int[] buildKeys() {
    return Rows.positions(join.keys().stream().map(Plan.JoinKey::right).toList(), build);
  }

  /// A stage makes one for all the tables that it probes, since its caches last to the query's end.
  synchronized @Nullable Residual newResidual(TaskContext task) {
    if (residual == null && hasResidual()) {
      residual = Residual.Compiled.of(join.residual(), residualColumns, build, query);
    }
    return residual == null ? null : new Residual(residual, task);
  }

  private static List<Column> withTag(List<Column> columns) {
    return Stream.concat(columns.stream(), Stream.of(ROW_TAG)).toList();
  }
}
