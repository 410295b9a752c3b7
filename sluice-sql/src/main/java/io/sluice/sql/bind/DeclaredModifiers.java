package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import io.sluice.sql.type.TypeNames;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/// Tells a scale or a greatest length that someone declared from one that was worked out.
///
/// Only a declared one may round or refuse what is stored. So, as in PostgreSQL, `CREATE TABLE AS`
/// gives a computed value a column of plain `numeric` or `varchar`.
final class DeclaredModifiers {
  private final Set<Column> columns = new HashSet<>();
  private final Set<Expr> castLiterals = Collections.newSetFromMap(new IdentityHashMap<>());

  void noteScan(List<Column> scanned) {
    columns.addAll(scanned);
  }

  /// A cast that is done at once leaves only its literal.
  void noteCast(Expr result) {
    if (result instanceof Expr.Literal && hasModifier(result.type())) {
      castLiterals.add(result);
    }
  }

  /// A new column takes all of its values from the sources.
  void noteColumn(Column column, List<? extends Expr> sources) {
    if (hasModifier(column.type()) && sources.stream().allMatch(this::isDeclared)) {
      columns.add(column);
    }
  }

  SqlType storedType(Column column) {
    return hasModifier(column.type()) && !columns.contains(column)
        ? TypeNames.bare(column.type())
        : column.type();
  }

  /// A `char` keeps its length, which its padding comes from.
  private static boolean hasModifier(SqlType type) {
    return type.element() != null
        ? hasModifier(type.element())
        : type.precision() > 0 && type.kind() != TypeKind.CHAR;
  }

  private boolean isDeclared(Expr value) {
    return switch (value) {
      case Expr.ColumnRef(Column column) -> columns.contains(column);
      case Expr.Cast cast -> cast.isExplicit();
      case Expr.Coalesce(var arguments) -> arguments.stream().allMatch(this::isDeclared);
      case Expr.Case(var branches, var otherwise) ->
          isDeclared(otherwise) && branches.stream().allMatch(when -> isDeclared(when.result()));
      default -> castLiterals.contains(value);
    };
  }
}
