package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Keeps a volatile value that a construct reads twice from being computed twice.
///
/// In `CASE random() WHEN …`, each branch compares the same number. The binder marks the value with
/// a call of its own, and before the expression enters a plan, [Lifter] turns the mark into a
/// column, unless [LocalValues] has made it a variable.
final class SharedValues {
  private static final FunctionId MARK = new FunctionId("shared value", List.of());

  private final Ids ids;
  private final CorrelatedTests correlatedTests;
  private long count;

  SharedValues(Ids ids, CorrelatedTests correlatedTests) {
    this.ids = ids;
    this.correlatedTests = correlatedTests;
  }

  long count() {
    return count;
  }

  Expr mark(Expr value) {
    Expr number = new Expr.Literal(SqlType.BIGINT, count++);
    return new Expr.Call(
        MARK, List.of(number, value), value.type(), Volatility.VOLATILE, Position.NONE);
  }

  static boolean isMarked(Expr expr) {
    return expr instanceof Expr.Call call && call.function().equals(MARK);
  }

  Lifter over(Plan input) {
    return new Lifter(input);
  }

  Plan filter(Plan input, Expr predicate) {
    Lifter lifter = over(input);
    Expr lifted = lifter.lift(predicate);
    return new Plan.Filter(lifter.plan(), lifted);
  }

  /// Computes marked values in projections over an input, and finishes [CorrelatedTests].
  final class Lifter {
    private final Map<Expr, Column> columns = new HashMap<>();
    private Plan plan;

    private Lifter(Plan input) {
      plan = input;
    }

    /// The input, with the columns that the lifted expressions read.
    Plan plan() {
      return plan;
    }

    Expr lift(Expr expr) {
      if (count == 0 && !correlatedTests.wereUsed()) {
        return expr;
      }
      if (!(expr instanceof Expr.Call call && isMarked(call))) {
        return correlatedTests.finish(Exprs.mapChildren(expr, this::lift));
      }
      Column column = columns.get(call.arguments().getFirst());
      if (column == null) {
        Expr value = lift(call.arguments().getLast());
        column = ids.newColumn(OutputNames.NONE, value.type());
        columns.put(call.arguments().getFirst(), column);
        List<Plan.Assignment> assignments = new ArrayList<>();
        plan.output().forEach(kept -> assignments.add(Plan.Assignment.identity(kept)));
        assignments.add(new Plan.Assignment(column, value));
        plan = new Plan.Project(plan, List.copyOf(assignments));
      }
      return column.ref();
    }
  }
}
