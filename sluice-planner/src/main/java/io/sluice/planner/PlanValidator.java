package io.sluice.planner;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.rewrite.SplitDistinctAggregates;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Finds the mistakes that a rewrite can make. Each check returns true or raises XX000, so that it
/// can stand in an `assert`.
final class PlanValidator {
  private final String pass;
  private final Set<Plan> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Column> defined = new HashSet<>();
  private final Map<Integer, Plan> ctesInScope = new HashMap<>();

  private PlanValidator(String pass) {
    this.pass = pass;
  }

  static boolean isValid(Plan plan, String pass) {
    new PlanValidator(pass).check(plan, List.of());
    return true;
  }

  /// What the executor needs beyond a valid plan.
  static boolean isExecutable(Plan plan) {
    PlanValidator validator = new PlanValidator("the last pass");
    for (Plan node : Plans.preorder(plan)) {
      validator.require(
          Nodes.exprs(node).stream().noneMatch(Subqueries::occurIn), "a subquery remains", node);
      validator.require(!(node instanceof Plan.GroupingSets), "grouping sets remain", node);
      Set<Column> reads = Nodes.reads(node);
      node.inputs().forEach(input -> input.output().forEach(reads::remove));
      validator.require(reads.isEmpty(), "a lateral reference remains", node);
      if (node instanceof Plan.Aggregate aggregate) {
        validator.require(
            aggregate.calls().stream().noneMatch(SplitDistinctAggregates::isSplit),
            "DISTINCT remains",
            node);
      }
    }
    return true;
  }

  private void check(Plan node, List<Column> outer) {
    require(seen.add(node), "the node stands in the plan twice", node);
    for (Column column : Nodes.defined(node)) {
      require(defined.add(column), column + " is defined twice", node);
    }
    if (node instanceof Plan.With with) {
      check(with.definition(), outer);
      ctesInScope.put(with.cteId(), with.definition());
      check(with.body(), outer);
      ctesInScope.remove(with.cteId());
      return;
    }
    List<Column> visible = new ArrayList<>(outer);
    for (Plan input : node.inputs()) {
      check(input, node instanceof Plan.Join ? visible : outer);
      visible.addAll(input.output());
    }
    requireAmong(Nodes.reads(node), visible, node);
    Nodes.exprs(node).forEach(expr -> checkExpr(expr, visible, node));
    require(
        node instanceof Plan.Output || Set.copyOf(node.output()).size() == node.output().size(),
        "a column is put out twice",
        node);
    checkShape(node);
  }

  private void checkShape(Plan node) {
    switch (node) {
      case Plan.Filter filter -> requireBoolean(filter.predicate(), node);
      case Plan.Project project ->
          project
              .assignments()
              .forEach(a -> requireType(a.value().type(), a.column().type(), node));
      case Plan.Join join -> checkJoin(join);
      case Plan.UnionAll union -> {
        for (int i = 0; i < union.inputs().size(); i++) {
          checkSources(union.sources().get(i), union.inputs().get(i), node);
        }
      }
      case Plan.Recursive recursive -> checkRecursive(recursive);
      case Plan.CteScan scan -> {
        Plan definition = ctesInScope.get(scan.cteId());
        require(definition != null, "the CTE is not in scope", node);
        checkSources(scan.sources(), requireNonNull(definition), node);
      }
      default -> {}
    }
  }

  private void checkSources(List<Column> sources, Plan input, Plan node) {
    requireAmong(sources, input.output(), node);
    require(Column.types(sources).equals(Column.types(node.output())), "source types differ", node);
  }

  private void checkRecursive(Plan.Recursive node) {
    checkSources(node.seedSources(), node.seed(), node);
    checkSources(node.stepSources(), node.step(), node);
    List<List<SqlType>> read =
        Subqueries.allNodes(node.step()).stream()
            .filter(each -> each instanceof Plan.WorkScan work && work.cteId() == node.cteId())
            .map(work -> Column.types(work.output()))
            .toList();
    require(
        read.equals(List.of(Column.types(node.output()))),
        "the step lacks its one work scan",
        node);
  }

  private void checkJoin(Plan.Join join) {
    requireBoolean(join.residual(), join);
    for (Plan.JoinKey key : join.keys()) {
      requireAmong(List.of(key.left()), join.left().output(), join);
      requireAmong(List.of(key.right()), join.right().output(), join);
      require(
          Equality.areHeldAlike(key.left().type(), key.right().type()), "key types differ", join);
    }
    JoinKind kind = join.kind();
    boolean isMark = kind == JoinKind.MARK || kind == JoinKind.NULL_AWARE_MARK;
    boolean isNullAware = kind == JoinKind.NULL_AWARE_MARK || kind == JoinKind.NULL_AWARE_ANTI;
    require(isMark == (join.mark() != null), "the mark does not suit the kind", join);
    require(!isNullAware || !join.keys().isEmpty(), "a null-aware join has no key", join);
  }

  private void checkExpr(Expr expr, List<Column> visible, Plan node) {
    switch (expr) {
      case Expr.Compare(_, var left, var right) ->
          require(
              left.type().kind() == right.type().kind()
                  || Equality.areHeldAlike(left.type(), right.type()),
              left.type() + " is compared with " + right.type(),
              node);
      case Expr.And _, Expr.Or _, Expr.Not _ ->
          Exprs.children(expr).forEach(term -> requireBoolean(term, node));
      case Expr.Case(var branches, _) ->
          branches.forEach(when -> requireType(when.result().type(), expr.type(), node));
      case Expr.Coalesce(var arguments) ->
          arguments.forEach(argument -> requireType(argument.type(), expr.type(), node));
      case Expr.Subquery subquery -> {
        // The binder may use one subquery twice, as BETWEEN does, so each is a tree of its own.
        PlanValidator inner = new PlanValidator(pass);
        inner.ctesInScope.putAll(ctesInScope);
        inner.check(subquery.query(), visible);
      }
      default -> {}
    }
    Exprs.children(expr).forEach(child -> checkExpr(child, visible, node));
  }

  private void requireAmong(Collection<Column> columns, List<Column> available, Plan node) {
    Map<Column, SqlType> types = new HashMap<>();
    available.forEach(column -> types.put(column, column.type()));
    for (Column column : columns) {
      require(column.type().equals(types.get(column)), column + " is not available", node);
    }
  }

  private void requireBoolean(Expr predicate, Plan node) {
    requireType(predicate.type(), SqlType.BOOLEAN, node);
  }

  private void requireType(SqlType actual, SqlType expected, Plan node) {
    require(actual.equals(expected), actual + " stands for " + expected, node);
  }

  private void require(boolean holds, String problem, Plan node) {
    if (!holds) {
      throw new SluiceException(
          SqlState.INTERNAL_ERROR,
          "invalid %s after \"%s\": %s".formatted(node.getClass().getSimpleName(), pass, problem));
    }
  }
}
