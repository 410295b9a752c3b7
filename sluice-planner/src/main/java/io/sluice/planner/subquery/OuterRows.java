package io.sluice.planner.subquery;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.planner.scalar.BooleanLogic;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.SharedPlan;
import io.sluice.planner.tree.Uniqueness;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/// The rows for which subqueries are computed, growing by a join for each.
final class OuterRows {
  private final Ids ids;
  private final List<SharedPlan> ctes = new ArrayList<>();
  private Plan plan;

  OuterRows(Plan plan, Ids ids) {
    this.plan = plan;
    this.ids = ids;
  }

  Plan plan() {
    return SharedPlan.around(ctes, plan);
  }

  void change(UnaryOperator<Plan> step) {
    plan = step.apply(plan);
  }

  void extend(List<Plan.Assignment> added) {
    plan = Nodes.extend(plan, added);
  }

  /// A new column that tells the rows apart.
  Column number() {
    Column number = ids.newColumn("row", SqlType.BIGINT);
    plan = new Plan.RowNumber(plan, number);
    return number;
  }

  /// A CTE that the joins from here on may read.
  SharedPlan define(String name, Plan definition) {
    ctes.add(SharedPlan.of(name, definition, ids));
    return ctes.getLast();
  }

  /// Like [#define], for a plan that a scan of the CTE is to stand in for.
  SharedPlan defineCopy(String name, Plan original) {
    ctes.add(SharedPlan.ofCopy(name, original, ids));
    return ctes.getLast();
  }

  /// Makes the rows so far a CTE, whose columns line up with theirs.
  SharedPlan share() {
    SharedPlan rows = defineCopy("outer_rows", plan);
    plan = rows.insteadOf(plan);
    return rows;
  }

  void filter(Expr predicate) {
    plan = Nodes.filter(plan, Exprs.conjuncts(predicate));
  }

  /// A column of these rows with the value, computed once for each.
  Column column(Expr value) {
    if (value instanceof Expr.ColumnRef(var own) && plan.output().contains(own)) {
      return own;
    }
    Column column = ids.newColumn("value", value.type());
    extend(List.of(new Plan.Assignment(column, value)));
    return column;
  }

  /// An expression with the same value that may be evaluated more than once.
  Expr repeatable(Expr value, Guard guard) {
    return Exprs.isVolatile(value) ? column(guard.protect(value)).ref() : value;
  }

  /// Adds the inner columns. Only a guarded row may fail for having two matches.
  void joinSingle(Lifted inner, Guard guard) {
    Expr condition = condition(inner, guard);
    Plan.Join join = Nodes.join(JoinKind.SINGLE, plan, inner.plan(), condition);
    if (!guard.isNone() && !Uniqueness.matchesAtMostOnce(join)) {
      Expr isGuarded = column(guard.condition()).ref();
      join =
          Nodes.rejoin(join, plan, inner.plan(), BooleanLogic.and(List.of(isGuarded, condition)));
    }
    plan = join;
  }

  /// Adds a mark: for `EXISTS` without a key, and for `IN` with one.
  Expr joinMark(Lifted inner, List<Plan.JoinKey> key, Guard guard) {
    Column mark = ids.newColumn(key.isEmpty() ? "exists" : "found", SqlType.BOOLEAN);
    JoinKind kind = key.isEmpty() ? JoinKind.MARK : JoinKind.NULL_AWARE_MARK;
    plan = new Plan.Join(kind, plan, inner.plan(), key, condition(inner, guard), mark);
    return mark.ref();
  }

  private static Expr condition(Lifted inner, Guard guard) {
    Set<Column> innerColumns = new HashSet<>(inner.plan().output());
    List<Expr> terms = new ArrayList<>();
    for (Expr term : inner.predicates()) {
      Equality equality = Equality.across(term, innerColumns::contains);
      terms.add(
          equality == null
              ? guard.orElse(term, Expr.FALSE)
              : new Equality(equality.near(), guard.protect(equality.far()), equality.nullsEqual())
                  .toExpr());
    }
    return Exprs.and(terms);
  }
}
