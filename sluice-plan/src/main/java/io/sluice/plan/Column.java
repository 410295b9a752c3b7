package io.sluice.plan;

import io.sluice.data.type.SqlType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column's identity within one statement. Rewrites never renumber it, and the name is only for
/// EXPLAIN and messages.
public record Column(int id, String name, SqlType type) {
  public Expr.ColumnRef ref() {
    return new Expr.ColumnRef(this);
  }

  public static List<SqlType> types(List<Column> columns) {
    return columns.stream().map(Column::type).toList();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column && id == column.id;
  }

  @Override
  public int hashCode() {
    return id;
  }
}
