package io.sluice.sql.bind;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.SortKey;
import io.sluice.plan.function.FunctionId;
import io.sluice.plan.function.FunctionKind;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// The aggregates and group keys of one `SELECT`.
///
/// While its expressions are bound, each aggregate stands in them as the column that will hold its
/// result.
final class Aggregation {
  record Request(
      FunctionId function,
      FunctionKind kind,
      List<Expr> arguments,
      boolean isDistinct,
      @Nullable Expr filter,
      List<SortValue> order) {
    boolean takesInputOrder() {
      return kind == FunctionKind.SEQUENCE_AGGREGATE && order.isEmpty();
    }
  }

  private record Pending(Request request, Column output, int offset) {}

  /// A call of `GROUPING`.
  private record Grouping(List<Expr> keys, Column output, int offset) {}

  private final Context context;
  private final Scope scope;
  private final Windows windows;
  private final List<Pending> pending = new ArrayList<>();
  private final Map<Request, Column> outputs = new HashMap<>();
  private final Map<List<Expr>, Grouping> groupings = new LinkedHashMap<>();
  private final Set<Column> results = new HashSet<>();
  private final Map<Expr, Column> keys = new LinkedHashMap<>();
  private Set<Column> ungrouped = Set.of();
  private boolean hasSets;
  private boolean hasSubqueryKeys;

  Aggregation(Context context, Scope scope) {
    this.context = context;
    this.scope = scope;
    this.windows = new Windows(context, scope, this);
  }

  /// The windows over this query's groups.
  Windows windows() {
    return windows;
  }

  boolean hasAggregates() {
    return !results.isEmpty();
  }

  Expr add(Request request, SqlType type, int offset) {
    Column output = outputs.get(request);
    if (output == null
        || request.arguments().stream().anyMatch(Exprs::isVolatile)
        || (request.filter() != null && Exprs.isVolatile(request.filter()))) {
      output = context.ids.newColumn(request.function().name(), type);
      outputs.put(request, output);
      results.add(output);
      pending.add(new Pending(request, output, offset));
    }
    return output.ref();
  }

  Expr addGrouping(List<Expr> arguments, int offset) {
    Grouping grouping =
        groupings.computeIfAbsent(
            arguments,
            _ ->
                new Grouping(
                    arguments, context.ids.newColumn("grouping", SqlType.INTEGER), offset));
    results.add(grouping.output());
    return grouping.output().ref();
  }

  /// Refuses an output that `GROUP BY` names if it holds an aggregate or a window.
  void checkKey(Operand key) {
    ColumnReads.replace(
        key.expr(),
        ref -> {
          if (results.contains(ref.column())) {
            throw Errors.at(
                key.offset(),
                SqlState.GROUPING_ERROR,
                "aggregate functions are not allowed in GROUP BY");
          }
          if (windows.computes(ref.column())) {
            throw Errors.at(
                key.offset(),
                SqlState.WINDOWING_ERROR,
                "window functions are not allowed in GROUP BY");
          }
          return ref;
        });
  }

  Plan group(Plan input, GroupKeys groups) {
    ungrouped = new HashSet<>(input.output());
    hasSets = groups.sets().size() > 1;
    hasSubqueryKeys = groups.values().stream().anyMatch(Equivalence::hasSubquery);
    if (!hasSets) {
      admitDetermined(groups);
    }
    SetCalls sets = new SetCalls(context);
    Plan rows = sets.expand(input, groups.values());
    List<SortKey> inputOrder = List.of();
    if (pending.stream().anyMatch(call -> call.request().takesInputOrder())
        && InputOrder.promised(scope, rows)) {
      Column sequence = context.ids.newColumn("sequence", SqlType.BIGINT);
      rows = new Plan.RowNumber(rows, sequence);
      inputOrder = List.of(new SortKey(sequence, false, false));
    }
    CallInputs inputs =
        new CallInputs(
            context,
            rows,
            pending.stream().map(call -> call.request().filter()).filter(Objects::nonNull).toList(),
            false);
    List<Column> keyColumns = new ArrayList<>();
    List<Column> grouped = new ArrayList<>();
    for (Expr key : groups.values()) {
      Column column = inputs.column(sets.read(key), groups.name(keyColumns.size()));
      keyColumns.add(column);
      grouped.add(hasSets ? context.copy(List.of(column), column.name()) : column);
      keys.put(key, grouped.getLast());
    }
    List<AggregateCall> calls = new ArrayList<>();
    for (Pending call : pending) {
      calls.add(project(call, inputs, inputOrder));
    }
    Column setIndex = context.ids.newColumn("grouping_set", SqlType.INTEGER);
    Plan plan =
        hasSets
            ? new Plan.GroupingSets(
                inputs.build(),
                List.copyOf(keyColumns),
                List.copyOf(grouped),
                groups.sets(),
                setIndex,
                List.copyOf(calls))
            : new Plan.Aggregate(
                inputs.build(), List.copyOf(keyColumns), List.copyOf(calls), Plan.Phase.SINGLE);
    if (groupings.isEmpty()) {
      return plan;
    }
    List<Plan.Assignment> assignments = new ArrayList<>();
    plan.output().forEach(column -> assignments.add(Plan.Assignment.identity(column)));
    groupings
        .values()
        .forEach(
            call ->
                assignments.add(
                    new Plan.Assignment(
                        call.output(), groups.mask(call.keys(), setIndex, call.offset()))));
    return new Plan.Project(plan, List.copyOf(assignments));
  }

  /// A column that a primary key among the keys determines has one value in each group. The planner
  /// drops those that nothing reads.
  private void admitDetermined(GroupKeys groups) {
    for (Column column : context.primaryKeys.determinedBy(groups.values())) {
      if (ungrouped.contains(column) && context.usedColumns.contains(column)) {
        Overloads.Match any =
            context.overloads.function("any_value", List.of(new Operand(column.ref(), 0)), 0);
        Request request =
            new Request(
                any.signature().id(),
                any.signature().kind(),
                any.arguments(),
                false,
                null,
                List.of());
        keys.put(column.ref(), ((Expr.ColumnRef) add(request, column.type(), 0)).column());
      }
    }
  }

  private AggregateCall project(Pending call, CallInputs inputs, List<SortKey> inputOrder) {
    Request request = call.request();
    Expr filter = request.filter();

    List<Column> arguments =
        request.arguments().stream().map(value -> inputs.argument(value, filter)).toList();
    List<SortKey> order =
        SortValue.keys(
            request.order(),
            value -> {
              int index = request.arguments().lastIndexOf(value);
              return index < 0 ? inputs.argument(value, filter) : arguments.get(index);
            });
    if (request.kind() == FunctionKind.ORDERED_SET) {
      int direct = arguments.size() - request.order().size();
      request.arguments().subList(0, direct).forEach(value -> checkDirect(value, call.offset()));
      order =
          IntStream.range(direct, arguments.size())
              .mapToObj(i -> request.order().get(i - direct).on(arguments.get(i)))
              .toList();
    } else if (request.takesInputOrder()) {
      inputOrder.forEach(key -> inputs.column(key.column().ref(), key.column().name()));
      order = inputOrder;
    }
    return new AggregateCall(
        call.output(),
        request.function(),
        arguments,
        request.isDistinct(),
        inputs.filter(filter),
        order,
        List.of(),
        new Position(call.offset()));
  }

  /// A direct argument has one value for each group, which is read from one of its rows.
  private void checkDirect(Expr argument, int offset) {
    Expr grouped = overGroups(argument);
    if (hasSets && !grouped.equals(argument)) {
      throw Errors.unsupported(offset, "a key of grouping sets before WITHIN GROUP");
    }
  }

  /// A key as it is put out. Even a constant one is NULL in a set that lacks it.
  Expr asGrouped(Expr key) {
    return hasSets ? requireNonNull(keys.get(key)).ref() : key;
  }

  /// Makes an expression read the group keys instead of the input. Without grouping it stays.
  Expr overGroups(Expr expr) {
    if ((ungrouped.isEmpty() && keys.isEmpty()) || expr instanceof Expr.Literal) {
      return expr;
    }
    Column key = hasSubqueryKeys ? Equivalence.lookUp(keys, expr) : keys.get(expr);
    if (key != null) {
      return key.ref();
    }
    if (expr instanceof Expr.ColumnRef ref) {
      return grouped(
          ref,
          "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function");
    }
    Expr mapped = Exprs.mapChildren(expr, this::overGroups);
    return mapped instanceof Expr.Subquery subquery
        ? ColumnReads.replaceInQuery(
            subquery, ref -> grouped(ref, "subquery uses ungrouped column \"%s\" from outer query"))
        : mapped;
  }

  private Expr grouped(Expr.ColumnRef ref, String problem) {
    Column key = keys.get(ref);
    if (key != null) {
      return key.ref();
    }
    if (!ungrouped.contains(ref.column())) {
      return ref;
    }
    Scope.Use use =
        scope.uses().stream()
            .filter(each -> each.ref().equals(ref))
            .max(Comparator.comparing(each -> each.ref() == ref))
            .orElseThrow();
    throw Errors.at(use.offset(), SqlState.GROUPING_ERROR, problem, use.field());
  }
}
