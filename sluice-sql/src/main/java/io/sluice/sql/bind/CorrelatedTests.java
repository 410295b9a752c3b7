package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SetCall;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Tests that run for each row of a subquery, or each element of an array, and read outer values.
///
///     (a, b) IN (SELECT x, y FROM q)   =>   TRUE = ANY (SELECT a = x AND b = y FROM q)
///     a LIKE ANY (array)               =>   TRUE = ANY (SELECT a LIKE x FROM unnest(array) x)
///
/// The outer values may yet be matched with group keys, or shared, and neither looks into a plan.
/// So a test starts as a call that has them in its arguments, and [#finish] makes the subquery.
final class CorrelatedTests {
  private static final FunctionId ANY_ROW = new FunctionId("any row", List.of());
  private static final FunctionId ONLY_ROW = new FunctionId("only row", List.of());
  private static final FunctionId ANY_ELEMENT = new FunctionId("any element", List.of());
  private static final Set<FunctionId> FORMS = Set.of(ANY_ROW, ONLY_ROW, ANY_ELEMENT);

  private final Ids ids;
  private final Overloads overloads;
  private boolean wereUsed;

  CorrelatedTests(Ids ids, Overloads overloads) {
    this.ids = ids;
    this.overloads = overloads;
  }

  /// Stands for the element in a test. It is always the same, so that equal tests are equal.
  static Column element(SqlType type) {
    return new Column(-1, "element", type);
  }

  static boolean isUnfinished(Expr expr) {
    return expr instanceof Expr.Call call && FORMS.contains(call.function());
  }

  boolean wereUsed() {
    return wereUsed;
  }

  Expr anyRow(Plan query, Expr test, int offset) {
    return start(ANY_ROW, new Expr.Exists(query, Position.NONE), test, offset);
  }

  Expr onlyRow(Plan query, Expr test, int offset) {
    return start(ONLY_ROW, new Expr.Exists(query, Position.NONE), test, offset);
  }

  Expr anyElement(Expr array, Expr test, int offset) {
    return start(ANY_ELEMENT, array, test, offset);
  }

  private Expr start(FunctionId form, Expr source, Expr test, int offset) {
    wereUsed = true;
    return new Expr.Call(
        form, List.of(source, test), SqlType.BOOLEAN, Volatility.STABLE, new Position(offset));
  }

  /// Any other expression stays as it is. Tests within this one must be finished first.
  Expr finish(Expr expr) {
    if (!(expr instanceof Expr.Call call && isUnfinished(call))) {
      return expr;
    }
    Expr source = call.arguments().getFirst();
    Expr test = call.arguments().getLast();
    Plan results;
    if (call.function().equals(ANY_ELEMENT)) {
      Plan elements = unnest(source, call.position());
      Column element = elements.output().getLast();
      results =
          project(elements, Exprs.substitute(test, Map.of(element(element.type()), element.ref())));
    } else {
      results = project(((Expr.Subquery) source).query(), test);
    }
    return call.function().equals(ONLY_ROW)
        ? new Expr.ScalarSubquery(results, call.position())
        : new Expr.AnySubquery(Expr.TRUE, Comparison.EQUAL, results, call.position());
  }

  private Plan unnest(Expr array, Position position) {
    int offset = position.offset();
    Overloads.Match match =
        overloads.function("unnest", List.of(new Operand(array, offset)), offset);
    Plan row = project(Rows.single().plan(), array);
    Column element = ids.newColumn("element", match.type());
    SetCall call = new SetCall(element, match.signature().id(), row.output(), position);
    return new Plan.Expand(row, List.of(call), null);
  }

  private Plan project(Plan input, Expr value) {
    Column column = ids.newColumn(OutputNames.NONE, value.type());
    return new Plan.Project(input, List.of(new Plan.Assignment(column, value)));
  }
}
