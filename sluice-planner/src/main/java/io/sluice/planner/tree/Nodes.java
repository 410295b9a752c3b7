package io.sluice.planner.tree;

import static java.util.Objects.requireNonNull;

import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Ids;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.Plans;
import io.sluice.plan.SetCall;
import io.sluice.plan.WindowCall;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// Looks into and builds single nodes.
public final class Nodes {
  private Nodes() {}

  /// Rewrites every node, inputs first. It does not enter subqueries.
  public static Plan rewriteUp(Plan plan, UnaryOperator<Plan> rule) {
    return rule.apply(Plans.mapInputs(plan, input -> rewriteUp(input, rule)));
  }

  public static List<Expr> exprs(Plan node) {
    return switch (node) {
      case Plan.Filter filter -> List.of(filter.predicate());
      case Plan.Join join -> List.of(join.residual());
      case Plan.Project project -> map(project.assignments(), Plan.Assignment::value);
      case Plan.Values values ->
          values.rows().stream()
              .flatMap(List::stream)
              .filter(cell -> !(cell instanceof Expr.Literal))
              .toList();
      default -> List.of();
    };
  }

  public static Plan mapExprs(Plan node, UnaryOperator<Expr> mapper) {
    return switch (node) {
      case Plan.Filter(var input, var predicate) -> new Plan.Filter(input, mapper.apply(predicate));
      case Plan.Join join -> rejoin(join, join.left(), join.right(), mapper.apply(join.residual()));
      case Plan.Project(var input, var assignments) ->
          new Plan.Project(
              input,
              map(assignments, a -> new Plan.Assignment(a.column(), mapper.apply(a.value()))));
      case Plan.Values(var output, var rows) ->
          new Plan.Values(output, map(rows, row -> map(row, mapper)));
      default -> node;
    };
  }

  /// The columns that the node itself uses, from its inputs or an enclosing query.
  public static Set<Column> reads(Plan node) {
    Set<Column> columns = Exprs.columns(exprs(node));
    switch (node) {
      case Plan.Join join -> {
        for (Plan.JoinKey key : join.keys()) {
          columns.add(key.left());
          columns.add(key.right());
        }
      }
      case Plan.Aggregate aggregate -> {
        columns.addAll(aggregate.keys());
        aggregate.calls().forEach(call -> columns.addAll(AggregateCalls.reads(call)));
      }
      case Plan.GroupingSets sets -> {
        columns.addAll(sets.keys());
        sets.calls().forEach(call -> columns.addAll(AggregateCalls.reads(call)));
      }
      case Plan.Window window -> columns.addAll(window.reads());
      case Plan.Expand expand -> expand.calls().forEach(call -> columns.addAll(call.arguments()));
      case Plan.Recursive recursive -> {
        columns.addAll(recursive.seedSources());
        columns.addAll(recursive.stepSources());
      }
      case Plan.Delete delete -> columns.add(delete.rowId());
      case Plan.Sort sort -> sort.keys().forEach(key -> columns.add(key.column()));
      case Plan.UnionAll union -> union.sources().forEach(columns::addAll);
      case Plan.Insert insert -> columns.addAll(insert.columns());
      case Plan.Export export -> columns.addAll(export.columns());
      case Plan.Output output -> columns.addAll(output.output());
      case Plan.Leaf _,
          Plan.Filter _,
          Plan.Project _,
          Plan.Limit _,
          Plan.RowNumber _,
          Plan.With _,
          Plan.Share _,
          Plan.Stream _ -> {}
    }
    return columns;
  }

  /// The columns that begin at the node.
  public static List<Column> defined(Plan node) {
    return switch (node) {
      case Plan.Leaf _, Plan.UnionAll _, Plan.Recursive _, Plan.GroupingSets _ -> node.output();
      case Plan.Window window -> map(window.calls(), WindowCall::output);
      case Plan.Expand expand -> {
        List<Column> columns = new ArrayList<>(map(expand.calls(), SetCall::output));
        if (expand.ordinality() != null) {
          columns.add(expand.ordinality());
        }
        yield columns;
      }
      case Plan.Project project -> map(computed(project), Plan.Assignment::column);
      case Plan.Join join -> join.mark() == null ? List.of() : List.of(join.mark());
      case Plan.Aggregate aggregate -> map(aggregate.calls(), AggregateCall::output);
      case Plan.RowNumber numbered -> List.of(numbered.column());
      case Plan.Filter _,
          Plan.Sort _,
          Plan.Limit _,
          Plan.With _,
          Plan.Stream _,
          Plan.Share _,
          Plan.Write _,
          Plan.Export _,
          Plan.Output _ ->
          List.of();
    };
  }

  /// The assignments that do more than pass a column through.
  public static List<Plan.Assignment> computed(Plan.Project project) {
    List<Plan.Assignment> computed = new ArrayList<>();
    for (Plan.Assignment assignment : project.assignments()) {
      if (!(assignment.value() instanceof Expr.ColumnRef(var source)
          && source.equals(assignment.column()))) {
        computed.add(assignment);
      }
    }
    return computed;
  }

  public static Map<Column, Expr> definitions(Plan.Project project) {
    Map<Column, Expr> definitions = new LinkedHashMap<>();
    computed(project).forEach(a -> definitions.put(a.column(), a.value()));
    return definitions;
  }

  /// What each column of the union is called in one of its inputs.
  public static Map<Column, Expr> branchColumns(Plan.UnionAll union, int branch) {
    Map<Column, Expr> sources = new LinkedHashMap<>();
    for (int i = 0; i < union.output().size(); i++) {
      sources.put(union.output().get(i), union.sources().get(branch).get(i).ref());
    }
    return sources;
  }

  public static int size(Expr expr) {
    int size = 1;
    for (Expr child : Exprs.children(expr)) {
      size += size(child);
    }
    return size;
  }

  public static Plan filter(Plan input, List<Expr> conjuncts) {
    return conjuncts.isEmpty() ? input : new Plan.Filter(input, Exprs.and(conjuncts));
  }

  /// The input's columns, and then the new ones.
  public static Plan extend(Plan input, List<Plan.Assignment> added) {
    if (added.isEmpty()) {
      return input;
    }
    List<Plan.Assignment> assignments =
        new ArrayList<>(map(input.output(), Plan.Assignment::identity));
    assignments.addAll(added);
    return new Plan.Project(input, assignments);
  }

  /// A column with the value: its own, or a new one whose assignment joins `added`.
  public static Column columnFor(Expr value, List<Plan.Assignment> added, Ids ids) {
    if (value instanceof Expr.ColumnRef(var column)) {
      return column;
    }
    Column column = ids.newColumn("key", value.type());
    added.add(new Plan.Assignment(column, value));
    return column;
  }

  /// A new column like the given one.
  public static Column copy(Column column, Ids ids) {
    return ids.newColumn(column.name(), column.type());
  }

  public static List<Column> copies(List<Column> columns, Ids ids) {
    return map(columns, column -> copy(column, ids));
  }

  /// Gives each column the value of the source that lines up with it.
  public static List<Plan.Assignment> assign(List<Column> columns, List<Column> sources) {
    return map(
        zip(columns, sources).entrySet(),
        pair -> new Plan.Assignment(pair.getKey(), pair.getValue().ref()));
  }

  public static <K, V> Map<K, V> zip(List<K> keys, List<V> values) {
    Map<K, V> pairs = new LinkedHashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      pairs.put(keys.get(i), values.get(i));
    }
    return pairs;
  }

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return Collections.unmodifiableList(both);
  }

  /// The items of both, each once.
  public static <T> List<T> union(Collection<T> first, Collection<T> second) {
    return List.copyOf(new LinkedHashSet<>(concat(first, second)));
  }

  public static Plan.Project rowAsProjection(List<Column> columns, List<Expr> row) {
    return new Plan.Project(
        oneEmptyRow(),
        map(
            zip(columns, row).entrySet(),
            cell -> new Plan.Assignment(cell.getKey(), cell.getValue())));
  }

  public static Plan oneEmptyRow() {
    return new Plan.Values(List.of(), List.of(List.of()));
  }

  public static Plan.Join join(JoinKind kind, Plan left, Plan right, Expr condition) {
    return new Plan.Join(kind, left, right, List.of(), condition, null);
  }

  public static Plan.Join rejoin(Plan.Join join, Plan left, Plan right, Expr residual) {
    return new Plan.Join(join.kind(), left, right, join.keys(), residual, join.mark());
  }

  /// The same rows with the inputs exchanged. The kind must have a [#mirror].
  public static Plan.Join swap(Plan.Join join) {
    return new Plan.Join(
        requireNonNull(mirror(join.kind())),
        /* left= */ join.right(),
        /* right= */ join.left(),
        map(
            join.keys(),
            key ->
                new Plan.JoinKey(
                    /* left= */ key.right(), /* right= */ key.left(), key.nullsEqual())),
        join.residual(),
        null);
  }

  public static @Nullable JoinKind mirror(JoinKind kind) {
    return switch (kind) {
      case INNER, FULL -> kind;
      case LEFT -> JoinKind.RIGHT;
      case RIGHT -> JoinKind.LEFT;
      case SEMI -> JoinKind.RIGHT_SEMI;
      case RIGHT_SEMI -> JoinKind.SEMI;
      case ANTI -> JoinKind.RIGHT_ANTI;
      case RIGHT_ANTI -> JoinKind.ANTI;
      case SINGLE, MARK, NULL_AWARE_MARK, NULL_AWARE_ANTI -> null;
    };
  }

  public static <T, R> List<R> map(Collection<T> items, Function<T, R> mapper) {
    List<R> mapped = new ArrayList<>(items.size());
    for (T item : items) {
      mapped.add(mapper.apply(item));
    }
    return Collections.unmodifiableList(mapped);
  }
}
