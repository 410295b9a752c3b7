package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionKind;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Query;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds a call of an aggregate or of `GROUPING`. It belongs to the innermost query whose columns
/// it reads, which may be one around its own.
final class AggregateBinder {
  private static final int MAX_GROUPING_ARGUMENTS = 31;

  private final Context context;
  private final Scope scope;
  private final Clause clause;
  private final @Nullable Aggregation own;
  private final ExpressionBinder binder;
  private final Scope.Mark start;
  private final int subqueriesBefore;

  AggregateBinder(Context context, Scope scope, Clause clause, @Nullable Aggregation own) {
    this.context = context;
    this.scope = scope;
    this.clause = clause;
    this.own = own;
    this.binder = new ExpressionBinder(context, scope, Clause.AGGREGATE_ARGUMENT);
    this.start = scope.mark();
    this.subqueriesBefore = context.subqueries;
  }

  /// Null if the overload that fits is neither an aggregate nor a window function.
  @Nullable Expr bind(Expression.Call call) {
    String name = call.name().text();
    CallClauses clauses = call.clauses();
    int offset = call.offset();

    List<Operand> arguments = new ArrayList<>(binder.bindAll(call.arguments()));
    Scope.Mark afterDirect = scope.mark();
    clauses.withinGroup().forEach(item -> arguments.add(binder.bind(item.key())));
    List<SortValue> order = SortValue.bindAll(context, clauses.order(), binder);
    Expr filter = filter(context, scope, clauses);
    if (Windows.RANKS.contains(name) && !clauses.withinGroup().isEmpty()) {
      unifyPairs(call, arguments);
    }
    Overloads.Match match = context.overloads.function(name, arguments, offset);
    FunctionKind kind = match.signature().kind();
    if (kind == FunctionKind.WINDOW) {
      throw lacksOver(call);
    }
    if (!kind.isAggregate()) {
      CallBinder.rejectAggregateClauses(call);
      return null;
    }
    checkForm(call, kind);
    if (kind == FunctionKind.ORDERED_SET) {
      order = new ArrayList<>();
      for (Query.SortItem item : clauses.withinGroup()) {
        Expr key = match.arguments().get(call.arguments().size() + order.size());
        order.add(SortValue.of(context, new Operand(key, item.key().offset()), item));
      }
    } else if (clauses.isDistinct()) {
      order = distinctOrder(order, arguments, match);
    }
    // Only sums of floats can tell in which order an ordinary aggregate saw its rows.
    boolean isOrderSeen =
        kind != FunctionKind.AGGREGATE
            || (match.type().kind().isFloat() && !clauses.order().isEmpty());
    Aggregation.Request request =
        new Aggregation.Request(
            match.signature().id(),
            kind,
            match.arguments(),
            clauses.isDistinct(),
            filter,
            isOrderSeen ? order : List.of());
    return owner(
            "aggregate functions", offset, kind == FunctionKind.ORDERED_SET ? afterDirect : start)
        .add(request, match.type(), offset);
  }

  /// In `rank(x) WITHIN GROUP (ORDER BY k)`, each value is compared with its key.
  private void unifyPairs(Expression.Call call, List<Operand> arguments) {
    int count = call.arguments().size();
    if (arguments.size() != 2 * count) {
      throw Errors.at(
          call.offset(),
          SqlState.UNDEFINED_FUNCTION,
          "%s needs as many arguments as ordering columns",
          call.name().text());
    }
    for (int i = 0; i < count; i++) {
      Operand value = arguments.get(i);
      Operand key = arguments.get(count + i);
      List<Expr> pair = context.commonType.unify("WITHIN GROUP", List.of(key, value));
      arguments.set(i, value.with(pair.getLast()));
      arguments.set(count + i, key.with(pair.getFirst()));
    }
  }

  static @Nullable Expr filter(Context context, Scope scope, CallClauses clauses) {
    return clauses.filter() == null
        ? null
        : new ExpressionBinder(context, scope, Clause.FILTER).condition(clauses.filter(), "FILTER");
  }

  private static SluiceException lacksOver(Expression.Call call) {
    return Errors.at(
        call.offset(),
        SqlState.WRONG_OBJECT_TYPE,
        "window function %s requires an OVER clause",
        call.name().text());
  }

  static void checkForm(Expression.Call call, FunctionKind kind) {
    String name = call.name().text();
    int ordered = call.clauses().withinGroup().size();
    if (ordered > 0 != (kind == FunctionKind.ORDERED_SET)) {
      throw Errors.at(
          call.offset(),
          SqlState.WRONG_OBJECT_TYPE,
          ordered > 0
              ? "%s is not an ordered-set aggregate, so it cannot have WITHIN GROUP"
              : "WITHIN GROUP is required for ordered-set aggregate %s",
          name);
    }
    if (ordered > 1 && !Windows.RANKS.contains(name)) {
      throw Errors.at(
          call.offset(),
          SqlState.UNDEFINED_FUNCTION,
          "ordered-set aggregate %s orders by one value",
          name);
    }
    if (ordered == 0 && call.arguments().isEmpty() && !call.clauses().isStar()) {
      throw Errors.at(
          call.offset(),
          SqlState.WRONG_OBJECT_TYPE,
          "%s(*) must be used to call a parameterless aggregate function",
          name);
    }
  }

  /// PostgreSQL finds distinct values by sorting, so they come sorted even without `ORDER BY`.
  private List<SortValue> distinctOrder(
      List<SortValue> written, List<Operand> arguments, Overloads.Match match) {
    List<Expr> values = arguments.stream().map(context.casts::known).toList();
    List<SortValue> order = new ArrayList<>();
    for (SortValue key : written) {
      int index = values.indexOf(key.value());
      if (index < 0) {
        throw Errors.at(
            match.offset(),
            SqlState.INVALID_COLUMN_REFERENCE,
            "in an aggregate with DISTINCT, ORDER BY expressions must appear in argument list");
      }
      order.add(key.with(match.arguments().get(index)));
    }
    for (Expr argument : match.arguments()) {
      Comparisons.requireEquality(argument.type(), match.offset());
      if (order.isEmpty() || !(argument instanceof Expr.Literal)) {
        order.add(new SortValue(argument, false, false));
      }
    }
    return order;
  }

  Expr grouping(Expression.Call call) {
    if (call.arguments().isEmpty() || !call.clauses().equals(CallClauses.NONE)) {
      throw Errors.at(call.offset(), SqlState.SYNTAX_ERROR, "GROUPING takes a list of group keys");
    }
    if (call.arguments().size() > MAX_GROUPING_ARGUMENTS) {
      throw Errors.at(
          call.offset(),
          SqlState.TOO_MANY_ARGUMENTS,
          "GROUPING must have fewer than %s arguments",
          MAX_GROUPING_ARGUMENTS + 1);
    }
    List<Expr> keys = binder.bindAll(call.arguments()).stream().map(context.casts::known).toList();
    return owner("grouping operations", call.offset(), start).addGrouping(keys, call.offset());
  }

  /// @param aggregated from where on the columns that were read decide the owner
  private Aggregation owner(String what, int offset, Scope.Mark aggregated) {
    Scope owner = aggregated.innermostUsed().scope();
    Scope.Mark used = start.innermostUsed();
    if (used.hasNewAggregates()) {
      throw Errors.at(offset, SqlState.GROUPING_ERROR, "aggregate function calls cannot be nested");
    }
    if (owner != scope && used.scope() != owner) {
      throw Errors.at(
          offset,
          SqlState.GROUPING_ERROR,
          "outer-level aggregate cannot contain a lower-level variable in its direct arguments");
    }
    if (context.subqueries > subqueriesBefore && owner.ctes().size() < scope.ctes().size()) {
      throw Errors.unsupported(
          offset, "a subquery in an outer query's aggregate under a nested WITH");
    }
    Aggregation target = owner == scope ? own : owner.aggregation();
    if (target == null) {
      throw Errors.at(
          offset,
          SqlState.GROUPING_ERROR,
          "%s are not allowed in %s",
          what,
          owner == scope
              ? clause.description()
              : "this clause of the outer query whose columns they read");
    }
    owner.noteAggregate();
    return target;
  }
}
