package io.sluice.sql.bind;

import io.sluice.sql.syntax.Expression;
import io.sluice.sql.type.TypeNames;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/// Names an output that has no alias, as PostgreSQL does.
final class OutputNames {
  static final String NONE = "?column?";

  private final IdentityHashMap<Expression, String> subqueryNames = new IdentityHashMap<>();

  void noteSubquery(Expression.Subquery subquery, String columnName) {
    subqueryNames.put(subquery, columnName);
  }

  /// The expression must have been bound.
  String of(Expression expression) {
    String own = ownName(expression);
    if (own != null) {
      return own;
    }
    return switch (expression) {
      case Expression.Cast cast -> TypeNames.shortName(cast.type());
      case Expression.Case _ -> "case";
      case Expression.Subscript subscript -> of(subscript.array());
      case Expression.Slice slice -> of(slice.array());
      case Expression.Collate collate -> of(collate.operand());
      default -> NONE;
    };
  }

  /// A name that survives a cast or an `ELSE`.
  private @Nullable String ownName(Expression expression) {
    return switch (expression) {
      case Expression.Reference reference -> reference.parts().getLast().text();
      case Expression.Call call ->
          (call.written().isEmpty() ? call.name() : call.written().getLast()).text();
      case Expression.Field field -> field.name().text();
      case Expression.Exists _ -> "exists";
      case Expression.Row _ -> "row";
      case Expression.Star star -> star.qualifier().getLast().text();
      case Expression.Subquery _ -> subqueryNames.get(expression);
      case Expression.Cast cast -> ownName(cast.operand());
      case Expression.Case choice -> ownName(choice.otherwise());
      case Expression.ArrayOf _, Expression.ArrayQuery _ -> "array";
      case Expression.Collate collate -> ownName(collate.operand());
      case Expression.Subscript subscript -> ownName(subscript.array());
      case Expression.Slice slice -> ownName(slice.array());
      default -> null;
    };
  }
}
