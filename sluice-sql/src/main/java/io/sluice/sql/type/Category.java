package io.sluice.sql.type;

import io.sluice.data.type.TypeKind;
import java.util.UUID;

/// A family of types that mix in one expression.
public enum Category {
  BOOLEAN(TypeKind.BOOLEAN),
  NUMBER(TypeKind.DOUBLE),
  STRING(TypeKind.TEXT),
  /// PostgreSQL's "user-defined" types. None is preferred, and none casts implicitly to another.
  OTHER(TypeKind.UNKNOWN),
  ARRAY(TypeKind.ARRAY),
  DATETIME(TypeKind.TIMESTAMPTZ),
  TIMESPAN(TypeKind.INTERVAL),
  UNKNOWN(TypeKind.UNKNOWN);

  private final TypeKind preferred;

  Category(TypeKind preferred) {
    this.preferred = preferred;
  }

  public static Category of(TypeKind kind) {
    return switch (kind) {
      case BOOLEAN -> BOOLEAN;
      case SMALLINT,
          INTEGER,
          BIGINT,
          NUMERIC,
          REAL,
          DOUBLE,
          OID,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGPROC,
          REGROLE ->
          NUMBER;
      case TEXT, VARCHAR, CHAR, NAME, LETTER -> STRING;
      case BYTEA, UUID, JSON, JSONB, RECORD -> OTHER;
      case ARRAY -> ARRAY;
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DATETIME;
      case INTERVAL -> TIMESPAN;
      case UNKNOWN, ELEMENT -> UNKNOWN;
    };
  }

  public static boolean isPreferred(TypeKind kind) {
    return kind != TypeKind.UNKNOWN && of(kind).preferred == kind;
  }
}
