package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.RangeSource;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.ForwardingStage;
import io.sluice.exec.spi.MorselSource;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.JoinKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Build rows in memory, ready to be probed: all of a join's, or a part of those that spilled.
final class JoinTable implements Build {
  private final JoinShape shape;
  private final BuildSide side;
  private final PairColumns output;
  private final @Nullable PairColumns residualColumns;
  private final JoinMemory memory;
  private final Lease lease;

  /// @param spareBytes what a faster index may take, even if that is more than was reckoned
  JoinTable(
      JoinShape shape,
      Chunk rows,
      long spareBytes,
      JoinMemory memory,
      TaskContext task,
      Lease lease) {
    this.shape = shape;
    this.memory = memory;
    this.lease = lease;
    side = new BuildSide(shape, rows, spareBytes, task, lease);
    output = new PairColumns(shape.output, shape.left, shape.build, rows);
    residualColumns =
        shape.hasResidual()
            ? new PairColumns(shape.residualColumns, shape.left, shape.build, rows)
            : null;
  }

  /// @param residual from [JoinShape#newResidual]
  Stage newProbe(@Nullable Residual residual, TaskContext task, Stage next) {
    return switch (shape.kind()) {
      case INNER, LEFT, RIGHT, FULL, SINGLE -> newPairProbe(residual, task, next);
      case SEMI, ANTI, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI ->
          newExistenceProbe(residual, task, next);
      case RIGHT_SEMI, RIGHT_ANTI -> {
        Matcher matcher = newMatcher(side.index, residual, task);
        yield new ForwardingStage(next) {
          @Override
          public void push(Chunk chunk) {
            matcher.markBuildRows(chunk, requireNonNull(side.matchedRows));
          }
        };
      }
    };
  }

  PairProbe newPairProbe(@Nullable Residual residual, TaskContext task, Stage next) {
    return new PairProbe(
        shape.kind(),
        newMatcher(side.index, residual, task),
        output,
        side.matchedRows,
        task.scratch(),
        next);
  }

  ExistenceProbe newExistenceProbe(@Nullable Residual residual, TaskContext task, Stage next) {
    return new ExistenceProbe(
        shape.kind(),
        newMatcher(side.index, residual, task),
        newNullSearch(residual, task),
        output,
        task.scratch(),
        next);
  }

  /// Null for a kind without trailing rows.
  boolean @Nullable [] matchedRows() {
    return side.matchedRows;
  }

  @Override
  public MorselSource rows() {
    return new RangeSource(
        side.rows::rowCount,
        task -> (from, length) -> side.rows.slice(from, length, task.scratch()),
        () -> {});
  }

  @Override
  public MorselSource trailingRows() {
    return new RangeSource(side.rows::rowCount, this::newTrailingSlicer, () -> {});
  }

  /// Calls must come one at a time.
  @Override
  public List<ColumnFilter> keyFilters(int keyIndex, int ordinal) {
    return KeyFilters.of(side.index, keyIndex, ordinal, memory, lease);
  }

  @Override
  public KeySummary keySummary(int keyIndex) {
    Chunk keys = side.index.buildKeys();
    return KeySummary.of(
        shape.join.keys().get(keyIndex).right().type(), keys.column(keyIndex), keys.rowCount());
  }

  @Override
  public void addKeys(int keyIndex, KeySet set, TaskContext task) {
    set.add(side.index.buildKeys().select(new int[] {keyIndex}), task);
  }

  private Matcher newMatcher(JoinIndex index, @Nullable Residual residual, TaskContext task) {
    return new Matcher(
        index,
        shape.left,
        residual == null ? null : residual.new OfTable(requireNonNull(residualColumns)),
        task);
  }

  private ExistenceProbe.@Nullable NullSearch newNullSearch(
      @Nullable Residual residual, TaskContext task) {
    BuildSide.NullIndexes indexes = side.nullIndexes;
    if (indexes == null) {
      return null;
    }
    JoinIndex nullRows = indexes.nullRows();
    return new ExistenceProbe.NullSearch(
        Rows.position(shape.join.keys().getLast().left(), shape.left),
        newMatcher(indexes.allRows(), residual, task),
        nullRows == null ? null : newMatcher(nullRows, residual, task));
  }

  private RangeSource.Slicer newTrailingSlicer(TaskContext task) {
    boolean[] matched = requireNonNull(side.matchedRows);
    Vector[] nullLeft = output.nullLeftColumns();
    return (from, length) -> {
      int[] rows = task.scratch().ints(length);
      int count = Rows.select(matched, shape.kind() == JoinKind.RIGHT_SEMI, from, length, rows);
      return count == 0
          ? null
          : output.ofPairs(
              new Chunk(nullLeft, count), Rows.all(), rows, null, count, task.scratch());
    };
  }
}
