package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Expr;
import io.sluice.plan.function.FunctionCatalog;
import io.sluice.plan.function.Signature;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/// The literals that name a time by the clock: `now`, `today`, `tomorrow` and `yesterday`.
final class RelativeTimes {
  private static final List<String> DAYS = List.of("yesterday", "today", "tomorrow");

  private RelativeTimes() {}

  /// A `timestamptz` or a `date`, which casts to the type.
  static Optional<Expr> of(String text, SqlType type, FunctionCatalog functions, int offset) {
    String word = text.strip().toLowerCase(Locale.ROOT);
    if (word.equals("now")) {
      return Optional.of(call(functions, "now", List.of(), offset));
    }
    if (!DAYS.contains(word) || type.kind() == TypeKind.TIME) {
      return Optional.empty();
    }
    Expr today = call(functions, "current_date", List.of(), offset);
    Expr days = new Expr.Literal(SqlType.INTEGER, DAYS.indexOf(word) - 1L);
    return Optional.of(call(functions, "+", List.of(today, days), offset));
  }

  private static Expr call(
      FunctionCatalog functions, String name, List<Expr> arguments, int offset) {
    List<TypeKind> kinds = arguments.stream().map(argument -> argument.type().kind()).toList();
    Signature signature =
        functions.overloads(name).stream()
            .filter(overload -> overload.id().parameters().equals(kinds))
            .findAny()
            .orElseThrow();
    return new Overloads.Match(signature, arguments, offset).call();
  }
}
