package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Frame;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.plan.WindowCall;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.WindowSpec;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The window functions of one `SELECT`. Like an aggregate, each stands in its expression as the
/// column that will hold its result.
final class Windows {
  static final FunctionId ROW_NUMBER = new FunctionId("row_number", List.of());
  static final FunctionId RANK = new FunctionId("rank", List.of());

  /// The window functions that give all peers the same result.
  static final Set<String> RANKS = Set.of("rank", "dense_rank", "percent_rank", "cume_dist");

  private record Request(
      FunctionId function,
      FunctionKind kind,
      List<Expr> arguments,
      @Nullable Expr filter,
      WindowDefinitions.Window window) {
    boolean seesOrderOfPeers() {
      return kind == FunctionKind.AGGREGATE
          ? window.extent().frame().unit() == Frame.Unit.ROWS
          : !RANKS.contains(function.name());
    }
  }

  private record Pending(Request request, Column output, int offset) {}

  private final Context context;
  private final Scope scope;
  private final Aggregation aggregation;
  private final WindowDefinitions definitions;
  private final Map<Request, Column> outputs = new HashMap<>();
  private final Set<Column> results = new HashSet<>();
  private final Map<WindowDefinitions.Arrangement, List<Pending>> pending = new LinkedHashMap<>();

  Windows(Context context, Scope scope, Aggregation aggregation) {
    this.context = context;
    this.scope = scope;
    this.aggregation = aggregation;
    this.definitions = new WindowDefinitions(context, scope, aggregation);
  }

  /// A call that numbers or ranks rows, for a construct that is computed as a window.
  static WindowCall counting(Context context, FunctionId function) {
    return new WindowCall(
        context.ids.newColumn(function.name(), SqlType.BIGINT),
        function,
        List.of(),
        null,
        Frame.DEFAULT,
        Position.NONE);
  }

  void define(WindowSpec.Named window) {
    definitions.define(window);
  }

  boolean computes(Column column) {
    return results.contains(column);
  }

  Expr bind(Expression.Call call, WindowSpec spec) {
    ExpressionBinder binder =
        new ExpressionBinder(context, scope, Clause.WINDOW_ARGUMENT, aggregation);
    List<Operand> arguments = new ArrayList<>(binder.bindAll(call.arguments()));
    call.clauses().withinGroup().forEach(item -> arguments.add(binder.bind(item.key())));
    Expr filter = AggregateBinder.filter(context, scope, call.clauses());
    Overloads.Match match =
        context.overloads.function(call.name().text(), arguments, call.offset());
    check(call, match.signature().kind());
    Request request =
        new Request(
            match.signature().id(),
            match.signature().kind(),
            match.arguments(),
            filter,
            definitions.bind(spec));
    Column output = outputs.get(request);
    if (output == null
        || match.arguments().stream().anyMatch(Exprs::isVolatile)
        || (filter != null && Exprs.isVolatile(filter))) {
      output = context.ids.newColumn(call.name().text(), match.type());
      outputs.put(request, output);
      results.add(output);
      pending
          .computeIfAbsent(request.window().arrangement(), _ -> new ArrayList<>())
          .add(new Pending(request, output, call.offset()));
      context.nesting.reach(pending.size(), call.offset());
    }
    return output.ref();
  }

  private static void check(Expression.Call call, FunctionKind kind) {
    String name = call.name().text();
    CallClauses clauses = call.clauses();
    int offset = call.offset();
    if (kind.isAggregate()) {
      AggregateBinder.checkForm(call, kind);
    } else if (kind != FunctionKind.WINDOW) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "OVER specified, but %s is not a window function nor an aggregate function",
          name);
    } else if (!clauses.withinGroup().isEmpty()) {
      throw Errors.at(
          offset, SqlState.WRONG_OBJECT_TYPE, "window function %s cannot have WITHIN GROUP", name);
    } else if (clauses.filter() != null) {
      throw Errors.unsupported(offset, "FILTER for a window function that is no aggregate");
    }
    if (kind == FunctionKind.ORDERED_SET) {
      throw Errors.unsupported(offset, "OVER for the ordered-set aggregate " + name);
    }
    if (clauses.isDistinct() || !clauses.order().isEmpty()) {
      throw Errors.unsupported(
          offset,
          (clauses.isDistinct() ? "DISTINCT" : "ORDER BY") + " in a window function's arguments");
    }
  }

  /// Computes every call over the query's rows or groups.
  ///
  /// @param sets takes those that windows partition or order by
  Plan compute(Plan input, SetCalls sets) {
    // Even a window that nothing uses may read only what is grouped.
    definitions
        .named()
        .forEach(window -> window.arrangement().keys().forEach(aggregation::overGroups));
    if (pending.isEmpty()) {
      return input;
    }
    // Windows that inherit a key hold the very same expression, which is to be computed once.
    IdentityHashMap<Expr, Expr> grouped = new IdentityHashMap<>();
    UnaryOperator<Expr> overGroups =
        value -> grouped.computeIfAbsent(value, aggregation::overGroups);
    List<Expr> keys = new ArrayList<>();
    List<Expr> filters = new ArrayList<>();
    pending.forEach(
        (arrangement, calls) -> {
          keys.addAll(arrangement.keys());
          calls.stream()
              .map(call -> call.request().filter())
              .filter(Objects::nonNull)
              .forEach(filters::add);
        });
    Plan rows = sets.expand(input, keys.stream().map(overGroups).toList());
    Set<WindowDefinitions.Arrangement> sequenced = sequenced(rows);
    Column sequence = context.ids.newColumn("sequence", SqlType.BIGINT);
    CallInputs inputs =
        new CallInputs(
            context,
            sequenced.isEmpty() ? rows : new Plan.RowNumber(rows, sequence),
            filters.stream().map(overGroups).toList(),
            true);
    IdentityHashMap<Expr, Column> columns = new IdentityHashMap<>();
    Function<Expr, Column> columnOf =
        value ->
            columns.computeIfAbsent(
                value, _ -> inputs.column(sets.read(overGroups.apply(value)), OutputNames.NONE));
    List<UnaryOperator<Plan>> steps = new ArrayList<>();
    for (WindowDefinitions.Arrangement arrangement : inOrderOfComputing()) {
      List<Column> partition = arrangement.partition().stream().map(columnOf).distinct().toList();
      List<SortKey> order = SortValue.keys(arrangement.order(), columnOf);
      List<WindowCall> calls = new ArrayList<>();
      for (Pending call : requireNonNull(pending.get(arrangement))) {
        Request request = call.request();
        Expr filter = request.filter() == null ? null : overGroups.apply(request.filter());
        List<Column> arguments =
            request.arguments().stream()
                .map(value -> inputs.argument(overGroups.apply(value), filter))
                .toList();
        calls.add(
            new WindowCall(
                call.output(),
                request.function(),
                arguments,
                inputs.filter(filter),
                request.window().extent().over(columnOf),
                new Position(call.offset())));
      }
      steps.add(
          below ->
              onlyNumbersRows(arrangement)
                  ? new Plan.RowNumber(below, calls.getFirst().output())
                  : new Plan.Window(
                      below,
                      partition,
                      order,
                      sequenced.contains(arrangement) ? sequence : null,
                      List.copyOf(calls)));
    }
    Plan plan = inputs.build();
    for (UnaryOperator<Plan> step : steps) {
      plan = step.apply(plan);
    }
    return plan;
  }

  /// The windows whose peers are to stay in the order of the rows.
  private Set<WindowDefinitions.Arrangement> sequenced(Plan rows) {
    Map<Boolean, Boolean> ordersPeers = new HashMap<>();
    Set<WindowDefinitions.Arrangement> sequenced = new HashSet<>();
    pending.forEach(
        (arrangement, calls) -> {
          if (!onlyNumbersRows(arrangement)
              && calls.stream().anyMatch(call -> call.request().seesOrderOfPeers())
              && ordersPeers.computeIfAbsent(
                  !arrangement.order().isEmpty(),
                  hasOrder -> InputOrder.ordersPeers(scope, rows, hasOrder))) {
            sequenced.add(arrangement);
          }
        });
    return sequenced;
  }

  private boolean onlyNumbersRows(WindowDefinitions.Arrangement arrangement) {
    List<Pending> calls = requireNonNull(pending.get(arrangement));
    return arrangement.partition().isEmpty()
        && arrangement.order().isEmpty()
        && calls.size() == 1
        && calls.getFirst().request().function().equals(ROW_NUMBER);
  }

  /// Windows with one partition are neighbours, so that their rows move between nodes once. Those
  /// without any come last, since they bring all rows to one node.
  private List<WindowDefinitions.Arrangement> inOrderOfComputing() {
    Map<Set<Expr>, List<WindowDefinitions.Arrangement>> byPartition = new LinkedHashMap<>();
    for (WindowDefinitions.Arrangement arrangement : List.copyOf(pending.keySet()).reversed()) {
      byPartition
          .computeIfAbsent(Set.copyOf(arrangement.partition()), _ -> new ArrayList<>())
          .add(arrangement);
    }
    boolean hasTotalOrder =
        byPartition.getOrDefault(Set.of(), List.of()).stream()
            .anyMatch(each -> !each.order().isEmpty());
    ToIntFunction<WindowDefinitions.Arrangement> turn =
        each -> {
          if (onlyNumbersRows(each) && !hasTotalOrder) {
            // Partitions would scramble the order that it counts.
            return 0;
          }
          return !each.partition().isEmpty() ? 1 : each.order().isEmpty() ? 3 : 2;
        };
    return byPartition.values().stream()
        .flatMap(List::stream)
        .sorted(Comparator.comparingInt(turn))
        .toList();
  }
}
