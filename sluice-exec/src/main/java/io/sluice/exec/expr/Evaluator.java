package io.sluice.exec.expr;

import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;

/// Runs a [CompiledExpr] for one task, on chunks that are not empty.
public final class Evaluator {
  private final Program program;
  private final Node root;
  private final Workspace workspace;

  Evaluator(Program program, Workspace workspace) {
    this.program = program;
    this.workspace = workspace;
    root = program.roots().getFirst();
  }

  /// The result lies in the task's scratch, or shares the chunk's arrays.
  public Vector evaluate(Chunk chunk) {
    return root.evaluate(program.rows(chunk, workspace));
  }

  /// Writes the rows where a predicate is true, in ascending order, and returns their number. The
  /// array has room for all of the chunk's rows.
  public int select(Chunk chunk, int[] selected) {
    if (chunk.rowCount() == 0) {
      return 0;
    }
    int mark = workspace.scratch().mark();
    int count = root.select(program.rows(chunk, workspace), selected);
    workspace.scratch().release(mark);
    return count;
  }
}
