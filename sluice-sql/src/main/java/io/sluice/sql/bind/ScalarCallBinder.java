package io.sluice.sql.bind;

import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Volatility;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.system.SystemFunction;
import io.sluice.sql.type.Coercion;
import io.sluice.sql.type.Comparisons;
import io.sluice.sql.type.Operand;
import io.sluice.sql.type.Overloads;
import io.sluice.sql.type.TypeNames;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/// Binds calls that give one value for each row: functions, conditionals and casts.
final class ScalarCallBinder {
  /// Names that are syntax in PostgreSQL, with the functions that they stand for.
  private static final Map<String, String> SYNONYMS =
      Map.of("position", "strpos", "current_timestamp", "now");

  private static final Set<String> CONDITIONALS = Set.of("coalesce", "nullif", "greatest", "least");

  private final Context context;

  ScalarCallBinder(Context context) {
    this.context = context;
  }

  /// Whether PostgreSQL's grammar takes the name before any function can.
  static boolean isSyntax(String name) {
    return CONDITIONALS.contains(name);
  }

  boolean knows(String name) {
    return CONDITIONALS.contains(name)
        || SessionFunctions.NAMES.contains(name)
        || SequenceFunctions.NAMES.contains(name)
        || !SystemFunction.named(name).isEmpty()
        || !context.functions.overloads(SYNONYMS.getOrDefault(name, name)).isEmpty();
  }

  Expr bind(Expression.Call call, ExpressionBinder binder) {
    String name = SYNONYMS.getOrDefault(call.name().text(), call.name().text());
    int offset = call.offset();
    if (FunctionCatalog.INTERNAL.contains(name)) {
      throw Errors.at(offset, SqlState.UNDEFINED_FUNCTION, "function %s does not exist", name);
    }
    if (CONDITIONALS.contains(name)) {
      return conditional(name, call.arguments(), binder, offset);
    }
    return call(
        name,
        binder.bindAll(SequenceFunctions.withoutRegclass(name, NamedArguments.inOrder(call))),
        offset);
  }

  Expr call(String name, List<Operand> arguments, int offset) {
    SqlType target = TypeNames.ofFunction(name).orElse(null);
    if (target != null
        && arguments.size() == 1
        && Coercion.EXPLICIT.allows(arguments.getFirst().type(), target)) {
      return context.casts.explicit(arguments.getFirst(), target, offset);
    }
    if (SequenceFunctions.NAMES.contains(name)) {
      return new SequenceFunctions(context).bind(name, arguments, offset);
    }
    if (SessionFunctions.NAMES.contains(name)) {
      return new SessionFunctions(context).bind(name, arguments, offset);
    }
    if (!SystemFunction.named(name).isEmpty()) {
      return new SystemCalls(context).call(name, arguments, offset);
    }
    if (name.equals("timezone")
        && !arguments.isEmpty()
        && arguments.getLast().kind() == TypeKind.TIME) {
      throw Errors.unsupported(offset, "type time with time zone");
    }
    if (arguments.size() == 1 && name.equals("timezone")) {
      return atLocal(arguments.getFirst(), offset);
    }
    Overloads.Match match = context.overloads.function(name, arguments, offset);
    if (match.signature().volatility() == Volatility.VOLATILE) {
      context.volatileCalls++;
    }
    return new CatalogArrays(context).adjusted(name, arguments, match.call(), offset);
  }

  /// `AT LOCAL` is the cast between the two kinds of timestamp.
  private Expr atLocal(Operand value, int offset) {
    return switch (value.kind()) {
      case TIMESTAMP -> context.casts.convert(value, SqlType.TIMESTAMPTZ);
      case TIMESTAMPTZ, DATE, UNKNOWN ->
          context.casts.convert(
              value.with(context.casts.toKind(value, TypeKind.TIMESTAMPTZ)), SqlType.TIMESTAMP);
      default -> context.overloads.function("timezone", List.of(value), offset).call();
    };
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
    Comparisons.requireOrder(values.getFirst().type(), offset);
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
            || compared == TypeKind.INTERVAL
            || (compared.isFloat() && !kept.kind().isFloat());
    TypeKind promoted = compared == TypeKind.VARCHAR ? TypeKind.TEXT : compared;
    Expr result = kept.expr();
    if (isPromoted) {
      result =
          promoted == TypeKind.ARRAY
              ? context.casts.convert(kept, TypeNames.bare(other.type()))
              : context.casts.toKind(kept, promoted);
    }
    return new Expr.Case(
        List.of(new Expr.When(isEqual, new Expr.Literal(result.type(), null))), result);
  }
}
