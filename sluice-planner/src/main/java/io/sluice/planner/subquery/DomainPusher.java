package io.sluice.planner.subquery;

import static java.util.Objects.requireNonNull;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.RowOrders;
import io.sluice.plan.SortKey;
import io.sluice.planner.tree.AggregateCalls;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Renaming;
import io.sluice.planner.tree.Uniqueness;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/// Computes any subquery for a whole [Domain] at once, after Neumann and Kemper's "Unnesting
/// Arbitrary Queries". The domain is joined to the topmost parts that do not depend on it, and each
/// node above them keeps the domain's rows apart by their keys.
///
/// The plan has no subqueries and no RIGHT joins left.
final class DomainPusher {
  private final Domain domain;
  private final boolean isGuarded;
  private final Ids ids;
  private final Set<Plan> dependent = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Integer> dependentCtes = new HashSet<>();
  private final Map<Integer, Dependent> definitions = new HashMap<>();

  /// @param isGuarded whether errors must wait for a row of the domain
  DomainPusher(Domain domain, Plan root, boolean isGuarded, Ids ids) {
    this.domain = domain;
    this.isGuarded = isGuarded;
    this.ids = ids;
    mark(root);
  }

  private boolean needsDomain(Plan node) {
    return domain.isReadBy(node)
        || domain.isByRow && Nodes.exprs(node).stream().anyMatch(Exprs::isVolatile)
        || isGuarded && Hazards.occurAt(node)
        || node instanceof Plan.CteScan scan && dependentCtes.contains(scan.cteId())
        || node instanceof Plan.WorkScan work && dependentCtes.contains(work.cteId());
  }

  private boolean mark(Plan node) {
    boolean depends = needsDomain(node);
    for (Plan input : node.inputs()) {
      depends |= mark(input);
      if (node instanceof Plan.With with && dependent.contains(with.definition())) {
        dependentCtes.add(with.cteId());
      }
    }
    if (depends
        && node instanceof Plan.Recursive recursive
        && dependentCtes.add(recursive.cteId())) {
      mark(recursive.step());
    }
    if (depends) {
      dependent.add(node);
    }
    return depends;
  }

  /// @param isOrdered whether something above can see the order of the rows
  Dependent push(Plan node, boolean isOrdered) {
    if (!dependent.contains(node)) {
      return forEachKey(node, isOrdered);
    }
    return switch (node) {
      case Plan.Values values -> values(values);
      case Plan.CteScan scan -> cteScan(scan);
      case Plan.WorkScan(var id, var name, var output) -> {
        List<Column> keys = newKeys();
        yield domain.keyed(new Plan.WorkScan(id, name, Nodes.concat(output, keys)), keys);
      }
      case Plan.Filter filter -> filter(ownTermsFirst(filter), isOrdered);
      case Plan.Project project -> {
        Dependent input = input(project, isOrdered);
        Plan.Project resolved = (Plan.Project) resolve(project, input);
        yield input.withPlan(Nodes.extend(input.plan(), Nodes.computed(resolved)));
      }
      case Plan.Join join -> join(join, isOrdered && join.kind().keepsLeftOrder());
      case Plan.Aggregate aggregate ->
          aggregate.keys().isEmpty() ? total(aggregate) : groups(aggregate);
      case Plan.Window window -> window(window);
      case Plan.Expand expand -> expand(expand, isOrdered);
      case Plan.Sort sort -> {
        Dependent input = input(sort, false);
        yield limit(input.withOrder(((Plan.Sort) input.resolve(sort)).keys()), sort.limit(), 0);
      }
      case Plan.Limit(var input, var count, var offset) -> limit(push(input, true), count, offset);
      case Plan.RowNumber(var input, var number) -> push(input, true).numbered(number);
      case Plan.UnionAll union -> union(union, isOrdered);
      case Plan.Recursive recursive -> recursive(recursive, isOrdered);
      case Plan.With with -> with(with, isOrdered);
      default -> throw new IllegalArgumentException("not part of a subquery: " + node.getClass());
    };
  }

  /// The aggregate, without a row for the keys for which its input is empty.
  Dependent groups(Plan.Aggregate aggregate) {
    Dependent input = input(aggregate, false);
    Plan.Aggregate own = (Plan.Aggregate) input.resolve(aggregate);
    return domain.keyed(
        new Plan.Aggregate(
            input.plan(), Nodes.union(input.keys(), own.keys()), own.calls(), own.phase()),
        input.keys());
  }

  private Dependent total(Plan.Aggregate aggregate) {
    List<Plan.Assignment> results = new ArrayList<>();
    Dependent groups = groups(aggregate);
    Plan found = AggregateCalls.restoringEmptyValues((Plan.Aggregate) groups.plan(), results, ids);
    Dependent all = domain.scan();
    Plan joined =
        Nodes.join(JoinKind.LEFT, all.plan(), found, Exprs.and(all.matching(groups.keys())));
    return all.withPlan(Nodes.extend(joined, results));
  }

  private Dependent forEachKey(Plan node, boolean isOrdered) {
    Dependent all = domain.scan();
    if (node.equals(Nodes.oneEmptyRow())) {
      return all;
    }
    Plan rows = node;
    if (isOrdered) {
      Column number = newNumber();
      rows = new Plan.RowNumber(node, number);
      all = all.orderedBy(List.of(number));
    }
    return all.withPlan(Nodes.join(JoinKind.INNER, rows, all.plan(), Expr.TRUE));
  }

  private Dependent input(Plan.Unary node, boolean isOrdered) {
    return domain.withValuesFor(node, push(node.input(), isOrdered));
  }

  /// The node's expressions in terms of the rows. Those that may fail read a key, so that no later
  /// rewrite moves them away from the domain.
  private Plan resolve(Plan node, Dependent rows) {
    Plan resolved = rows.resolve(node);
    if (!isGuarded) {
      return resolved;
    }
    Expr key = rows.keys().getFirst().ref();
    Guard tied = new Guard(new Expr.Compare(Comparison.NOT_DISTINCT, key, key));
    UnaryOperator<Expr> tie = value -> Hazards.occurIn(value) ? tied.orNull(value) : value;
    return Nodes.mapExprs(
        resolved,
        node instanceof Plan.Project
            ? tie
            : condition -> Exprs.and(Nodes.map(Exprs.conjuncts(condition), tie)));
  }

  /// Lets the conjuncts that need no domain run before the rows are numbered or joined to it.
  private Plan.Filter ownTermsFirst(Plan.Filter filter) {
    if (dependent.contains(filter.input())) {
      return filter;
    }
    List<Expr> own = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (Expr term : Exprs.conjuncts(filter.predicate())) {
      (needsDomain(new Plan.Filter(filter.input(), term)) ? rest : own).add(term);
    }
    return new Plan.Filter(Nodes.filter(filter.input(), own), Exprs.and(rest));
  }

  private Dependent filter(Plan.Filter filter, boolean isOrdered) {
    Dependent input = input(filter, isOrdered);
    return input.withPlan(Plans.withInputs(resolve(filter, input), List.of(input.plan())));
  }

  private Dependent values(Plan.Values values) {
    if (values.rows().size() == 1) {
      Plan project = Nodes.rowAsProjection(values.output(), values.rows().getFirst());
      mark(project);
      return push(project, false);
    }
    // Each cell is computed for its own row only, which a series picks.
    Column number = newNumber();
    List<Plan.Assignment> cells = new ArrayList<>();
    for (Column column : values.output()) {
      List<Expr.When> branches = new ArrayList<>();
      for (List<Expr> row : values.rows()) {
        Expr isRow = compare(number, Comparison.EQUAL, branches.size());
        branches.add(new Expr.When(isRow, row.get(cells.size())));
      }
      cells.add(
          new Plan.Assignment(
              column, new Expr.Case(branches, new Expr.Literal(column.type(), null))));
    }
    Plan project =
        new Plan.Project(new Plan.Series(number, 0, values.rows().size() - 1L, 1), cells);
    mark(project);
    return push(project, false).orderedBy(List.of(number));
  }

  private Dependent join(Plan.Join join, boolean isOrdered) {
    boolean isFull = join.kind() == JoinKind.FULL;
    boolean rightDepends = isFull || dependent.contains(join.right());
    if (join.kind() == JoinKind.INNER && rightDepends && !dependent.contains(join.left())) {
      return join(Nodes.swap(join), false);
    }
    Dependent left = domain.withValuesFor(join, push(join.left(), isOrdered));
    Plan.Join own = (Plan.Join) resolve(join, left);
    if (!isOrdered) {
      left = left.withOrder(List.of());
    }
    if (!rightDepends) {
      return left.withPlan(Nodes.rejoin(own, left.plan(), join.right(), own.residual()));
    }
    Dependent right = push(join.right(), false);
    Expr condition =
        Exprs.and(Nodes.concat(left.matching(right.keys()), Exprs.conjuncts(own.residual())));
    Plan joined = Nodes.rejoin(own, left.plan(), right.plan(), condition);
    if (!isFull) {
      return left.withPlan(joined);
    }
    List<Column> keys = newKeys();
    List<Plan.Assignment> merged = new ArrayList<>();
    for (int i = 0; i < keys.size(); i++) {
      Expr either = new Expr.Coalesce(List.of(left.keys().get(i).ref(), right.keys().get(i).ref()));
      merged.add(new Plan.Assignment(keys.get(i), either));
    }
    return domain.keyed(Nodes.extend(joined, merged), keys);
  }

  private Dependent window(Plan.Window window) {
    Dependent input = input(window, false);
    Plan.Window own = (Plan.Window) input.resolve(window);
    List<SortKey> order = new ArrayList<>(own.order());
    if (own.sequence() != null) {
      order.add(Dependent.ascending(own.sequence()));
    }
    return input
        .withPlan(
            new Plan.Window(
                input.plan(),
                Nodes.union(input.keys(), own.partition()),
                own.order(),
                own.sequence(),
                own.calls()))
        .withOrder(own.partition().isEmpty() ? order : List.of());
  }

  private Dependent expand(Plan.Expand expand, boolean isOrdered) {
    Dependent input = input(expand, isOrdered);
    Plan.Expand own = (Plan.Expand) input.resolve(expand);
    if (isOrdered && !Uniqueness.hasAtMostOneRow(expand.input())) {
      // Rows that tie in the order must not have their sets interleaved.
      input = input.numbered(newNumber());
    }
    Column ordinality = own.ordinality() == null ? newNumber() : own.ordinality();
    return input
        .withPlan(new Plan.Expand(input.plan(), own.calls(), ordinality))
        .withOrder(Nodes.concat(input.order(), List.of(Dependent.ascending(ordinality))));
  }

  private Dependent limit(Dependent input, long count, long offset) {
    if (count == Plan.UNLIMITED && offset == 0) {
      return input;
    }
    Column number = newNumber();
    List<Expr> range = new ArrayList<>();
    if (offset > 0) {
      range.add(compare(number, Comparison.GREATER, offset));
    }
    if (count < Plan.UNLIMITED - offset) {
      range.add(compare(number, Comparison.LESS_OR_EQUAL, offset + count));
    }
    Dependent numbered = input.numbered(number);
    return numbered.withPlan(Nodes.filter(numbered.plan(), range));
  }

  private Dependent union(Plan.UnionAll union, boolean isOrdered) {
    List<Plan> inputs = new ArrayList<>();
    List<List<Column>> sources = new ArrayList<>();
    for (Plan input : union.inputs()) {
      Dependent branch = push(input, isOrdered);
      List<Column> own =
          new ArrayList<>(Nodes.concat(union.sources().get(inputs.size()), branch.keys()));
      Plan rows = branch.plan();
      if (isOrdered) {
        Column index = newNumber();
        Column number = newNumber();
        Expr position = new Expr.Literal(SqlType.BIGINT, (long) inputs.size());
        rows =
            Nodes.extend(
                branch.numbered(number).plan(), List.of(new Plan.Assignment(index, position)));
        Collections.addAll(own, index, number);
      }
      inputs.add(rows);
      sources.add(own);
    }
    List<Column> keys = newKeys();
    List<Column> order = isOrdered ? List.of(newNumber(), newNumber()) : List.of();
    List<Column> output = Nodes.concat(Nodes.concat(union.output(), keys), order);
    return domain.keyed(new Plan.UnionAll(inputs, sources, output), keys).orderedBy(order);
  }

  private Dependent recursive(Plan.Recursive node, boolean isOrdered) {
    Dependent seed = push(node.seed(), false);
    Dependent step = push(node.step(), false);
    List<Column> keys = newKeys();
    Plan rounds =
        new Plan.Recursive(
            node.cteId(), node.name(),
            seed.plan(), Nodes.concat(node.seedSources(), seed.keys()),
            step.plan(), Nodes.concat(node.stepSources(), step.keys()),
            Nodes.concat(node.output(), keys), node.isDistinct());
    if (!isOrdered) {
      return domain.keyed(rounds, keys);
    }
    Column number = newNumber();
    return domain.keyed(new Plan.RowNumber(rounds, number), keys).orderedBy(List.of(number));
  }

  private Dependent with(Plan.With with, boolean isOrdered) {
    Plan definition = with.definition();
    if (dependent.contains(definition)) {
      Dependent pushed = push(definition, new RowOrders(with, true).isObserved(definition));
      definitions.put(with.cteId(), pushed);
      definition = pushed.plan();
    }
    Dependent body = push(with.body(), isOrdered);
    return body.withPlan(Plans.withInputs(with, List.of(definition, body.plan())));
  }

  private Dependent cteScan(Plan.CteScan scan) {
    Dependent definition = requireNonNull(definitions.get(scan.cteId()));
    List<Column> added =
        Nodes.union(definition.keys(), Nodes.map(definition.order(), SortKey::column));
    List<Column> copies = Nodes.copies(added, ids);
    Renaming own = new Renaming(Nodes.zip(added, copies), Map.of());
    Plan rows =
        new Plan.CteScan(
            scan.cteId(),
            scan.name(),
            Nodes.concat(scan.output(), copies),
            Nodes.concat(scan.sources(), added));
    return domain
        .keyed(rows, Nodes.map(definition.keys(), own::apply))
        .withOrder(own.sortKeys(definition.order()));
  }

  private List<Column> newKeys() {
    return Nodes.copies(domain.outerKeys, ids);
  }

  private Column newNumber() {
    return ids.newColumn("position", SqlType.BIGINT);
  }

  private static Expr compare(Column number, Comparison operator, long bound) {
    return new Expr.Compare(operator, number.ref(), new Expr.Literal(SqlType.BIGINT, bound));
  }
}
