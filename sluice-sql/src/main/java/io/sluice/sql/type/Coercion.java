package io.sluice.sql.type;

import io.sluice.data.type.TypeKind;
import java.util.List;

/// Where a cast may happen. Each place allows the casts of those before it.
public enum Coercion {
  IMPLICIT,
  /// On storing into a column.
  ASSIGNMENT,
  EXPLICIT;

  /// Within a category, implicit casts go from left to right.
  private static final List<TypeKind> WIDENING =
      List.of(
          TypeKind.SMALLINT,
          TypeKind.INTEGER,
          TypeKind.BIGINT,
          TypeKind.NUMERIC,
          TypeKind.REAL,
          TypeKind.DOUBLE,
          TypeKind.DATE,
          TypeKind.TIMESTAMP,
          TypeKind.TIMESTAMPTZ);

  public boolean allows(TypeKind from, TypeKind to) {
    if (from == to || from == TypeKind.UNKNOWN || (from.isString() && to.isString())) {
      return true;
    }
    if (Category.of(from) == Category.of(to)) {
      return this != IMPLICIT || WIDENING.indexOf(from) < WIDENING.indexOf(to);
    }
    if (to.isString()) {
      return this != IMPLICIT;
    }
    return this == EXPLICIT
        && (from.isString()
            || (from == TypeKind.BOOLEAN && to == TypeKind.INTEGER)
            || (from == TypeKind.INTEGER && to == TypeKind.BOOLEAN));
  }
}
