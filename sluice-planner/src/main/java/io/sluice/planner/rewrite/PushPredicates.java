package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.planner.scalar.BooleanLogic;
import io.sluice.planner.scalar.Simplifier;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// Moves each conjunct as near to the scans as it can go.
///
/// A volatile one stays where it is. None passes a limit, a row number or a write, or enters a
/// CTE's definition. Conjuncts that meet keep their order, the lower ones first.
public final class PushPredicates {
  /// Keeps a condition from doubling at each of many nested projections.
  private static final int MAX_GROWTH = 64;

  private final Simplifier simplifier;
  private final RowOrders sortOrders;

  private PushPredicates(Simplifier simplifier, RowOrders sortOrders) {
    this.simplifier = simplifier;
    this.sortOrders = sortOrders;
  }

  public static Plan apply(Plan plan, Simplifier simplifier) {
    return new PushPredicates(simplifier, new RowOrders(plan, false)).push(plan, List.of());
  }

  private Plan push(Plan node, List<Expr> conjuncts) {
    return switch (node) {
      case Plan.Filter(var input, var predicate) -> {
        List<Expr> movable = new ArrayList<>();
        List<Expr> fixed = new ArrayList<>();
        Exprs.conjuncts(predicate)
            .forEach(term -> (Exprs.isVolatile(term) ? fixed : movable).add(term));
        movable.addAll(conjuncts);
        yield filter(push(input, movable), fixed);
      }
      case Plan.Project project -> throughProject(project, conjuncts);
      case Plan.Join join -> throughJoin(join, conjuncts);
      case Plan.Aggregate aggregate when !aggregate.keys().isEmpty() ->
          through(aggregate, conjuncts, wholeGroups(aggregate.keys()));
      case Plan.Window window -> through(window, conjuncts, wholeGroups(window.partition()));
      case Plan.Expand expand ->
          through(
              expand,
              conjuncts,
              term -> Collections.disjoint(Exprs.columns(term), Nodes.defined(expand)));
      case Plan.Sort sort when sort.limit() == Plan.UNLIMITED ->
          Plans.mapInputs(node, input -> push(input, conjuncts));
      case Plan.UnionAll union -> throughUnion(union, conjuncts);
      case Plan.With with ->
          Plans.withInputs(
              with, List.of(push(with.definition(), List.of()), push(with.body(), conjuncts)));
      default -> filter(Plans.mapInputs(node, input -> push(input, List.of())), conjuncts);
    };
  }

  private Plan through(Plan.Unary node, List<Expr> conjuncts, Predicate<Expr> passes) {
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    conjuncts.forEach(term -> (passes.test(term) ? below : above).add(term));
    return filter(Plans.mapInputs(node, input -> push(input, below)), above);
  }

  /// Whether a conjunct keeps or drops all the rows that have equal keys.
  private static Predicate<Expr> wholeGroups(List<Column> keys) {
    return term -> keys.containsAll(Exprs.columns(term)) && Equality.respectsEquality(term);
  }

  private Plan throughProject(Plan.Project project, List<Expr> conjuncts) {
    Map<Column, Expr> definitions = Nodes.definitions(project);
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr term : conjuncts) {
      if (Collections.disjoint(definitions.keySet(), Exprs.columns(term))) {
        below.add(term);
        continue;
      }
      Expr inlined = Exprs.substitute(term, definitions);
      if (Exprs.isVolatile(inlined)
          || Nodes.size(inlined) > Math.max(MAX_GROWTH, Nodes.size(term))) {
        above.add(term);
      } else {
        below.addAll(Exprs.conjuncts(simplifier.predicate(inlined)));
      }
    }
    return filter(new Plan.Project(push(project.input(), below), project.assignments()), above);
  }

  private Plan throughUnion(Plan.UnionAll union, List<Expr> conjuncts) {
    List<Plan> branches = new ArrayList<>();
    for (Plan branch : union.inputs()) {
      Map<Column, Expr> sources = Nodes.branchColumns(union, branches.size());
      branches.add(push(branch, Nodes.map(conjuncts, term -> Exprs.substitute(term, sources))));
    }
    return Plans.withInputs(union, branches);
  }

  private Plan throughJoin(Plan.Join join, List<Expr> conjuncts) {
    // A semi join promises no order, and an ORDER BY below a WHERE has to be kept.
    Plan filtering = sortOrders.mustKeep(join) ? null : FilteringJoins.replacement(join, conjuncts);
    if (filtering != null) {
      return push(filtering, conjuncts);
    }
    JoinPredicates placed = new JoinPredicates(join, conjuncts);
    return filter(
        Nodes.rejoin(
            join,
            push(join.left(), placed.left),
            push(join.right(), placed.right),
            BooleanLogic.and(placed.residual)),
        placed.above);
  }

  private static Plan filter(Plan input, List<Expr> conjuncts) {
    if (!conjuncts.isEmpty() && input instanceof Plan.Filter(var below, var predicate)) {
      return filter(below, List.of(predicate, Exprs.and(conjuncts)));
    }
    return Nodes.filter(input, Exprs.conjuncts(BooleanLogic.and(conjuncts)));
  }
}
