package io.sluice.exec.expr;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Patchwork;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// `CASE`. Each condition runs on the rows that no earlier one took, and each result on its own.
///
/// @param results one for each condition, and then the one for all other rows
/// @param table the results as rows of a vector, when all are constants
record CaseNode(SqlType type, List<Node> conditions, List<Node> results, @Nullable Vector table)
    implements Node {

  static CaseNode of(SqlType type, List<Node> conditions, List<Node> results) {
    VectorBuilder table = VectorBuilder.of(type, Allocator.HEAP, results.size());
    for (Node result : results) {
      if (!(result instanceof Constant constant)) {
        return new CaseNode(type, conditions, results, null);
      }
      table.append(constant.single(), 0, 1);
    }
    return new CaseNode(
        type, conditions, results, Dictionaries.freeze(table.build(), table.size()));
  }

  @Override
  public Vector evaluate(Rows rows) {
    if (table != null) {
      return table.gather(chooseBranches(rows), rows.count(), rows.scratch());
    }
    OpenRows open = new OpenRows(rows);
    Patchwork result = new Patchwork(type, rows.count(), rows.scratch());
    int[] taken = rows.scratch().ints(rows.count());
    for (int branch = 0; branch < conditions.size() && open.count() > 0; branch++) {
      int count = open.settleWhere(conditions.get(branch), taken);
      if (count > 0) {
        result.add(results.get(branch).evaluate(rows.subset(taken, count)), taken, count);
        taken = rows.scratch().ints(open.count());
      }
    }
    if (open.count() > 0) {
      result.add(open.evaluate(results.getLast()), open.positions(), open.count());
    }
    return result.build();
  }

  private int[] chooseBranches(Rows rows) {
    int[] branches = rows.scratch().ints(rows.count());
    Arrays.fill(branches, 0, rows.count(), conditions.size());
    OpenRows open = new OpenRows(rows);
    int[] taken = rows.scratch().ints(rows.count());
    for (int branch = 0; branch < conditions.size() && open.count() > 0; branch++) {
      int count = open.settleWhere(conditions.get(branch), taken);
      for (int i = 0; i < count; i++) {
        branches[taken[i]] = branch;
      }
    }
    return branches;
  }
}
