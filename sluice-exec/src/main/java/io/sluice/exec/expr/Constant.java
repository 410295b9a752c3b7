package io.sluice.exec.expr;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.plan.Expr;
import org.jspecify.annotations.Nullable;

/// A value that is known before any row is. Each task repeats it into a vector once.
///
/// @param single the value, as one row on the heap
record Constant(SqlType type, Vector single) implements Node {
  /// Vectors up to this size are too small to be worth a lease.
  private static final int FEW_ROWS = 16;

  private record Repeated(Vector vector, int count) {}

  static Constant of(Expr.Literal literal) {
    return new Constant(literal.type(), Values.repeat(literal.type(), literal.value(), 1));
  }

  /// Copies the first row.
  static Constant of(SqlType type, Vector vector) {
    Vector single = Dictionaries.freeze(vector, 1);
    boolean isBounded = single instanceof LongVector && !type.kind().isFloat();
    return new Constant(type, isBounded ? Loops.tighten((LongVector) single, 1) : single);
  }

  @Nullable Object value() {
    return Values.get(type, single, 0);
  }

  @Override
  public Vector evaluate(Rows rows) {
    if (rows.count() == 1) {
      return single;
    }
    Workspace workspace = rows.workspace();
    if (workspace.state(this) instanceof Repeated known && known.count() >= rows.count()) {
      return known.vector();
    }
    boolean isFew = rows.count() <= FEW_ROWS;
    int count = isFew ? FEW_ROWS : Math.ceilDiv(rows.count(), Chunk.MAX_ROWS) * Chunk.MAX_ROWS;
    Vector vector =
        single.gather(new int[count], count, isFew ? Allocator.HEAP : workspace.lastingAllocator());
    workspace.setState(this, new Repeated(vector, count));
    return vector;
  }
}
