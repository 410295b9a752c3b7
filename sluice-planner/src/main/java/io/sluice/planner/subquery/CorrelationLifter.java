package io.sluice.planner.subquery;

import io.sluice.data.error.SluiceException;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.Position;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Lifts all that mentions the outer row out of a plan that has no subqueries left.
final class CorrelationLifter {
  private final Set<Column> outer;
  private final Position position;
  private final Ids ids;

  CorrelationLifter(Plan query, Position position, Ids ids) {
    this.outer = Subqueries.outerColumns(query);
    this.position = position;
    this.ids = ids;
    if (!outer.isEmpty() && Subqueries.isVolatile(query)) {
      throw unsupported("with a volatile function");
    }
  }

  Lifted lift(Plan node) {
    if (!isCorrelated(node)) {
      return new Lifted(node, List.of(), Map.of());
    }
    return switch (node) {
      case Plan.Filter(var input, var predicate) -> filter(lift(input), predicate);
      case Plan.Project project -> project(lift(project.input()), project);
      case Plan.Sort sort when sort.limit() == Plan.UNLIMITED -> lift(sort.input());
      case Plan.Join join -> join(join);
      case Plan.Aggregate aggregate when !aggregate.keys().isEmpty() -> group(aggregate);
      case Plan.With with when !isCorrelated(with.definition()) -> {
        Lifted body = lift(with.body());
        yield body.withPlan(Plans.withInputs(with, List.of(with.definition(), body.plan())));
      }
      case Plan.Aggregate _ -> throw unsupported("with a nested aggregate");
      case Plan.With _ -> throw unsupported("with a materialized WITH query");
      case Plan.Limit _, Plan.Sort _ -> throw unsupported("with LIMIT or OFFSET");
      case Plan.RowNumber _ -> throw unsupported("with a window function");
      default -> throw unsupported("with UNION ALL or VALUES");
    };
  }

  /// Also defers a select list that does not mention the outer row, so that it fails only for the
  /// rows that ask for it.
  Lifted liftWithSelectList(Plan node) {
    return node instanceof Plan.Project project && !Subqueries.isVolatile(project)
        ? project(lift(project.input()), project)
        : lift(node);
  }

  /// Also groups by whatever the outer row fixes. An outer row for which the aggregate's input is
  /// empty then finds no group, even if the aggregate had no keys.
  Lifted group(Plan.Aggregate aggregate) {
    Lifted input = materialize(lift(aggregate.input()), Nodes.reads(aggregate));
    Set<Column> keys = new LinkedHashSet<>(aggregate.keys());
    List<Plan.Assignment> computedKeys = new ArrayList<>();
    List<Expr> predicates = new ArrayList<>();
    for (Expr term : input.predicates()) {
      if (Exprs.columns(term).stream()
          .allMatch(c -> outer.contains(c) || aggregate.keys().contains(c))) {
        predicates.add(term);
      } else if (Equality.across(term, outer::contains)
          instanceof Equality(var fixed, var inner, var nullsEqual)) {
        Column key = Nodes.columnFor(inner, computedKeys, ids);
        keys.add(key);
        predicates.add(new Equality(fixed, key.ref(), nullsEqual).toExpr());
      } else {
        throw unsupported("that aggregates under a condition other than equality");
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

  /// Makes the plan put out the columns, which must not depend on the outer row.
  Lifted materialize(Lifted lifted, Collection<Column> columns) {
    Map<Column, Expr> deferred = new LinkedHashMap<>(lifted.deferred());
    List<Plan.Assignment> added = new ArrayList<>();
    for (Column column : columns) {
      if (mentionsOuter(lifted.resolve(column.ref()))) {
        throw unsupported("that groups, aggregates or looks up a value of the outer row");
      }
      Expr value = deferred.remove(column);
      if (value != null) {
        added.add(new Plan.Assignment(column, value));
      }
    }
    return new Lifted(Nodes.extend(lifted.plan(), added), lifted.predicates(), deferred);
  }

  boolean mentionsOuter(Expr expr) {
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

  private Lifted join(Plan.Join join) {
    Lifted left = materialize(lift(join.left()), Nodes.map(join.keys(), Plan.JoinKey::left));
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
    if (mentionsOuter(condition)
        || isCorrelated(join.kind() == JoinKind.FULL ? join : join.right())) {
      throw unsupported("that uses the outer row in an outer join or a deeper subquery");
    }
    return left.withPlan(Nodes.rejoin(join, left.plan(), join.right(), condition));
  }

  private boolean isCorrelated(Plan node) {
    return !outer.isEmpty() && !Subqueries.outerColumns(node).isEmpty();
  }

  private SluiceException unsupported(String detail) {
    return SluiceException.unsupported("a correlated subquery " + detail).at(position.offset());
  }
}
