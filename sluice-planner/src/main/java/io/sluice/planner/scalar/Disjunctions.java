package io.sluice.planner.scalar;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Finds in an OR what joins and scans can use.
public final class Disjunctions {
  private Disjunctions() {}

  /// What an OR of ANDs demands of the given columns alone, or TRUE.
  ///
  ///     (a1 AND b1) OR (a2 AND b2)  implies  a1 OR a2
  public static Expr impliedFor(Expr.Or disjunction, Set<Column> columns) {
    List<Expr> demands = new ArrayList<>();
    for (Expr branch : disjunction.terms()) {
      List<Expr> parts = new ArrayList<>();
      for (Expr term : Exprs.conjuncts(branch)) {
        if (columns.containsAll(Exprs.columns(term))) {
          parts.add(term);
        } else if (term instanceof Expr.Or nested) {
          parts.add(impliedFor(nested, columns));
        }
      }
      demands.add(BooleanLogic.and(parts));
    }
    return simplify(demands);
  }

  /// Takes common factors out, and gathers equalities into lists.
  ///
  ///     (a AND b) OR (a AND c)  =>  a AND (b OR c)
  ///     x = 1 OR x = 2          =>  x IN (1, 2)
  static Expr simplify(List<Expr> terms) {
    Expr flat = BooleanLogic.or(terms);
    if (!(flat instanceof Expr.Or(var branches))) {
      return flat;
    }
    List<Expr> first = Exprs.conjuncts(branches.getFirst());
    List<Expr> common = new ArrayList<>(first);
    branches.forEach(branch -> common.retainAll(Exprs.conjuncts(branch)));
    common.removeIf(Exprs::isVolatile);
    if (common.isEmpty()) {
      return gatherLists(branches);
    }
    List<Expr> remainders = new ArrayList<>();
    for (Expr branch : branches) {
      List<Expr> remainder = new ArrayList<>(Exprs.conjuncts(branch));
      remainder.removeAll(common);
      remainders.add(Exprs.and(remainder));
    }
    // A factor that can fail does not overtake the terms that may have been guarding it.
    int leading = 0;
    while (leading < common.size() && common.get(leading).equals(first.get(leading))) {
      leading++;
    }
    List<Expr> factors = new ArrayList<>(common.subList(0, leading));
    common.stream().filter(BooleanLogic::cannotFail).forEach(factors::add);
    factors.add(simplify(remainders));
    common.removeAll(factors);
    factors.addAll(common);
    return BooleanLogic.and(factors);
  }

  private static Expr gatherLists(List<Expr> branches) {
    Map<Column, List<Expr>> lists = new HashMap<>();
    Map<Column, Integer> places = new LinkedHashMap<>();
    List<Expr> kept = new ArrayList<>();
    for (Expr branch : branches) {
      if (branch
              instanceof Expr.Compare(var operator, Expr.ColumnRef(var column), Expr.Literal value)
          && operator == Comparison.EQUAL) {
        lists.computeIfAbsent(column, _ -> new ArrayList<>()).add(value);
        if (places.putIfAbsent(column, kept.size()) != null) {
          continue;
        }
      }
      kept.add(branch);
    }
    places.forEach(
        (column, place) -> {
          List<Expr> values = requireNonNull(lists.get(column));
          if (values.size() > 1) {
            kept.set(place, new Expr.InList(column.ref(), values));
          }
        });
    return BooleanLogic.or(kept);
  }
}
