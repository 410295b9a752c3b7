package io.sluice.planner.subquery;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.scalar.BooleanLogic;
import io.sluice.planner.scalar.Strictness;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/// Replaces the subqueries of expressions by the columns of joins, which it adds to the outer rows.
final class SubqueryJoins {
  /// Keeps nested subqueries from multiplying.
  private static final int MAX_COPIED_NODES = 24;

  private final OuterRows outer;
  private final Decorrelator decorrelator;
  private final Ids ids;
  private final Map<Expr.Subquery, Expr> computedForAllRows = new HashMap<>();

  SubqueryJoins(OuterRows outer, Decorrelator decorrelator) {
    this.outer = outer;
    this.decorrelator = decorrelator;
    this.ids = decorrelator.ids;
  }

  Expr replace(Expr expr, Guard guard) {
    if (!Subqueries.occurIn(expr)) {
      return expr;
    }
    return switch (expr) {
      case Expr.Case choice -> replaceInCase(choice, guard);
      case Expr.Coalesce(var arguments) -> replaceInCoalesce(arguments, guard);
      case Expr.And(var terms) ->
          new Expr.And(replaceUntil(earlier -> new Expr.Not(Exprs.and(earlier)), terms, guard));
      case Expr.Or(var terms) -> new Expr.Or(replaceUntil(BooleanLogic::or, terms, guard));
      case Expr.Subquery subquery -> {
        Expr value = computedForAllRows.get(subquery);
        if (value == null) {
          value = join(decorrelator.claim(subquery), guard);
          if (guard.isNone() && !Subqueries.isVolatile(subquery.query())) {
            computedForAllRows.put(subquery, value);
          }
        }
        yield value;
      }
      default -> Exprs.mapChildren(expr, child -> replace(child, guard));
    };
  }

  private Expr replaceInCase(Expr.Case choice, Guard guard) {
    List<Expr.When> branches = new ArrayList<>();
    Guard remaining = guard;
    for (Expr.When when : choice.branches()) {
      Expr condition = outer.repeatable(replace(when.condition(), remaining), remaining);
      branches.add(new Expr.When(condition, replace(when.result(), remaining.and(condition))));
      remaining = remaining.andNot(condition);
    }
    return new Expr.Case(branches, replace(choice.otherwise(), remaining));
  }

  private Expr replaceInCoalesce(List<Expr> arguments, Guard guard) {
    List<Expr> replaced = new ArrayList<>();
    Guard remaining = guard;
    for (Expr argument : arguments) {
      replaced.add(outer.repeatable(replace(argument, remaining), remaining));
      remaining = remaining.and(new Expr.IsNull(replaced.getLast()));
    }
    return new Expr.Coalesce(replaced);
  }

  /// @param isSettled whether the terms so far decide the result, so that the rest do not run
  private List<Expr> replaceUntil(
      Function<List<Expr>, Expr> isSettled, List<Expr> terms, Guard guard) {
    List<Expr> replaced = new ArrayList<>();
    for (Expr term : terms) {
      if (Subqueries.occurIn(term) || Exprs.isVolatile(term)) {
        Guard reached = replaced.isEmpty() ? guard : guard.andNot(isSettled.apply(replaced));
        replaced.add(outer.repeatable(replace(term, reached), reached));
      } else {
        replaced.add(term);
      }
    }
    return replaced;
  }

  private Expr join(Expr.Subquery subquery, Guard guard) {
    Plan query = subquery.query();
    boolean isCorrelated = !Subqueries.outerColumns(query).isEmpty();
    if ((isCorrelated || !guard.isNone())
        && OneRowSubquery.fits(query)
        && !Subqueries.isVolatile(query)) {
      return new OneRowSubquery(outer, this, decorrelator, subquery, guard).value();
    }
    return switch (subquery) {
      case Expr.ScalarSubquery scalar -> scalar(scalar, guard);
      case Expr.Exists _ -> {
        Plan rows = decorrelator.apply(withoutShaping(query));
        yield exists(isCorrelated ? rows : new Plan.Limit(rows, 1, 0), guard);
      }
      case Expr.AnySubquery any -> any(any, isCorrelated, guard);
    };
  }

  private Expr scalar(Expr.ScalarSubquery subquery, Guard guard) {
    Column result = subquery.query().output().getFirst();
    Plan query = decorrelator.apply(subquery.query());
    CorrelationLifter lifter = new CorrelationLifter(query, outer, guard, ids);
    Lifted inner = guard.isNone() ? lifter.lift(query) : lifter.liftWithSelectList(query);
    Expr value = inner.resolve(result.ref());
    if (Collections.disjoint(Strictness.propagated(value), inner.plan().output())) {
      // The value would not turn NULL by itself for want of a match.
      Column matched = ids.newColumn("matched", SqlType.BOOLEAN);
      inner =
          inner.withPlan(
              Nodes.extend(inner.plan(), List.of(new Plan.Assignment(matched, Expr.TRUE))));
      value = new Guard(matched.ref()).orNull(value);
    }
    outer.joinSingle(inner, guard);
    return value;
  }

  private Expr exists(Plan query, Guard guard) {
    return outer.joinMark(
        new CorrelationLifter(query, outer, guard, ids).lift(query), List.of(), guard);
  }

  private Expr any(Expr.AnySubquery any, boolean isCorrelated, Guard guard) {
    Column candidate = any.query().output().getFirst();
    boolean isEqual = any.operator() == Comparison.EQUAL;
    if (isEqual
        && any.value().equals(Expr.TRUE)
        && any.query() instanceof Plan.Project(var rows, var tests)
        && !Subqueries.occurIn(tests.getFirst().value())) {
      return anyPasses(decorrelator.apply(rows), tests.getFirst().value(), guard);
    }
    Column value = outer.column(guard.protect(replace(any.value(), guard)));
    Plan query = decorrelator.apply(any.query());
    if (isEqual) {
      return isAmong(value, query, candidate, guard);
    }
    Extremes extremes =
        isCorrelated ? null : Extremes.of(query, candidate, any.position(), decorrelator.calls);
    if (extremes == null) {
      return anyPasses(
          query, new Expr.Compare(any.operator(), value.ref(), candidate.ref()), guard);
    }
    outer.joinSingle(
        new CorrelationLifter(query, outer, guard, ids).lift(extremes.aggregate()), guard);
    return extremes.any(value.ref(), any.operator());
  }

  private Expr isAmong(Column value, Plan query, Column candidate, Guard guard) {
    return outer.joinMark(
        new CorrelationLifter(query, outer, guard, ids).liftWith(query, candidate),
        List.of(new Plan.JoinKey(value, candidate, false)),
        guard);
  }

  /// True if the test is for some row, else NULL if it is for some row, else false.
  private Expr anyPasses(Plan query, Expr test, Guard guard) {
    boolean mayCopy =
        !Subqueries.isVolatile(query) && Plans.preorder(query).size() <= MAX_COPIED_NODES;
    boolean mayShare = guard.isNone() && Subqueries.outerColumns(query).isEmpty();
    if (!mayCopy && !mayShare || Exprs.isVolatile(test)) {
      Column passes = ids.newColumn("passes", SqlType.BOOLEAN);
      Plan tested = new Plan.Project(query, List.of(new Plan.Assignment(passes, test)));
      return isAmong(outer.column(Expr.TRUE), tested, passes, guard);
    }
    Plan rows = mayCopy ? query : outer.defineCopy("subquery", query).insteadOf(query);
    List<Expr> unknown = new ArrayList<>();
    for (Expr condition : RowTests.unknownCases(test, new HashSet<>(rows.output()))) {
      Plan found = new Plan.Filter(rows, condition);
      unknown.add(exists(Renaming.fresh(found, ids).apply(found), guard));
    }
    Expr someTrue = exists(new Plan.Filter(rows, test), guard);
    return new Expr.Or(
        List.of(someTrue, new Expr.And(List.of(BooleanLogic.or(unknown), BooleanLogic.NULL))));
  }

  /// Drops what cannot change whether there are rows.
  private static Plan withoutShaping(Plan query) {
    boolean keepsEmptiness =
        switch (query) {
          case Plan.Project _, Plan.Sort _, Plan.RowNumber _, Plan.Window _ -> true;
          case Plan.Limit limit -> limit.count() > 0 && limit.offset() == 0;
          case Plan.Aggregate aggregate -> !aggregate.keys().isEmpty();
          default -> false;
        };
    return keepsEmptiness ? withoutShaping(query.inputs().getFirst()) : query;
  }
}
