package io.sluice.planner.tree;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/// The walks that also enter the plans of subqueries.
public final class Subqueries {
  private Subqueries() {}

  public static boolean occurIn(Expr expr) {
    return Exprs.anyMatch(expr, Expr.Subquery.class::isInstance);
  }

  public static List<Plan> allNodes(Plan plan) {
    List<Plan> nodes = new ArrayList<>();
    for (Plan node : Plans.preorder(plan)) {
      nodes.add(node);
      Nodes.exprs(node)
          .forEach(expr -> in(expr).forEach(sub -> nodes.addAll(allNodes(sub.query()))));
    }
    return nodes;
  }

  /// Rewrites every node, after its inputs and subqueries.
  public static Plan rewriteUp(Plan plan, UnaryOperator<Plan> rule) {
    return Nodes.rewriteUp(
        plan,
        node ->
            rule.apply(
                Nodes.exprs(node).stream().anyMatch(Subqueries::occurIn)
                    ? Nodes.mapExprs(
                        node, expr -> mapQueries(expr, query -> rewriteUp(query, rule)))
                    : node));
  }

  public static Expr substitute(Expr expr, Map<Column, Expr> replacements) {
    UnaryOperator<Plan> rule =
        node -> Nodes.mapExprs(node, inner -> Exprs.substitute(inner, replacements));
    return mapQueries(Exprs.substitute(expr, replacements), query -> rewriteUp(query, rule));
  }

  /// The columns that the plan takes from enclosing queries.
  public static Set<Column> outerColumns(Plan plan) {
    Set<Column> columns = new LinkedHashSet<>();
    List<Plan> nodes = allNodes(plan);
    nodes.forEach(node -> columns.addAll(Nodes.reads(node)));
    nodes.forEach(node -> Nodes.defined(node).forEach(columns::remove));
    return columns;
  }

  /// The columns that the expression reads, itself or through its subqueries.
  public static Set<Column> columns(Expr expr) {
    Set<Column> columns = Exprs.columns(expr);
    in(expr).forEach(subquery -> columns.addAll(outerColumns(subquery.query())));
    return columns;
  }

  public static boolean isVolatile(Plan plan) {
    return allNodes(plan).stream()
        .anyMatch(node -> Nodes.exprs(node).stream().anyMatch(Exprs::isVolatile));
  }

  public static Expr.Subquery withQuery(Expr.Subquery subquery, Plan query) {
    return switch (subquery) {
      case Expr.ScalarSubquery(_, var position) -> new Expr.ScalarSubquery(query, position);
      case Expr.Exists(_, var position) -> new Expr.Exists(query, position);
      case Expr.AnySubquery(var value, var operator, _, var position) ->
          new Expr.AnySubquery(value, operator, query, position);
    };
  }

  private static Expr mapQueries(Expr expr, UnaryOperator<Plan> mapper) {
    Expr mapped = Exprs.mapChildren(expr, child -> mapQueries(child, mapper));
    return mapped instanceof Expr.Subquery subquery
        ? withQuery(subquery, mapper.apply(subquery.query()))
        : mapped;
  }

  private static List<Expr.Subquery> in(Expr expr) {
    List<Expr.Subquery> found = new ArrayList<>();
    if (expr instanceof Expr.Subquery subquery) {
      found.add(subquery);
    }
    Exprs.children(expr).forEach(child -> found.addAll(in(child)));
    return found;
  }
}
