package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.SetCall;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Runs a lateral item that reads no table, such as `unnest(t.tags)`, on the rows to its left
/// themselves. That needs no join, and keeps their order.
final class LateralRows {
  private LateralRows() {}

  /// The item in a form for [#over], if it has one.
  static @Nullable Plan prepare(
      Context context, Plan item, JoinKind kind, Expr condition, int offset) {
    if (!readsNoTable(item)) {
      return null;
    }
    if (kind == JoinKind.INNER) {
      return item;
    }
    return condition.equals(Expr.TRUE) ? neverEmpty(context, item, offset) : null;
  }

  /// For a left join: a set of one row beside the item's sets fills them with NULL if they are
  /// empty.
  private static @Nullable Plan neverEmpty(Context context, Plan item, int offset) {
    if (isOneRow(item)) {
      return item;
    }
    if (!(item
            instanceof
            Plan.Project(Plan.Expand(var input, var calls, var ordinality), var assignments))
        || ordinality != null
        || !isOneRow(input)) {
      return null;
    }
    Set<Expr> sets = calls.stream().map(call -> call.output().ref()).collect(Collectors.toSet());
    if (!assignments.stream().map(Plan.Assignment::value).allMatch(sets::contains)) {
      return null;
    }
    Expr one = SetCalls.countTo(context, new Expr.Literal(SqlType.BIGINT, 1L), offset);
    Plan.Expand filler = new SetCalls(context).expandLevel(input, List.of(one), null);
    List<SetCall> filled = Stream.concat(calls.stream(), filler.calls().stream()).toList();
    return new Plan.Project(new Plan.Expand(filler.input(), filled, null), assignments);
  }

  private static boolean isOneRow(Plan item) {
    return item instanceof Plan.Project project
        ? isOneRow(project.input())
        : item.equals(Rows.single().plan());
  }

  private static boolean readsNoTable(Plan item) {
    return item instanceof Plan.Project
            || item instanceof Plan.Expand
            || item instanceof Plan.Filter
        ? readsNoTable(item.inputs().getFirst())
        : item.equals(Rows.single().plan());
  }

  /// In `FROM a, b, unnest(a.x)` it runs on `a` alone, since `WHERE` may join `b` with its values.
  ///
  /// @param reads the left's columns that the item reads
  static Plan over(Plan left, Plan item, Set<Column> reads) {
    if (left instanceof Plan.Join join
        && join.kind() == JoinKind.INNER
        && join.residual().equals(Expr.TRUE)) {
      if (Set.copyOf(join.left().output()).containsAll(reads)) {
        return Plans.withInputs(join, List.of(over(join.left(), item, reads), join.right()));
      }
      if (Set.copyOf(join.right().output()).containsAll(reads)) {
        return Plans.withInputs(join, List.of(join.left(), over(join.right(), item, reads)));
      }
    }
    return graft(left, item);
  }

  private static Plan graft(Plan left, Plan item) {
    if (item instanceof Plan.Project project) {
      List<Plan.Assignment> assignments = new ArrayList<>();
      left.output().forEach(column -> assignments.add(Plan.Assignment.identity(column)));
      assignments.addAll(project.assignments());
      return new Plan.Project(graft(left, project.input()), List.copyOf(assignments));
    }
    return item instanceof Plan.Values ? left : Plans.mapInputs(item, input -> graft(left, input));
  }
}
