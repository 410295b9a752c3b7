package io.sluice.sql.bind;

import io.sluice.data.type.SqlType;
import io.sluice.plan.Column;
import io.sluice.plan.Expr;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/// Tells a fixed numeric type that someone declared from one that arithmetic or a literal gave.
///
/// Only a declared scale may round what is stored. So, as in PostgreSQL, `CREATE TABLE AS` gives a
/// computed number a column of plain `numeric`.
final class DeclaredScales {
  private final Set<Column> columns = new HashSet<>();
  private final Set<Expr> castLiterals = Collections.newSetFromMap(new IdentityHashMap<>());

  void noteScan(List<Column> scanned) {
    columns.addAll(scanned);
  }

  /// A cast that is done at once leaves only its literal.
  void noteCast(Expr result) {
    if (result instanceof Expr.Literal && result.type().isFixedNumeric()) {
      castLiterals.add(result);
    }
  }

  /// A new column takes all of its values from the sources.
  void noteColumn(Column column, List<? extends Expr> sources) {
    if (column.type().isFixedNumeric() && sources.stream().allMatch(this::isDeclared)) {
      columns.add(column);
    }
  }

  SqlType storedType(Column column) {
    return column.type().isFixedNumeric() && !columns.contains(column)
        ? SqlType.NUMERIC
        : column.type();
  }

  private boolean isDeclared(Expr value) {
    return switch (value) {
      case Expr.ColumnRef(Column column) -> columns.contains(column);
      case Expr.Cast cast -> cast.isExplicit();
      default -> castLiterals.contains(value);
    };
  }
}
