package io.sluice.sql.type;

import io.sluice.data.type.SqlType;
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

  private static final List<TypeKind> HAVE_TIME =
      List.of(TypeKind.TIMESTAMP, TypeKind.TIMESTAMPTZ, TypeKind.INTERVAL);

  /// An array casts to another as its elements do.
  public boolean allows(SqlType from, SqlType to) {
    return from.element() != null && to.element() != null
        ? allows(from.element(), to.element())
        : allows(from.kind(), to.kind());
  }

  boolean allows(TypeKind from, TypeKind to) {
    if (from == to || from == TypeKind.UNKNOWN) {
      return true;
    }
    if (from.isString() && (to.isString() || to == TypeKind.REGCLASS)) {
      return this != IMPLICIT || to != TypeKind.LETTER;
    }
    if (to.isString() || from.isString()) {
      return to.isString() ? this != IMPLICIT : this == EXPLICIT;
    }
    if (to.holdsOid()) {
      return from.isInteger() || from == TypeKind.OID || (from.holdsOid() && to == TypeKind.OID);
    }
    if (from.holdsOid()) {
      return this != IMPLICIT && (to == TypeKind.INTEGER || to == TypeKind.BIGINT);
    }
    if (from == TypeKind.JSON || from == TypeKind.JSONB) {
      return to == TypeKind.JSON || to == TypeKind.JSONB
          ? this != IMPLICIT
          : this == EXPLICIT
              && from == TypeKind.JSONB
              && (to == TypeKind.BOOLEAN || Category.of(to) == Category.NUMBER);
    }
    if (from == TypeKind.TIME) {
      return to == TypeKind.INTERVAL;
    }
    if (to == TypeKind.TIME) {
      return this != IMPLICIT && HAVE_TIME.contains(from);
    }
    if (Category.of(from) == Category.of(to) && WIDENING.contains(from)) {
      return this != IMPLICIT || WIDENING.indexOf(from) < WIDENING.indexOf(to);
    }
    return this == EXPLICIT && (standsForInteger(from, to) || standsForInteger(to, from));
  }

  private static boolean standsForInteger(TypeKind kind, TypeKind integer) {
    return kind == TypeKind.BOOLEAN
        ? integer == TypeKind.INTEGER
        : kind == TypeKind.BYTEA && integer.isInteger();
  }
}
