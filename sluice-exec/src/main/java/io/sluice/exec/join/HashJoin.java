package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.rows.CollectedRows;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Operator;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// One join on one node: a sink for its right input, an operator for its left, and for some kinds a
/// source of the right rows that come last. The probe keeps the order of the left rows.
public final class HashJoin {
  private record Built(BuildSide side, PairColumns output, @Nullable Residual residual) {}

  private final Plan.Join join;
  private final List<Column> left;
  private final List<Column> output;
  private final List<Column> residualColumns;

  /// The right columns that are worth keeping, and where they arrive.
  private final List<Column> buildColumns;

  private final int[] buildPositions;
  private final QueryContext query;
  private final CollectedRows collected;
  private final Lease lease;
  private @Nullable Built built;

  /// @param output any subset of the join's columns, in any order
  public HashJoin(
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
    buildColumns = right.stream().filter(needed::contains).toList();
    buildPositions = Rows.positions(buildColumns, right);
    collected = new CollectedRows(Column.types(buildColumns), query);
    lease = query.newLease();
  }

  public Sink buildSink() {
    return new Sink() {
      @Override
      public Stage newStage(TaskContext task) {
        Stage collector = collected.newStage();
        return chunk -> collector.push(chunk.select(buildPositions));
      }

      @Override
      public void finish(TaskContext task) {
        built = build(task);
      }
    };
  }

  /// Its stages are made after the build has finished.
  public Operator probe() {
    return this::newProbe;
  }

  /// The right rows that come after every probe has ended, or null if the kind has none.
  public @Nullable MorselSource trailingRows() {
    if (!join.kind().hasTrailingRows()) {
      return null;
    }
    return new RangeSource(() -> built().side().rows.rowCount(), this::newTrailingSlicer, () -> {});
  }

  /// The columns of [#buildRows].
  public List<Column> buildColumns() {
    return buildColumns;
  }

  /// The rows of the finished build.
  public MorselSource buildRows() {
    return new RangeSource(
        () -> built().side().rows.rowCount(),
        task -> (from, length) -> built().side().rows.slice(from, length, task.scratch()),
        () -> {});
  }

  /// What a left row must pass to leave a trace, once the build has finished.
  ///
  /// @param ordinal the key's column in the scan that will apply the filters
  public List<ColumnFilter> keyFilters(int keyIndex, int ordinal) {
    if (!join.kind().dropsUnmatchedLeft()) {
      return List.of();
    }
    return KeyFilters.of(built().side().index, keyIndex, ordinal, query);
  }

  /// One key's value in every row of the finished build.
  public Chunk keyColumn(int keyIndex) {
    return built().side().index.buildKeys().select(new int[] {keyIndex});
  }

  public KeySummary keySummary(int keyIndex) {
    Chunk column = keyColumn(keyIndex);
    return KeySummary.of(
        join.keys().get(keyIndex).right().type(), column.column(0), column.rowCount());
  }

  /// Frees the build side before the query ends. Its probes, trailing rows and key filters must all
  /// be done.
  public void close() {
    collected.close();
    lease.close();
  }

  private Built built() {
    return requireNonNull(built, "the build has not finished");
  }

  private Built build(TaskContext task) {
    Chunk rows = collected.concatenate(task);
    Residual residual =
        join.residual().equals(Expr.TRUE)
            ? null
            : new Residual(
                CompiledExpr.compile(join.residual(), residualColumns, query),
                new PairColumns(residualColumns, left, buildColumns, rows));
    return new Built(
        new BuildSide(join, buildColumns, rows, task, lease),
        new PairColumns(output, left, buildColumns, rows),
        residual);
  }

  private Stage newProbe(TaskContext task, Stage next) {
    JoinKind kind = join.kind();
    BuildSide side = built().side();
    Matcher matcher = newMatcher(side.index, task);
    return switch (kind) {
      case INNER, LEFT, RIGHT, FULL, SINGLE ->
          new PairProbe(kind, matcher, built().output(), side.matchedRows, task.scratch(), next);
      case SEMI, ANTI, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI ->
          new ExistenceProbe(
              kind, matcher, newNullSearch(task), built().output(), task.scratch(), next);
      case RIGHT_SEMI, RIGHT_ANTI ->
          new ForwardingStage(next) {
            @Override
            public void push(Chunk chunk) {
              matcher.markBuildRows(chunk, requireNonNull(side.matchedRows));
            }
          };
    };
  }

  private Matcher newMatcher(JoinIndex index, TaskContext task) {
    return new Matcher(index, left, built().residual(), task);
  }

  private ExistenceProbe.@Nullable NullSearch newNullSearch(TaskContext task) {
    BuildSide.NullIndexes indexes = built().side().nullIndexes;
    if (indexes == null) {
      return null;
    }
    JoinIndex nullRows = indexes.nullRows();
    return new ExistenceProbe.NullSearch(
        Rows.position(join.keys().getLast().left(), left),
        newMatcher(indexes.allRows(), task),
        nullRows == null ? null : newMatcher(nullRows, task));
  }

  private RangeSource.Slicer newTrailingSlicer(TaskContext task) {
    boolean[] matched = requireNonNull(built().side().matchedRows);
    PairColumns columns = built().output();
    Vector[] nullLeft = columns.nullLeftColumns();
    return (from, length) -> {
      int[] rows = task.scratch().ints(length);
      int count = Rows.select(matched, join.kind() == JoinKind.RIGHT_SEMI, from, length, rows);
      return count == 0
          ? null
          : columns.ofPairs(
              new Chunk(nullLeft, count), Rows.all(), rows, null, count, task.scratch());
    };
  }
}
