package io.sluice.sql.bind;

import io.sluice.plan.Column;
import io.sluice.plan.Comparison;
import io.sluice.plan.Expr;
import io.sluice.plan.JoinKind;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Tells a table's row that an outer join has left NULL from a real row of NULLs.
///
/// A column that the join's condition compares is NULL in no row that found a match, so it is the
/// witness.
final class OuterRows {
  private final Set<Field> nullable = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<Field> witnesses = Collections.newSetFromMap(new IdentityHashMap<>());

  void noteJoin(JoinKind kind, Rows left, Rows right, Expr condition) {
    if (kind == JoinKind.INNER) {
      return;
    }
    Set<Column> compared = new HashSet<>();
    if (kind != JoinKind.FULL) {
      addCompared(condition, compared);
    }
    for (Rows side :
        kind == JoinKind.FULL
            ? List.of(left, right)
            : List.of(kind == JoinKind.LEFT ? right : left)) {
      for (List<Field> table : side.tables().values()) {
        nullable.addAll(table);
        table.stream().filter(field -> compared.contains(field.column())).forEach(witnesses::add);
      }
    }
  }

  /// Null if the row with these columns is always there.
  @Nullable Expr witness(List<Scope.Use> columns, int offset) {
    if (!nullable.contains(columns.getFirst().field())) {
      return null;
    }
    return columns.stream()
        .filter(use -> witnesses.contains(use.field()))
        .findFirst()
        .orElseThrow(
            () ->
                Errors.unsupported(
                    offset,
                    "a whole row from a FULL JOIN, or from an outer join that compares none of its columns,"))
        .ref();
  }

  private static void addCompared(Expr condition, Set<Column> compared) {
    if (condition instanceof Expr.And(List<Expr> terms)) {
      terms.forEach(term -> addCompared(term, compared));
    } else if (condition instanceof Expr.Compare(Comparison operator, Expr left, Expr right)
        && operator != Comparison.DISTINCT
        && operator != Comparison.NOT_DISTINCT) {
      addOperand(left, compared);
      addOperand(right, compared);
    }
  }

  private static void addOperand(Expr operand, Set<Column> compared) {
    if (operand instanceof Expr.Cast cast) {
      addOperand(cast.input(), compared);
    } else if (operand instanceof Expr.ColumnRef(Column column)) {
      compared.add(column);
    }
  }
}
