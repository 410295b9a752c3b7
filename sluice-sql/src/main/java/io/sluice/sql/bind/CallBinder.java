package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.function.Signature;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import io.sluice.sql.type.TypeNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// Binds what looks like a function call: functions, aggregates, windows, conditionals and casts.
final class CallBinder {
  /// Names that are syntax in PostgreSQL, with the functions that they stand for.
  private static final Map<String, String> SYNONYMS =
      Map.of("position", "strpos", "current_timestamp", "now", "localtimestamp", "now");

  private static final Set<String> CONDITIONALS = Set.of("coalesce", "nullif", "greatest", "least");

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
    String name = SYNONYMS.getOrDefault(call.name().text(), call.name().text());
    int offset = call.offset();
    if (call.isWindow() || name.equals("row_number")) {
      return window(call);
    }
    List<Signature> overloads = context.functions.overloads(name);
    if (overloads.stream().anyMatch(Signature::isAggregate)) {
      return aggregate(call);
    }
    if ((call.isStar() || call.isDistinct() || call.filter() != null)
        && (!overloads.isEmpty() || CONDITIONALS.contains(name))) {
      throw Errors.at(
          offset,
          SqlState.WRONG_OBJECT_TYPE,
          "%s specified, but %s is not an aggregate function",
          call.isStar() ? name + "(*)" : call.isDistinct() ? "DISTINCT" : "FILTER",
          name);
    }
    if (CONDITIONALS.contains(name)) {
      return conditional(name, call.arguments(), binder, offset);
    }
    List<Operand> arguments = binder.bindAll(call.arguments());
    if (overloads.isEmpty() && arguments.size() == 1 && TypeNames.ofFunction(name).isPresent()) {
      return context.casts.explicit(arguments.getFirst(), TypeNames.ofFunction(name).get(), offset);
    }
    if (name.equals("substring") && arguments.size() == 2 && isPattern(arguments.getLast())) {
      throw Errors.unsupported(offset, "substring with a regular expression");
    }
    Overloads.Match match = context.overloads.function(name, arguments, offset);
    if (match.signature().volatility() == Volatility.VOLATILE) {
      context.volatileCalls++;
    }
    return call.name().text().equals("localtimestamp")
        ? context.casts.convert(new Operand(match.call(), offset), SqlType.TIMESTAMP)
        : match.call();
  }

  private static boolean isPattern(Operand operand) {
    return operand.kind().isString()
        || (operand.isUnknown() && operand.expr() instanceof Expr.Literal(_, String _));
  }

  private Expr conditional(
      String name, List<Expression> arguments, ExpressionBinder binder, int offset) {
    String construct = name.toUpperCase(Locale.ROOT);
    if (name.equals("nullif") ? arguments.size() != 2 : arguments.isEmpty()) {
      throw Errors.at(offset, SqlState.SYNTAX_ERROR, "wrong number of arguments for %s", construct);
    }
    if (name.equals("nullif")) {
      return nullIf(
          binder.reusable(arguments.getFirst()), binder.bind(arguments.getLast()), offset);
    }
    List<Expr> values = context.commonType.unify(construct, binder.bindAll(arguments));
    if (name.equals("coalesce")) {
      return new Expr.Coalesce(values);
    }
    List<Operand> operands = values.stream().map(value -> new Operand(value, offset)).toList();
    return context.overloads.function(name, operands, offset).call();
  }

  /// The result has the type of the left operand of PostgreSQL's `=` for the two.
  private Expr nullIf(Supplier<Operand> value, Operand other, int offset) {
    Expr isEqual = context.comparisons.compare(Comparison.EQUAL, value.get(), other, offset);
    Operand kept = value.get();
    TypeKind compared = Comparisons.kind(Comparison.EQUAL, kept, other, offset);
    boolean isPromoted =
        kept.isUnknown()
            || compared.isString()
            || compared == TypeKind.NUMERIC
            || (compared.isFloat() && !kept.kind().isFloat());
    TypeKind promoted = compared == TypeKind.VARCHAR ? TypeKind.TEXT : compared;
    Expr result = isPromoted ? context.casts.toKind(kept, promoted) : kept.expr();
    return new Expr.Case(
        List.of(new Expr.When(isEqual, new Expr.Literal(result.type(), null))), result);
  }

  private Expr window(Expression.Call call) {
    String name = call.name().text();
    int offset = call.offset();
    if (!call.isWindow()) {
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
    if (!name.equals("row_number") || call.filter() != null) {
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
        call.filter() == null
            ? null
            : new ExpressionBinder(context, scope, Clause.FILTER)
                .condition(call.filter(), "FILTER");
    // Such an aggregate belongs to the outer query, and would group that.
    if (scope.uses().size() == ownUses && scope.outerUseCount() > outerUses) {
      throw Errors.unsupported(offset, "an aggregate over only an outer query's columns");
    }
    Overloads.Match match = context.overloads.function(name, arguments, offset);
    if (arguments.isEmpty() && !call.isStar()) {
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
    return aggregation.add(match, call.isDistinct(), filter);
  }
}
