package io.sluice.exec.expr;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.spi.QueryContext;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.List;

/// Expressions that are computed together, over the same rows.
///
/// @param slotColumns for each slot of [Rows], the chunk's column that fills it, or -1 for a common
///   subexpression
record Program(List<Node> roots, int[] slotColumns) {
  static Program compile(List<Expr> exprs, List<Column> input, QueryContext query) {
    try (Scratch scratch = new Scratch(query.memory())) {
      return new NodeCompiler(
              input, scratch, query.clock(), query.javaKernels(), query.cachesFunctions())
          .compile(exprs);
    }
  }

  Rows rows(Chunk chunk, Workspace workspace) {
    Rows rows = new Rows(workspace, slotColumns.length, chunk.rowCount());
    for (int slot = 0; slot < slotColumns.length; slot++) {
      if (slotColumns[slot] >= 0) {
        rows.keep(slot, chunk.column(slotColumns[slot]));
      }
    }
    return rows;
  }
}
