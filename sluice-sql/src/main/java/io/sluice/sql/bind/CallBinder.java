package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionKind;
import io.sluice.plan.function.Signature;
import io.sluice.sql.syntax.CallClauses;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.WindowSpec;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds what looks like a function call, by handing it to the binder of its kind.
final class CallBinder {
  private final Context context;
  private final Scope scope;
  private final Clause clause;
  private final @Nullable Aggregation aggregation;

  CallBinder(Context context, Scope scope, Clause clause, @Nullable Aggregation aggregation) {
    this.context = context;
    this.scope = scope;
    this.clause = clause;
    this.aggregation = aggregation;
  }

  Expr bind(Expression.Call call, ExpressionBinder binder) {
    String name = call.name().text();
    CallClauses clauses = call.clauses();
    if (!clauses.withinGroup().isEmpty() && (clauses.isDistinct() || !clauses.order().isEmpty())) {
      throw Errors.at(
          call.offset(),
          SqlState.SYNTAX_ERROR,
          "cannot use %s with WITHIN GROUP",
          clauses.isDistinct() ? "DISTINCT" : "multiple ORDER BY clauses");
    }
    if (clauses.window() != null) {
      return window(call, clauses.window());
    }
    if (name.equals("grouping") && !call.name().isQuoted()) {
      return new AggregateBinder(context, scope, clause, aggregation).grouping(call);
    }
    UserCalls userCalls = new UserCalls(context, call);
    UserCalls.Meaning meaning = userCalls.resolve(binder);
    if (meaning != null) {
      rejectAggregateClauses(call);
      return placed(userCalls.value(meaning), call);
    }
    List<Signature> overloads = context.functions.overloads(name);
    if (!clauses.withinGroup().isEmpty()
        || overloads.stream()
            .anyMatch(one -> one.isAggregate() || one.kind() == FunctionKind.WINDOW)) {
      Expr aggregate = new AggregateBinder(context, scope, clause, aggregation).bind(call);
      if (aggregate != null) {
        return aggregate;
      }
    }
    Expr value =
        SetCalls.mayBeSet(context, name)
            ? set(call, binder)
            : new ScalarCallBinder(context).bind(call, binder);
    rejectAggregateClauses(call);
    return value;
  }

  private Expr set(Expression.Call call, ExpressionBinder binder) {
    return placed(
        SetCalls.call(context, call.name().text(), binder.bindAll(call.arguments()), call.offset()),
        call);
  }

  /// Refuses a set where the clause has no room for one.
  private Expr placed(Expr value, Expression.Call call) {
    if (SetCalls.isSet(value)
        && (!clause.allowsSets() || (clause == Clause.SELECT && aggregation == null))) {
      throw clause == Clause.FUNCTION_IN_FROM
          ? Errors.at(
              call.offset(),
              SqlState.FEATURE_NOT_SUPPORTED,
              "set-returning functions must appear at top level of FROM")
          : Errors.at(
              call.offset(),
              SqlState.FEATURE_NOT_SUPPORTED,
              "set-returning functions are not allowed in %s",
              clause.description());
    }
    return value;
  }

  /// Refuses what only an aggregate may have.
  static void rejectAggregateClauses(Expression.Call call) {
    String name = call.name().text();
    CallClauses clauses = call.clauses();
    String written;
    if (clauses.isStar()) {
      written = name + "(*)";
    } else if (clauses.isDistinct()) {
      written = "DISTINCT";
    } else if (!clauses.withinGroup().isEmpty()) {
      written = "WITHIN GROUP";
    } else if (!clauses.order().isEmpty()) {
      written = "ORDER BY";
    } else if (clauses.filter() != null) {
      written = "FILTER";
    } else {
      return;
    }
    throw Errors.at(
        call.offset(),
        SqlState.WRONG_OBJECT_TYPE,
        "%s specified, but %s is not an aggregate function",
        written,
        name);
  }

  private Expr window(Expression.Call call, WindowSpec window) {
    if (aggregation == null || clause != Clause.SELECT) {
      throw Errors.at(
          call.offset(),
          clause == Clause.AGGREGATE_ARGUMENT ? SqlState.GROUPING_ERROR : SqlState.WINDOWING_ERROR,
          "window functions are not allowed in %s",
          clause.description());
    }
    String name = call.name().text();
    if (context.functions.overloads(name).isEmpty() && new ScalarCallBinder(context).knows(name)) {
      throw Errors.at(
          call.offset(), SqlState.SYNTAX_ERROR, "syntax error: OVER cannot follow %s", name);
    }
    if (context.functions.overloads(call.name().text()).isEmpty()
        && !call.written().isEmpty()
        && !new FunctionNames(context).find(call.written()).functions().isEmpty()) {
      throw Errors.at(
          call.offset(),
          SqlState.WRONG_OBJECT_TYPE,
          "OVER specified, but %s is not a window function nor an aggregate function",
          call.name().text());
    }
    return aggregation.windows().bind(call, window);
  }
}
