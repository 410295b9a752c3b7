package io.sluice.planner.rewrite;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.planner.scalar.BooleanLogic;
import io.sluice.planner.scalar.Disjunctions;
import io.sluice.planner.scalar.Simplifier;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/// Moves each conjunct as near to the scans as it can go.
///
/// A volatile one stays where it is. None passes a limit, a row number or a write, or enters a
/// recursion. A CTE that is not MATERIALIZED drops the rows that none of its readers wants.
/// Conjuncts that meet keep their order, the lower ones first.
public final class PushPredicates {
  /// Keeps a condition from doubling at each of many nested projections.
  private static final int MAX_GROWTH = 64;

  private static final int MAX_DEMAND_SIZE = 256;

  private final Simplifier simplifier;
  private final RowOrders sortOrders;

  /// For each CTE, what each of its readers demands, in terms of its definition.
  private final Map<Integer, List<Expr>> readers = new HashMap<>();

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
          through(aggregate, conjuncts, aggregate.keys(), Equality::respectsEquality);
      case Plan.Window window ->
          through(window, conjuncts, window.partition(), Equality::respectsEquality);
      case Plan.Expand expand -> through(expand, conjuncts, expand.input().output(), _ -> true);
      case Plan.Sort sort when sort.limit() == Plan.UNLIMITED ->
          Plans.mapInputs(node, input -> push(input, conjuncts));
      case Plan.UnionAll union -> throughUnion(union, conjuncts);
      case Plan.With with -> {
        Plan body = push(with.body(), conjuncts);
        yield Plans.withInputs(
            with, List.of(push(with.definition(), wantedBySomeReader(with)), body));
      }
      case Plan.CteScan scan -> {
        Renaming inDefinition = new Renaming(Nodes.zip(scan.output(), scan.sources()), Map.of());
        readers
            .computeIfAbsent(scan.cteId(), _ -> new ArrayList<>())
            .add(
                inDefinition.apply(
                    Exprs.and(conjuncts.stream().filter(BooleanLogic::cannotFail).toList())));
        yield filter(scan, conjuncts);
      }
      default -> filter(Plans.mapInputs(node, input -> push(input, List.of())), conjuncts);
    };
  }

  private List<Expr> wantedBySomeReader(Plan.With with) {
    List<Expr> demands = readers.getOrDefault(with.cteId(), List.of(Expr.TRUE));
    return with.materialization() == Plan.Materialization.ALWAYS
            || Plans.writes(with.definition())
            || demands.stream().mapToInt(Nodes::size).sum() > MAX_DEMAND_SIZE
        ? List.of()
        : Exprs.conjuncts(simplifier.predicate(BooleanLogic.or(demands)));
  }

  /// Passes the conjuncts that read only the columns, and what the others imply for them.
  private Plan through(
      Plan.Unary node, List<Expr> conjuncts, List<Column> columns, Predicate<Expr> mayPass) {
    Set<Column> available = new HashSet<>(columns);
    List<Expr> below = new ArrayList<>();
    List<Expr> above = new ArrayList<>();
    for (Expr term : conjuncts) {
      if (available.containsAll(Exprs.columns(term)) && mayPass.test(term)) {
        below.add(term);
        continue;
      }
      above.add(term);
      if (term instanceof Expr.Or disjunction) {
        Exprs.conjuncts(Disjunctions.impliedFor(disjunction, available)).stream()
            .filter(BooleanLogic::cannotFail)
            .forEach(below::add);
      }
    }
    return filter(Plans.mapInputs(node, input -> push(input, below)), above);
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
