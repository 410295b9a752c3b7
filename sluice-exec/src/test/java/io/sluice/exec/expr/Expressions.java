package io.sluice.exec.expr;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.exec.function.Builtins;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.Position;
import io.sluice.plan.function.Signature;
import java.util.Arrays;
import java.util.List;

/// Builds expressions whose arguments have the very types of an overload.
public final class Expressions {
  private Expressions() {}

  public static Expr call(String name, Expr... arguments) {
    for (Signature signature : Builtins.CATALOG.overloads(name)) {
      List<TypeKind> parameters = signature.id().parameters();
      boolean fits = signature.isVariadic() || parameters.size() == arguments.length;
      for (int i = 0; fits && i < arguments.length; i++) {
        TypeKind wanted = parameters.get(Math.min(i, parameters.size() - 1));
        fits = wanted == TypeKind.UNKNOWN || wanted == arguments[i].type().kind();
      }
      if (fits) {
        List<Expr> list = List.of(arguments);
        SqlType type = signature.resultType().apply(list);
        return new Expr.Call(signature.id(), list, type, signature.volatility(), new Position(7));
      }
    }
    throw new IllegalArgumentException("no overload of " + name + Arrays.toString(arguments));
  }

  public static Expr cast(Expr input, SqlType type) {
    return new Expr.Cast(input, type, true, new Position(9));
  }

  public static Expr compare(Expr left, String symbol, Expr right) {
    Comparison operator =
        Arrays.stream(Comparison.values())
            .filter(each -> each.symbol().equals(symbol))
            .findAny()
            .orElseThrow();
    return new Expr.Compare(operator, left, right);
  }

  public static Expr.Literal literal(SqlType type, String text) {
    return new Expr.Literal(type, text == null ? null : TextForm.of(type).parse(text));
  }

  static Expr bigint(long value) {
    return new Expr.Literal(SqlType.BIGINT, value);
  }

  static Expr text(String value) {
    return new Expr.Literal(SqlType.TEXT, value);
  }

  static Expr when(Expr condition, Expr result, Expr otherwise) {
    return new Expr.Case(List.of(new Expr.When(condition, result)), otherwise);
  }
}
