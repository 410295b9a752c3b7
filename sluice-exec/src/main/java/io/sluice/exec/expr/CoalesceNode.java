package io.sluice.exec.expr;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Loops;
import io.sluice.exec.function.kernel.Patchwork;
import java.util.List;

/// `COALESCE`. Each argument runs on the rows that are still NULL.
record CoalesceNode(SqlType type, List<Node> arguments) implements Node {
  @Override
  public Vector evaluate(Rows rows) {
    Scratch scratch = rows.scratch();
    OpenRows open = new OpenRows(rows);
    Patchwork result = new Patchwork(type, rows.count(), scratch);
    for (int argument = 0; open.count() > 0; argument++) {
      Vector values = open.evaluate(arguments.get(argument));
      if (values.nulls() == null || argument == arguments.size() - 1) {
        result.add(values, open.positions(), open.count());
        break;
      }
      int[] present = rows.unrelated(open.count()).allPositions();
      int count = Loops.dropNulls(values.nulls(), present, open.count());
      Vector found = values.withNulls(null).gather(present, count, scratch);
      for (int i = 0; i < count; i++) {
        present[i] = open.positions()[present[i]];
      }
      result.add(found, present, count);
      open.settle(present, count);
    }
    return result.build();
  }
}
