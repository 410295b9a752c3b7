package io.sluice.exec.expr;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Sequences;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.function.Intrinsics;
import io.sluice.plan.function.Volatility;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A slow expression of one column whose values lie in a small range. The body runs once for each
/// value in the range, and rows look their results up.
record PerValue(int slot, Node body, SqlType type) implements Node {
  private static final int MAX_VALUES = 1 << 16;
  private static final Set<String> CALENDAR = Set.of("extract", "date_part", "date_trunc");

  /// What a task knows.
  private static final class Table {
    long min = Long.MAX_VALUE;
    long max = Long.MIN_VALUE;
    long rowsSeen;
    boolean hasFailed;
    boolean givesNull;

    /// A row for each value from `min` to `max`, and then one for NULL.
    @Nullable Vector results;
  }

  /// The body meets values that no row has, so it must be free of effects, and of calls whose time
  /// or size depends on them.
  static boolean suits(Expr expr, Column column) {
    return column.type().comparesAsLong()
        && Exprs.anyMatch(expr, PerValue::isSlow)
        && !Exprs.anyMatch(
            expr,
            part ->
                part instanceof Expr.Call call
                    && (call.type().lanes() == 0
                        || Intrinsics.isForeign(call)
                        || CostlyCalls.isCostly(call)
                        || call.volatility() == Volatility.VOLATILE));
  }

  @Override
  public Vector evaluate(Rows rows) {
    LongVector values = (LongVector) requireNonNull(rows.find(slot));
    Table table = rows.workspace().state(this) instanceof Table known ? known : new Table();
    rows.workspace().setState(this, table);
    Vector results = results(table, values, rows);
    if (results == null) {
      return body.evaluate(rows);
    }
    int[] positions = rows.scratch().ints(rows.count());
    long[] lane = values.values();
    long min = table.min;
    for (int row = 0; row < rows.count(); row++) {
      positions[row] = (int) (lane[row] - min);
    }
    boolean[] nulls = values.nulls();
    for (int row = 0; nulls != null && row < rows.count(); row++) {
      positions[row] = nulls[row] ? (int) (table.max - min) + 1 : positions[row];
    }
    return (nulls == null && !table.givesNull ? results.withNulls(null) : results)
        .gather(positions, rows.count(), rows.scratch());
  }

  private static boolean isSlow(Expr part) {
    return part instanceof Expr.Case
        || part instanceof Expr.Call call
            && (call.type().isVariableNumeric() || CALENDAR.contains(call.function().name()));
  }

  private @Nullable Vector results(Table table, LongVector values, Rows rows) {
    long min = Math.min(table.min, values.min());
    long max = Math.max(table.max, values.max());
    if (table.hasFailed || Long.compareUnsigned(max - min, MAX_VALUES) >= 0) {
      return null;
    }
    if (table.results != null && min == table.min && max == table.max) {
      return table.results;
    }
    // Waiting until the rows have cost more than the table would bounds the work that is wasted.
    table.rowsSeen += rows.count();
    if (table.rowsSeen <= 2 * (max - min + 2)) {
      return null;
    }
    table.min = min;
    table.max = max;
    table.rowsSeen = 0;
    table.results =
        Speculation.attempt(rows.scratch(), () -> computeAll(min, (int) (max - min) + 1, rows));
    table.hasFailed = table.results == null;
    table.givesNull =
        table.results != null
            && IntStream.rangeClosed(0, (int) (max - min)).anyMatch(table.results::isNull);
    return table.results;
  }

  private Vector computeAll(long min, int count, Rows rows) {
    VectorBuilder results = VectorBuilder.of(type, Allocator.HEAP, count + 1);
    Scratch scratch = rows.scratch();
    int mark = scratch.mark();
    for (int from = 0; from < count; from += Chunk.MAX_ROWS, scratch.release(mark)) {
      int size = Math.min(Chunk.MAX_ROWS, count - from);
      long[] lane = scratch.longs(size);
      Sequences.fill(min + from, 1, size, lane);
      append(new LongVector(lane, null, min, min + count - 1), size, rows, results);
    }
    append(new LongVector(new long[] {min}, new boolean[] {true}, min, min), 1, rows, results);
    return Dictionaries.freeze(results.build(), count + 1);
  }

  private void append(LongVector values, int count, Rows rows, VectorBuilder results) {
    Rows others = rows.unrelated(count);
    others.keep(slot, values);
    results.append(body.evaluate(others), 0, count);
  }
}
