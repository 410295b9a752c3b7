package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.plan.AggregateCall;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.plan.Exprs;
import io.sluice.plan.Plan;
import io.sluice.plan.Position;
import io.sluice.plan.function.FunctionId;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// The aggregates, group keys and row number of one `SELECT`.
///
/// While its expressions are bound, each aggregate stands in them as the column that will hold its
/// result.
final class Aggregation {
  private record Request(
      FunctionId function, List<Expr> arguments, boolean isDistinct, @Nullable Expr filter) {}

  private record Pending(Request request, Column output, int offset) {}

  private final Context context;
  private final Scope scope;
  private final List<Pending> pending = new ArrayList<>();
  private final Map<Request, Column> outputs = new HashMap<>();
  private final Map<Expr, Column> keys = new LinkedHashMap<>();
  private Set<Column> ungrouped = Set.of();
  private @Nullable Column rowNumber;

  Aggregation(Context context, Scope scope) {
    this.context = context;
    this.scope = scope;
  }

  boolean hasAggregates() {
    return !pending.isEmpty();
  }

  Expr add(Overloads.Match match, boolean isDistinct, @Nullable Expr filter) {
    Request request = new Request(match.signature().id(), match.arguments(), isDistinct, filter);
    Column output = outputs.get(request);
    if (output == null
        || match.arguments().stream().anyMatch(Exprs::isVolatile)
        || (filter != null && Exprs.isVolatile(filter))) {
      output = context.ids.newColumn(request.function().name(), match.type());
      outputs.put(request, output);
      pending.add(new Pending(request, output, match.offset()));
    }
    return output.ref();
  }

  Expr rowNumber() {
    if (rowNumber == null) {
      rowNumber = context.ids.newColumn("row_number", SqlType.BIGINT);
    }
    return rowNumber.ref();
  }

  Plan numberRows(Plan input) {
    return rowNumber == null ? input : new Plan.RowNumber(input, rowNumber);
  }

  /// Refuses an output that `GROUP BY` names if it holds an aggregate or a window.
  void checkKey(Operand key) {
    Set<Column> read = Exprs.columns(key.expr());
    if (pending.stream().anyMatch(call -> read.contains(call.output()))) {
      throw Errors.at(
          key.offset(), SqlState.GROUPING_ERROR, "aggregate functions are not allowed in GROUP BY");
    }
    if (read.contains(rowNumber)) {
      throw Errors.at(
          key.offset(), SqlState.WINDOWING_ERROR, "window functions are not allowed in GROUP BY");
    }
  }

  /// @param namedKeys each key, with a name for its column
  Plan group(Plan input, Map<Expr, String> namedKeys) {
    ungrouped = new HashSet<>(input.output());
    Projection conditions = Projection.extending(context, input);
    Map<Pending, Column> filters = new HashMap<>();
    for (Pending call : pending) {
      Expr filter = call.request().filter();
      if (filter != null) {
        filters.put(call, conditions.share(filter, "filter"));
      }
    }
    Projection values = new Projection(context, conditions.build());
    namedKeys.forEach((key, name) -> keys.put(key, values.share(key, name)));
    List<AggregateCall> calls = new ArrayList<>();
    for (Pending call : pending) {
      calls.add(project(call, filters.get(call), values));
    }
    return new Plan.Aggregate(
        values.build(), List.copyOf(keys.values()), List.copyOf(calls), Plan.Phase.SINGLE);
  }

  private static AggregateCall project(Pending call, @Nullable Column filter, Projection values) {
    List<Column> arguments = new ArrayList<>();
    for (Expr argument : call.request().arguments()) {
      arguments.add(values.share(guard(argument, filter), OutputNames.NONE));
    }
    return new AggregateCall(
        call.output(),
        call.request().function(),
        List.copyOf(arguments),
        call.request().isDistinct(),
        filter == null ? null : values.share(filter.ref(), filter.name()),
        List.of(),
        List.of(),
        new Position(call.offset()));
  }

  /// An argument must not fail on a row that the filter drops.
  private static Expr guard(Expr argument, @Nullable Column filter) {
    if (filter == null || argument instanceof Expr.ColumnRef || argument instanceof Expr.Literal) {
      return argument;
    }
    return new Expr.Case(
        List.of(new Expr.When(filter.ref(), argument)), new Expr.Literal(argument.type(), null));
  }

  /// Makes an expression read the group keys instead of the input. Without grouping it stays.
  Expr overGroups(Expr expr) {
    if (ungrouped.isEmpty() || expr instanceof Expr.Literal) {
      return expr;
    }
    Column key = keys.get(expr);
    if (key != null) {
      return key.ref();
    }
    if (expr instanceof Expr.ColumnRef(Column column) && ungrouped.contains(column)) {
      Scope.Use use = scope.uses().stream().filter(u -> u.ref() == expr).findAny().orElseThrow();
      throw Errors.at(
          use.offset(),
          SqlState.GROUPING_ERROR,
          "column \"%s\" must appear in the GROUP BY clause or be used in an aggregate function",
          use.field());
    }
    if (expr instanceof Expr.Subquery subquery) {
      for (Scope.Use use : scope.usesBy(subquery)) {
        if (!keys.containsKey(use.ref())) {
          throw Errors.at(
              use.offset(),
              SqlState.GROUPING_ERROR,
              "subquery uses ungrouped column \"%s\" from outer query",
              use.field());
        }
      }
    }
    return Exprs.mapChildren(expr, this::overGroups);
  }
}
