package io.sluice.planner;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.JoinKind;
import io.sluice.plan.Plan;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.planner.tree.Equality;
import io.sluice.planner.tree.Nodes;
import io.sluice.planner.tree.Subqueries;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/// Runs bound and optimized plans alike, by SQL's definitions: row by row, with nested loops, and a
/// subquery afresh for each outer row. Values are `Long` or `Boolean`.
final class Interpreter {
  private final Map<String, List<List<Object>>> tables;
  private final Map<Integer, List<Map<Column, Object>>> ctes = new HashMap<>();

  private final Map<Integer, List<List<Object>>> rounds = new HashMap<>();

  Interpreter(Map<String, List<List<Object>>> tables) {
    this.tables = tables;
  }

  List<List<Object>> run(Plan root) {
    return rows(root, Map.of()).stream().map(row -> get(row, root.output())).toList();
  }

  /// Each row also carries the outer row's values.
  private List<Map<Column, Object>> rows(Plan node, Map<Column, Object> outer) {
    List<Map<Column, Object>> input =
        node instanceof Plan.Unary unary ? rows(unary.input(), outer) : List.of();
    return switch (node) {
      case Plan.Scan scan ->
          Nodes.map(
              tables.get(scan.relation().name()),
              row -> with(outer, scan.output(), Nodes.map(scan.ordinals(), row::get)));
      case Plan.Values values ->
          Nodes.map(values.rows(), row -> with(outer, values.output(), values(row, outer)));
      case Plan.CteScan scan ->
          Nodes.map(
              ctes.get(scan.cteId()), row -> with(outer, scan.output(), get(row, scan.sources())));
      case Plan.With with -> {
        ctes.put(with.cteId(), rows(with.definition(), outer));
        yield rows(with.body(), outer);
      }
      case Plan.Filter filter ->
          input.stream().filter(row -> holds(filter.predicate(), row)).toList();
      case Plan.Project project ->
          Nodes.map(input, row -> with(outer, project.output(), values(Nodes.exprs(project), row)));
      case Plan.Join join -> join(join, outer);
      case Plan.Aggregate aggregate -> aggregate(aggregate, input, outer);
      case Plan.Sort sort -> input.stream().sorted(order(sort.keys())).limit(sort.limit()).toList();
      case Plan.Limit limit -> input.stream().skip(limit.offset()).limit(limit.count()).toList();
      case Plan.UnionAll union -> {
        List<Map<Column, Object>> all = new ArrayList<>();
        for (int i = 0; i < union.inputs().size(); i++) {
          for (var row : rows(union.inputs().get(i), outer)) {
            all.add(with(outer, union.output(), get(row, union.sources().get(i))));
          }
        }
        yield all;
      }
      case Plan.Series series ->
          LongStream.rangeClosed(series.start(), series.stop())
              .mapToObj(value -> with(outer, series.output(), List.of(value)))
              .toList();
      case Plan.RowNumber(_, var number) ->
          IntStream.range(0, input.size())
              .mapToObj(row -> with(input.get(row), List.of(number), List.of(row + 1L)))
              .toList();
      case Plan.Window window -> window(window, input);
      case Plan.GroupingSets sets -> groupingSets(sets, input, outer);
      case Plan.WorkScan work ->
          Nodes.map(rounds.get(work.cteId()), row -> with(outer, work.output(), row));
      case Plan.Recursive recursive -> recursive(recursive, outer);
      case Plan.Output _ -> input;
      default -> throw new AssertionError(node);
    };
  }

  private List<Map<Column, Object>> join(Plan.Join join, Map<Column, Object> outer) {
    JoinKind kind = join.kind();
    if (kind == JoinKind.RIGHT || !kind.outputsLeft()) {
      return join(Nodes.swap(join), outer);
    }
    boolean isNullAware = kind == JoinKind.NULL_AWARE_MARK || kind == JoinKind.NULL_AWARE_ANTI;
    List<Expr> conditions = new ArrayList<>(Nodes.map(join.keys(), Equality::of));
    Expr test = isNullAware ? conditions.removeLast() : Expr.TRUE;
    conditions.add(join.residual());
    List<Column> rightColumns = join.right().output();
    boolean isLateral =
        !Collections.disjoint(Subqueries.outerColumns(join.right()), join.left().output());
    List<Map<Column, Object>> rights = isLateral ? List.of() : rows(join.right(), outer);
    List<Map<Column, Object>> result = new ArrayList<>();
    for (var left : rows(join.left(), outer)) {
      List<Map<Column, Object>> pairs =
          (isLateral ? rows(join.right(), left) : rights)
              .stream()
                  .map(right -> with(left, rightColumns, get(right, rightColumns)))
                  .filter(pair -> holds(Exprs.and(conditions), pair))
                  .toList();
      Object mark = any(Nodes.map(pairs, pair -> value(test, pair)));
      switch (kind) {
        case INNER -> result.addAll(pairs);
        case SEMI, ANTI, NULL_AWARE_ANTI -> {
          if (Objects.equals(mark, kind == JoinKind.SEMI)) {
            result.add(left);
          }
        }
        case MARK, NULL_AWARE_MARK ->
            result.add(with(left, List.of(join.mark()), Collections.singletonList(mark)));
        default -> {
          requireAtMostOne(kind == JoinKind.SINGLE ? pairs : List.of());
          result.addAll(pairs.isEmpty() ? List.of(padded(left, rightColumns)) : pairs);
        }
      }
    }
    if (kind == JoinKind.FULL) {
      Plan.Join unmatched =
          Nodes.join(JoinKind.ANTI, join.right(), join.left(), Exprs.and(conditions));
      join(unmatched, outer).forEach(right -> result.add(padded(right, join.left().output())));
    }
    // Only some kinds promise an order, so the others give a different one.
    return kind.keepsLeftOrder() ? result : result.reversed();
  }

  private static List<Map<Column, Object>> aggregate(
      Plan.Aggregate node, List<Map<Column, Object>> input, Map<Column, Object> outer) {
    Map<List<Object>, List<Map<Column, Object>>> groups = new LinkedHashMap<>();
    if (node.keys().isEmpty()) {
      groups.put(List.of(), new ArrayList<>());
    }
    input.forEach(
        row -> groups.computeIfAbsent(get(row, node.keys()), _ -> new ArrayList<>()).add(row));
    return Nodes.map(
        groups.entrySet(),
        group ->
            with(
                with(outer, node.keys(), group.getKey()),
                Nodes.defined(node),
                Nodes.map(node.calls(), call -> fold(call, group.getValue()))));
  }

  private static List<Map<Column, Object>> groupingSets(
      Plan.GroupingSets node, List<Map<Column, Object>> input, Map<Column, Object> outer) {
    List<Map<Column, Object>> result = new ArrayList<>();
    for (int index = 0; index < node.sets().size(); index++) {
      List<Integer> set = node.sets().get(index);
      List<Column> keys = Nodes.map(set, node.keys()::get);
      for (var row :
          aggregate(
              new Plan.Aggregate(node.input(), keys, node.calls(), Plan.Phase.SINGLE),
              input,
              outer)) {
        var grouped =
            with(
                padded(row, node.groupedKeys()),
                Nodes.map(set, node.groupedKeys()::get),
                get(row, keys));
        result.add(with(grouped, List.of(node.setIndex()), List.of((long) index)));
      }
    }
    return result;
  }

  /// Knows `row_number`, `rank`, and aggregates over the default frame.
  private static List<Map<Column, Object>> window(
      Plan.Window node, List<Map<Column, Object>> input) {
    var order = order(node.order());
    var sequence =
        order(
            node.sequence() == null
                ? List.of()
                : List.of(new SortKey(node.sequence(), false, false)));
    var sorted = input.stream().sorted(order.thenComparing(sequence)).toList();
    List<Map<Column, Object>> result = new ArrayList<>();
    for (var row : sorted) {
      Predicate<Map<Column, Object>> isInPartition =
          other -> get(other, node.partition()).equals(get(row, node.partition()));
      var frame =
          sorted.stream()
              .filter(isInPartition)
              .filter(other -> order.compare(other, row) <= 0)
              .toList();
      Function<WindowCall, Object> value =
          call ->
              switch (call.function().name()) {
                case "row_number" -> result.stream().filter(isInPartition).count() + 1;
                case "rank" ->
                    frame.stream().filter(other -> order.compare(other, row) < 0).count() + 1;
                default ->
                    fold(
                        new AggregateCall(
                            call.output(),
                            call.function(),
                            call.arguments(),
                            false,
                            call.filter(),
                            List.of(),
                            List.of(),
                            call.position()),
                        frame);
              };
      result.add(with(row, Nodes.defined(node), Nodes.map(node.calls(), value)));
    }
    return node.partition().isEmpty() ? result : result.reversed();
  }

  private List<Map<Column, Object>> recursive(Plan.Recursive node, Map<Column, Object> outer) {
    Collection<List<Object>> all = node.isDistinct() ? new LinkedHashSet<>() : new ArrayList<>();
    var round =
        new ArrayList<>(Nodes.map(rows(node.seed(), outer), row -> get(row, node.seedSources())));
    while (!round.isEmpty()) {
      round.removeIf(row -> !all.add(row));
      rounds.put(node.cteId(), round);
      round =
          new ArrayList<>(Nodes.map(rows(node.step(), outer), row -> get(row, node.stepSources())));
    }
    return Nodes.map(all, row -> with(outer, node.output(), row));
  }

  private static Object fold(AggregateCall call, List<Map<Column, Object>> group) {
    List<Long> values =
        group.stream()
            .filter(row -> call.filter() == null || Objects.equals(row.get(call.filter()), true))
            .map(
                row ->
                    call.arguments().isEmpty()
                        ? Long.valueOf(1)
                        : (Long) get(row, call.arguments()).getFirst())
            .filter(Objects::nonNull)
            .toList();
    var summary =
        (call.distinct() ? Set.copyOf(values) : values)
            .stream().mapToLong(v -> v).summaryStatistics();
    if (values.isEmpty() && !call.function().name().equals("count")) {
      return null;
    }
    return switch (call.function().name()) {
      case "count" -> summary.getCount();
      case "sum" -> summary.getSum();
      case "min" -> summary.getMin();
      case "max" -> summary.getMax();
      default -> summary.getSum() / summary.getCount();
    };
  }

  Object value(Expr expr, Map<Column, Object> row) {
    return switch (expr) {
      case Expr.ColumnRef(var column) -> get(row, List.of(column)).getFirst();
      case Expr.Literal literal -> literal.value();
      case Expr.Cast cast -> value(cast.input(), row);
      case Expr.Call call -> arithmetic(call.function().name(), values(call.arguments(), row));
      case Expr.Compare(var operator, var left, var right) ->
          compare(operator, value(left, row), value(right, row));
      case Expr.Or(var terms) -> any(values(terms, row));
      case Expr.And(var terms) -> not(any(Nodes.map(values(terms, row), Interpreter::not)));
      case Expr.Not(var input) -> not(value(input, row));
      case Expr.IsNull(var input) -> value(input, row) == null;
      case Expr.InList(var value, var candidates) ->
          any(
              Nodes.map(
                  values(candidates, row),
                  each -> compare(Comparison.EQUAL, value(value, row), each)));
      case Expr.Case(var branches, var otherwise) ->
          value(
              branches.stream()
                  .filter(when -> holds(when.condition(), row))
                  .map(Expr.When::result)
                  .findFirst()
                  .orElse(otherwise),
              row);
      case Expr.Coalesce(var arguments) ->
          arguments.stream()
              .map(each -> value(each, row))
              .filter(Objects::nonNull)
              .findFirst()
              .orElse(null);
      case Expr.Exists(var query, _) -> !rows(query, row).isEmpty();
      case Expr.ScalarSubquery(var query, _) -> {
        List<Object> found = column(query, row);
        requireAtMostOne(found);
        yield found.isEmpty() ? null : found.getFirst();
      }
      case Expr.AnySubquery(var value, var operator, var query, _) -> {
        Object wanted = value(value, row);
        yield any(Nodes.map(column(query, row), each -> compare(operator, wanted, each)));
      }
    };
  }

  private static Object arithmetic(String operator, List<Object> operands) {
    if (!(operands.getFirst() instanceof Long left)
        || !(operands.getLast() instanceof Long right)) {
      return null;
    }
    if (operator.equals("/") && right == 0) {
      throw new SluiceException(SqlState.DIVISION_BY_ZERO, "division by zero");
    }
    return switch (operator) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      default -> left / right;
    };
  }

  private static Object compare(Comparison operator, Object left, Object right) {
    if (operator == Comparison.DISTINCT || operator == Comparison.NOT_DISTINCT) {
      return Objects.equals(left, right) == (operator == Comparison.NOT_DISTINCT);
    }
    if (left == null || right == null) {
      return null;
    }
    int sign = Long.compare(rank(left), rank(right));
    return operator.symbol().contains(sign == 0 ? "=" : sign < 0 ? "<" : ">");
  }

  private static Comparator<Map<Column, Object>> order(List<SortKey> keys) {
    Comparator<Map<Column, Object>> order = (_, _) -> 0;
    for (SortKey key : keys) {
      Comparator<Object> values =
          Comparator.comparingLong(value -> rank(value) * (key.descending() ? -1 : 1));
      order =
          order.thenComparing(
              row -> row.get(key.column()),
              key.nullsFirst() ? Comparator.nullsFirst(values) : Comparator.nullsLast(values));
    }
    return order;
  }

  private static long rank(Object value) {
    return value instanceof Boolean truth ? truth ? 1 : 0 : (Long) value;
  }

  private static Object any(List<Object> truths) {
    return truths.contains(true) ? Boolean.TRUE : truths.contains(null) ? null : Boolean.FALSE;
  }

  private static Object not(Object truth) {
    return truth instanceof Boolean known ? !known : null;
  }

  private static void requireAtMostOne(List<?> rows) {
    if (rows.size() > 1) {
      throw new SluiceException(SqlState.CARDINALITY_VIOLATION, "more than one row");
    }
  }

  private boolean holds(Expr predicate, Map<Column, Object> row) {
    return Exprs.conjuncts(predicate).stream()
        .allMatch(term -> Objects.equals(value(term, row), true));
  }

  private List<Object> column(Plan query, Map<Column, Object> outer) {
    return Nodes.map(rows(query, outer), row -> get(row, query.output()).getFirst());
  }

  private List<Object> values(List<Expr> exprs, Map<Column, Object> row) {
    return Nodes.map(exprs, expr -> value(expr, row));
  }

  private static List<Object> get(Map<Column, Object> row, List<Column> columns) {
    if (!row.keySet().containsAll(columns)) {
      throw new AssertionError(columns + " are not all in " + row.keySet());
    }
    return Nodes.map(columns, row::get);
  }

  private static Map<Column, Object> padded(Map<Column, Object> row, List<Column> columns) {
    return with(row, columns, Collections.nCopies(columns.size(), null));
  }

  private static Map<Column, Object> with(
      Map<Column, Object> row, List<Column> columns, List<Object> values) {
    Map<Column, Object> longer = new HashMap<>(row);
    for (int i = 0; i < columns.size(); i++) {
      longer.put(columns.get(i), values.get(i));
    }
    return longer;
  }
}
