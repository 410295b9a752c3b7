package io.sluice.planner.subquery;

import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Lifts all that mentions the outer row out of a plan that has no subqueries left. Where a node
/// stands in the way, that part is computed for a [Domain] instead.
///
/// Columns of queries further out count as constants here, and have their turn later.
final class CorrelationLifter {
  private static final int MAX_DEFERRED_SIZE = 1_000;

  private final OuterRows outerRows;
  private final Set<Column> outer;
  private final Guard guard;
  private final boolean isVolatile;
  private final Ids ids;
  private @Nullable Domain domain;

  CorrelationLifter(Plan query, OuterRows outerRows, Guard guard, Ids ids) {
    this.outerRows = outerRows;
    this.guard = guard;
    this.ids = ids;
    outer = Subqueries.outerColumns(query);
    if (!outer.isEmpty()) {
      outer.retainAll(new HashSet<>(outerRows.plan().output()));
    }
    isVolatile = !outer.isEmpty() && Subqueries.isVolatile(query);
  }

  Lifted lift(Plan node) {
    if (mustWaitForOuterRows(node)) {
      return throughDomain(node);
    }
    if (!isCorrelated(node)) {
      return new Lifted(node, List.of(), Map.of());
    }
    Lifted lifted =
        switch (node) {
          case Plan.Filter(var input, var predicate) -> filter(lift(input), predicate);
          case Plan.Project project -> unlessBloated(project(lift(project.input()), project));
          case Plan.Sort sort when sort.limit() == Plan.UNLIMITED -> lift(sort.input());
          case Plan.Join join -> join(join);
          case Plan.Aggregate aggregate when !aggregate.keys().isEmpty() -> group(aggregate);
          case Plan.With with when !isCorrelated(with.definition()) -> {
            Lifted body = lift(with.body());
            yield body.withPlan(Plans.withInputs(with, List.of(with.definition(), body.plan())));
          }
          default -> null;
        };
    return lifted == null ? throughDomain(node) : lifted;
  }

  /// Also defers a select list that does not mention the outer row, so that it fails only for the
  /// rows that ask for it.
  Lifted liftWithSelectList(Plan node) {
    return node instanceof Plan.Project project && !Subqueries.isVolatile(project)
        ? project(lift(project.input()), project)
        : lift(node);
  }

  /// Makes the lifted plan put out the column.
  Lifted liftWith(Plan node, Column column) {
    Lifted lifted = materialize(lift(node), List.of(column));
    return lifted == null ? throughDomain(node) : lifted;
  }

  /// Also groups by whatever the outer row fixes. An outer row for which the aggregate's input is
  /// empty then finds no group, even if the aggregate had no keys.
  Lifted group(Plan.Aggregate aggregate) {
    Lifted lifted = mustWaitForOuterRows(aggregate) ? null : groupByEqualities(aggregate);
    return lifted == null ? domain().joinBack(pusher(aggregate).groups(aggregate)) : lifted;
  }

  private @Nullable Lifted groupByEqualities(Plan.Aggregate aggregate) {
    Lifted input = materialize(lift(aggregate.input()), Nodes.reads(aggregate));
    if (input == null) {
      return null;
    }
    Set<Column> keys = new LinkedHashSet<>(aggregate.keys());
    List<Plan.Assignment> computedKeys = new ArrayList<>();
    List<Expr> predicates = new ArrayList<>();
    for (Expr term : input.predicates()) {
      if (Exprs.columns(term).stream()
          .allMatch(
              c ->
                  outer.contains(c)
                      || aggregate.keys().contains(c) && Equality.isIdentity(c.type()))) {
        predicates.add(term);
      } else if (Equality.across(term, outer::contains)
          instanceof Equality(var fixed, var inner, var nullsEqual)) {
        Column key = Nodes.columnFor(inner, computedKeys, ids);
        keys.add(key);
        predicates.add(new Equality(fixed, key.ref(), nullsEqual).toExpr());
      } else {
        return null;
      }
    }
    Plan grouped =
        new Plan.Aggregate(
            Nodes.extend(input.plan(), computedKeys),
            List.copyOf(keys),
            aggregate.calls(),
            aggregate.phase());
    return new Lifted(grouped, predicates, Map.of());
  }

  /// Makes the plan put out the columns. Null if one depends on the outer row.
  private @Nullable Lifted materialize(Lifted lifted, Collection<Column> columns) {
    Map<Column, Expr> deferred = new LinkedHashMap<>(lifted.deferred());
    List<Plan.Assignment> added = new ArrayList<>();
    for (Column column : columns) {
      if (mentionsOuter(lifted.resolve(column.ref()))) {
        return null;
      }
      Expr value = deferred.remove(column);
      if (value != null) {
        added.add(new Plan.Assignment(column, value));
      }
    }
    return new Lifted(Nodes.extend(lifted.plan(), added), lifted.predicates(), deferred);
  }

  /// Whether running the plan on its own would show, by its errors or its volatile calls.
  private boolean mustWaitForOuterRows(Plan node) {
    return isVolatile || !guard.isNone() && Hazards.occurIn(node);
  }

  private Lifted throughDomain(Plan node) {
    return domain().joinBack(pusher(node).push(node, false));
  }

  private DomainPusher pusher(Plan node) {
    return new DomainPusher(domain(), node, !guard.isNone(), ids);
  }

  private Domain domain() {
    if (domain == null) {
      domain = new Domain(outerRows, outer, guard, isVolatile, ids);
      outer.addAll(domain.outerKeys);
    }
    return domain;
  }

  private boolean mentionsOuter(Expr expr) {
    return !Collections.disjoint(Exprs.columns(expr), outer);
  }

  private Lifted filter(Lifted input, Expr predicate) {
    List<Expr> lifted = new ArrayList<>(input.predicates());
    List<Expr> local = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(input.resolve(predicate))) {
      (mentionsOuter(term) ? lifted : local).add(term);
    }
    return new Lifted(Nodes.filter(input.plan(), local), lifted, input.deferred());
  }

  private static Lifted project(Lifted input, Plan.Project project) {
    Map<Column, Expr> deferred = new LinkedHashMap<>(input.deferred());
    Nodes.definitions(project)
        .forEach((column, value) -> deferred.put(column, input.resolve(value)));
    return new Lifted(input.plan(), input.predicates(), deferred);
  }

  /// Deferred values are written out in full, which could double them at each of many projections.
  private static @Nullable Lifted unlessBloated(Lifted lifted) {
    return lifted.deferred().values().stream()
            .anyMatch(value -> Nodes.size(value) > MAX_DEFERRED_SIZE)
        ? null
        : lifted;
  }

  private @Nullable Lifted join(Plan.Join join) {
    if (join.kind() == JoinKind.FULL
        || join.kind() != JoinKind.INNER && isCorrelated(join.right())) {
      return null;
    }
    Lifted left = materialize(lift(join.left()), Nodes.map(join.keys(), Plan.JoinKey::left));
    if (left == null) {
      return null;
    }
    if (join.kind() == JoinKind.INNER) {
      Lifted right = lift(join.right());
      List<Expr> predicates = new ArrayList<>(left.predicates());
      predicates.addAll(right.predicates());
      Map<Column, Expr> deferred = new LinkedHashMap<>(left.deferred());
      deferred.putAll(right.deferred());
      Plan pairs = Nodes.rejoin(join, left.plan(), right.plan(), Expr.TRUE);
      return filter(new Lifted(pairs, predicates, deferred), join.residual());
    }
    Expr condition = left.resolve(join.residual());
    return mentionsOuter(condition)
        ? null
        : left.withPlan(Nodes.rejoin(join, left.plan(), join.right(), condition));
  }

  private boolean isCorrelated(Plan node) {
    return !outer.isEmpty() && !Collections.disjoint(Subqueries.outerColumns(node), outer);
  }
}
