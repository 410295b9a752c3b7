package io.sluice.plan;

import io.sluice.plan.function.Volatility;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// Walks and rebuilds expressions. None of these enters a subquery's plan.
public final class Exprs {
  private Exprs() {}

  public static List<Expr> children(Expr expr) {
    if (expr instanceof Expr.ColumnRef || expr instanceof Expr.Literal) {
      return List.of();
    }
    List<Expr> children = new ArrayList<>();
    mapChildren(
        expr,
        child -> {
          children.add(child);
          return child;
        });
    return children;
  }

  public static Expr mapChildren(Expr expr, UnaryOperator<Expr> mapper) {
    return switch (expr) {
      case Expr.ColumnRef _, Expr.Literal _, Expr.ScalarSubquery _, Expr.Exists _ -> expr;
      case Expr.Call(var function, var arguments, var type, var volatility, var position) ->
          new Expr.Call(function, map(arguments, mapper), type, volatility, position);
      case Expr.Cast(var input, var type, var isExplicit, var position) ->
          new Expr.Cast(mapper.apply(input), type, isExplicit, position);
      case Expr.Compare(var operator, var left, var right) ->
          new Expr.Compare(operator, mapper.apply(left), mapper.apply(right));
      case Expr.And(var terms) -> new Expr.And(map(terms, mapper));
      case Expr.Or(var terms) -> new Expr.Or(map(terms, mapper));
      case Expr.Not(var input) -> new Expr.Not(mapper.apply(input));
      case Expr.IsNull(var input) -> new Expr.IsNull(mapper.apply(input));
      case Expr.InList(var value, var candidates) ->
          new Expr.InList(mapper.apply(value), map(candidates, mapper));
      case Expr.Case(var branches, var otherwise) ->
          new Expr.Case(
              branches.stream()
                  .map(
                      when ->
                          new Expr.When(
                              mapper.apply(when.condition()), mapper.apply(when.result())))
                  .toList(),
              mapper.apply(otherwise));
      case Expr.Coalesce(var arguments) -> new Expr.Coalesce(map(arguments, mapper));
      case Expr.AnySubquery(var value, var operator, var query, var position) ->
          new Expr.AnySubquery(mapper.apply(value), operator, query, position);
    };
  }

  public static boolean anyMatch(Expr expr, Predicate<Expr> test) {
    if (test.test(expr)) {
      return true;
    }
    for (Expr child : children(expr)) {
      if (anyMatch(child, test)) {
        return true;
      }
    }
    return false;
  }

  public static boolean isVolatile(Expr expr) {
    return anyMatch(
        expr, part -> part instanceof Expr.Call call && call.volatility() == Volatility.VOLATILE);
  }

  /// The columns that the expressions read, in order of first use.
  public static Set<Column> columns(List<? extends Expr> exprs) {
    Set<Column> columns = new LinkedHashSet<>();
    exprs.forEach(expr -> collectColumns(expr, columns));
    return columns;
  }

  public static Set<Column> columns(Expr expr) {
    return columns(List.of(expr));
  }

  public static Expr substitute(Expr expr, Map<Column, ? extends Expr> replacements) {
    if (expr instanceof Expr.ColumnRef(Column column)) {
      Expr replacement = replacements.get(column);
      return replacement == null ? expr : replacement;
    }
    return mapChildren(expr, child -> substitute(child, replacements));
  }

  /// The terms that must all hold; none for TRUE.
  public static List<Expr> conjuncts(Expr predicate) {
    if (predicate instanceof Expr.And(var terms)) {
      return terms.stream().flatMap(term -> conjuncts(term).stream()).toList();
    }
    return predicate.equals(Expr.TRUE) ? List.of() : List.of(predicate);
  }

  public static Expr and(List<Expr> terms) {
    return switch (terms.size()) {
      case 0 -> Expr.TRUE;
      case 1 -> terms.getFirst();
      default -> new Expr.And(List.copyOf(terms));
    };
  }

  public static Expr or(List<Expr> terms) {
    return switch (terms.size()) {
      case 0 -> Expr.FALSE;
      case 1 -> terms.getFirst();
      default -> new Expr.Or(List.copyOf(terms));
    };
  }

  private static void collectColumns(Expr expr, Set<Column> columns) {
    if (expr instanceof Expr.ColumnRef(Column column)) {
      columns.add(column);
    } else {
      children(expr).forEach(child -> collectColumns(child, columns));
    }
  }

  /// A loop, as a stream would take ten frames of the stack for each level of an expression.
  private static List<Expr> map(List<Expr> exprs, UnaryOperator<Expr> mapper) {
    Expr[] mapped = new Expr[exprs.size()];
    for (int i = 0; i < mapped.length; i++) {
      mapped[i] = mapper.apply(exprs.get(i));
    }
    return List.of(mapped);
  }
}
