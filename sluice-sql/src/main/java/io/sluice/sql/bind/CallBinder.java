package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.plan.function.Signature;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds what looks like a function call: functions, aggregates, windows, conditionals and casts.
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
    int offset = call.offset();
    if (call.clauses().isWindow() || name.equals("row_number")) {
      return window(call);
    }
    ScalarCallBinder scalars = new ScalarCallBinder(context);
    List<Signature> overloads = context.functions.overloads(name);
    if (overloads.stream().anyMatch(Signature::isAggregate)) {
      return aggregate(call);
    }
    if ((call.clauses().isStar() || call.clauses().isDistinct() || call.clauses().filter() != null)
        && scalars.knows(name)) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "%s specified, but %s is not an aggregate function",
          call.clauses().isStar()
              ? name + "(*)"
              : call.clauses().isDistinct() ? "DISTINCT" : "FILTER",
          name);
    }
    return scalars.bind(call, binder);
  }

  private Expr window(Expression.Call call) {
    String name = call.name().text();
    int offset = call.offset();
    if (!call.clauses().isWindow()) {
      throw Errors.at(
          offset, SqlState.WRONG_OBJECT_TYPE, "window function %s requires an OVER clause", name);
    }
    if (aggregation == null || clause != Clause.SELECT) {
      throw Errors.at(
          offset,
          clause == Clause.AGGREGATE_ARGUMENT ? SqlState.GROUPING_ERROR : SqlState.WINDOWING_ERROR,
          "window functions are not allowed in %s",
          clause.description());
    }
    if (!name.equals("row_number") || call.clauses().filter() != null) {
      throw Errors.unsupported(offset, name + " as a window function");
    }
    if (!call.arguments().isEmpty()) {
      throw Errors.at(offset, SqlState.UNDEFINED_FUNCTION, "row_number takes no arguments");
    }
    return aggregation.rowNumber();
  }

  private Expr aggregate(Expression.Call call) {
    String name = call.name().text();
    int offset = call.offset();
    int ownUses = scope.uses().size();
    int outerUses = scope.outerUseCount();
    List<Operand> arguments =
        new ExpressionBinder(context, scope, Clause.AGGREGATE_ARGUMENT).bindAll(call.arguments());
    Expr filter =
        call.clauses().filter() == null
            ? null
            : new ExpressionBinder(context, scope, Clause.FILTER)
                .condition(call.clauses().filter(), "FILTER");
    // Such an aggregate belongs to the outer query, and would group that.
    if (scope.uses().size() == ownUses && scope.outerUseCount() > outerUses) {
      throw Errors.unsupported(offset, "an aggregate over only an outer query's columns");
    }
    Overloads.Match match = context.overloads.function(name, arguments, offset);
    if (arguments.isEmpty() && !call.clauses().isStar()) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "%s(*) must be used to call a parameterless aggregate function",
          name);
    }
    if (aggregation == null) {
      throw Errors.at(
          offset,
          SqlState.GROUPING_ERROR,
          "aggregate functions are not allowed in %s",
          clause.description());
    }
    return aggregation.add(match, call.clauses().isDistinct(), filter);
  }
}
