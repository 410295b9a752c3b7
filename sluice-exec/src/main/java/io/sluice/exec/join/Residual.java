package io.sluice.exec.join;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.expr.CompiledExpr;
import io.sluice.exec.expr.Evaluator;
import io.sluice.exec.expr.Speculation;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.function.Intrinsics;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The part of a join's condition that is not its keys, for one task.
///
/// It often compares with slow arithmetic on the build's columns alone, as in `x > 1.2 * average`.
/// For a small build that is computed once for each row, rather than for each pair.
final class Residual {
  /// The results are not charged to an account, so they must stay small.
  private static final int MAX_COMPUTED_ROWS = 1 << 14;

  private final Evaluator predicate;
  private final @Nullable Evaluator operand;
  private final SqlType operandType;
  private final Scratch scratch;

  /// For all tasks. The predicate finds the operand's value in one more column.
  record Compiled(CompiledExpr predicate, @Nullable CompiledExpr operand, SqlType operandType) {
    static Compiled of(Expr condition, List<Column> read, List<Column> build, QueryContext query) {
      // Only the first conjunct is sure to be computed for every pair.
      List<Expr> conjuncts = new ArrayList<>(Exprs.conjuncts(condition));
      Expr operand =
          conjuncts.getFirst() instanceof Expr.Compare compare
              ? Stream.of(compare.left(), compare.right())
                  .filter(side -> isSlow(side) && build.containsAll(Exprs.columns(side)))
                  .findFirst()
                  .orElse(null)
              : null;
      if (operand == null) {
        return new Compiled(CompiledExpr.compile(condition, read, query), null, SqlType.UNKNOWN);
      }
      // No column of a plan has this identity.
      Column value = new Column(Integer.MIN_VALUE + 1, "operand", operand.type());
      conjuncts.set(
          0,
          Exprs.mapChildren(
              conjuncts.getFirst(), side -> side.equals(operand) ? value.ref() : side));
      List<Column> input = Stream.concat(read.stream(), Stream.of(value)).toList();
      return new Compiled(
          CompiledExpr.compile(Exprs.and(conjuncts), input, query),
          CompiledExpr.compile(operand, read, query),
          operand.type());
    }

    /// It will meet rows that no pair has, so it calls nothing of the user's.
    private static boolean isSlow(Expr side) {
      return side instanceof Expr.Call
          && side.type().isVariableNumeric()
          && !Exprs.columns(side).isEmpty()
          && !Exprs.isVolatile(side)
          && !Exprs.anyMatch(
              side, part -> part instanceof Expr.Call call && Intrinsics.isForeign(call));
    }
  }

  Residual(Compiled compiled, TaskContext task) {
    predicate = compiled.predicate().newEvaluator(task);
    operand = compiled.operand() == null ? null : compiled.operand().newEvaluator(task);
    operandType = compiled.operandType();
    scratch = task.scratch();
  }

  /// The condition for the pairs of one table.
  final class OfTable {
    private final PairColumns columns;
    private long pairCount;
    private boolean wasTried;
    private @Nullable Vector operands;

    OfTable(PairColumns columns) {
      this.columns = columns;
    }

    /// Writes the indexes of the pairs that pass, and returns their number.
    int select(Chunk left, int[] leftRows, int[] buildRows, int count, int[] selected) {
      Chunk pairs = columns.ofPairs(left, leftRows, buildRows, null, count, scratch);
      if (operand == null) {
        return predicate.select(pairs, selected);
      }
      pairCount += count;
      int rowCount = columns.buildRowCount();
      if (!wasTried && pairCount > rowCount && rowCount <= MAX_COMPUTED_ROWS) {
        wasTried = true;
        operands = Speculation.attempt(scratch, () -> computeAll(operand, rowCount));
      }
      Vector values =
          operands == null ? operand.evaluate(pairs) : operands.gather(buildRows, count, scratch);
      return predicate.select(pairs.with(values), selected);
    }

    private Vector computeAll(Evaluator evaluator, int rowCount) {
      VectorBuilder values = VectorBuilder.of(operandType, Allocator.HEAP, rowCount);
      Vector[] nullLeft = columns.nullLeftColumns();
      int mark = scratch.mark();
      for (int from = 0; from < rowCount; from += Chunk.MAX_ROWS, scratch.release(mark)) {
        int count = Math.min(Chunk.MAX_ROWS, rowCount - from);
        int[] rows = IntStream.range(from, from + count).toArray();
        Chunk pairs =
            columns.ofPairs(new Chunk(nullLeft, count), Rows.all(), rows, null, count, scratch);
        values.append(evaluator.evaluate(pairs), 0, count);
      }
      return values.build();
    }
  }
}
