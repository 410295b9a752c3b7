package io.sluice.exec.expr;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// `AND` or `OR`. Each term runs only on the rows that the earlier ones left open, so it may rely
/// on them as guards.
record Connective(boolean isOr, List<Node> terms) implements Node {
  @Override
  public Vector evaluate(Rows rows) {
    int count = rows.count();
    long decisive = isOr ? 1 : 0;
    long[] flags = rows.scratch().longs(count);
    Arrays.fill(flags, 0, count, 1 - decisive);
    boolean[] nulls = rows.scratch().booleans(count);
    Arrays.fill(nulls, 0, count, false);
    boolean sawNulls = false;
    int[] decided = rows.scratch().ints(count);
    OpenRows open = new OpenRows(rows);
    for (int term = 0; term < terms.size() && open.count() > 0; term++) {
      LongVector values = (LongVector) open.evaluate(terms.get(term));
      sawNulls |= values.nulls() != null;
      int decidedCount = 0;
      for (int i = 0; i < open.count(); i++) {
        int row = open.positions()[i];
        boolean isNull = values.isNull(i);
        nulls[row] |= isNull;
        decided[decidedCount] = row;
        decidedCount += isNull ? 0 : (int) (values.values()[i] ^ decisive ^ 1);
      }
      for (int i = 0; i < decidedCount; i++) {
        flags[decided[i]] = decisive;
        nulls[decided[i]] = false;
      }
      open.settle(decided, decidedCount);
    }
    return new LongVector(flags, sawNulls ? nulls : null, 0, 1);
  }

  @Override
  public int select(Rows rows, int[] selected) {
    if (isOr) {
      OpenRows open = new OpenRows(rows);
      for (int term = 0; term < terms.size() && open.count() > 0; term++) {
        open.settleWhere(terms.get(term), selected);
      }
      return open.selectSettled(selected);
    }
    return selectAll(terms, terms.size(), rows, selected);
  }

  /// A term that meets a bad value is tried again behind the others, which may drop that row.
  /// PostgreSQL often never reaches it, since it tries cheaper terms first.
  private static int selectAll(List<Node> order, int untried, Rows rows, int[] selected) {
    int count = rows.count();
    for (int term = 0; term < order.size() && count > 0; term++) {
      try {
        count = rows.select(order.get(term), selected, count, selected);
      } catch (SluiceException failure) {
        if (term >= untried
            || term == order.size() - 1
            || !failure.state().code().startsWith("22")) {
          throw failure;
        }
        List<Node> rotated = new ArrayList<>(order);
        rotated.add(rotated.remove(term));
        return selectAll(rotated, untried - 1, rows, selected);
      }
    }
    return count;
  }
}
