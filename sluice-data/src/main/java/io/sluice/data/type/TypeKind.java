package io.sluice.data.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.Locale;

/// A type without its modifiers. Each constant says how a vector holds it, and how it is boxed in
/// literals and parameters.
public enum TypeKind {
  /// One lane of 0 or 1; boxed as `Boolean`.
  BOOLEAN("boolean"),
  /// One lane; boxed as `Long`, like the other integers.
  SMALLINT("smallint"),
  INTEGER("integer"),
  BIGINT("bigint"),
  /// Boxed as `BigDecimal`. See [Numerics] for its lanes.
  NUMERIC("numeric"),
  /// One lane with the bits of the value widened to a `double`; boxed as `Double`.
  REAL("real"),
  /// One lane with the value's bits; boxed as `Double`.
  DOUBLE("double precision"),
  /// UTF-8; boxed as `String`, like the other strings.
  TEXT("text"),
  VARCHAR("character varying"),
  /// Held without its trailing spaces if it has a length, and otherwise with them.
  CHAR("character"),
  /// Bytes; boxed as a read-only `ByteBuffer`.
  BYTEA("bytea"),
  /// Its 16 bytes; boxed like [#BYTEA].
  UUID("uuid"),
  /// Its text as given; boxed as `String`. It has no equality and no order.
  JSON("json"),
  /// Bytes that [io.sluice.data.json.JsonbCodec] writes; boxed like [#BYTEA].
  JSONB("jsonb"),
  /// One dimension of [SqlType#element], encoded as bytes; boxed like [#BYTEA].
  ARRAY("array"),
  /// One lane of microseconds since midnight; boxed as `Long`.
  TIME("time without time zone"),
  /// One lane of days since 1970-01-01; boxed as `Long`.
  DATE("date"),
  /// One lane of microseconds since 1970-01-01 00:00; boxed as `Long`.
  TIMESTAMP("timestamp without time zone"),
  /// Like [#TIMESTAMP], in UTC.
  TIMESTAMPTZ("timestamp with time zone"),
  /// Two lanes; boxed as [Interval].
  INTERVAL("interval"),
  /// One lane of 32 bits without a sign; boxed as `Long`.
  OID("oid"),
  /// A string that is cut to 63 bytes.
  NAME("name"),
  /// A string that is cut to one character.
  LETTER("\"char\""),
  /// The bytes of an [ObjectName], like the next four; boxed like [#BYTEA].
  REGCLASS("regclass"),
  REGTYPE("regtype"),
  REGNAMESPACE("regnamespace"),
  REGPROC("regproc"),
  REGROLE("regrole"),
  /// An array's element and its position, as the text `(x,n)`; boxed as `String`.
  RECORD("record"),
  /// A quoted literal or NULL that the binder has yet to type. It never reaches a plan.
  UNKNOWN("unknown"),
  /// Only a function's parameter. A call's arguments for these, and the elements of its arguments
  /// for [#ARRAY], are cast to one common type.
  ELEMENT("anycompatible");

  private final String sqlName;

  TypeKind(String sqlName) {
    this.sqlName = sqlName;
  }

  /// The kind of a single value that goes by a name, in any letter case. Raises 42704 if none does.
  public static TypeKind named(String name) {
    for (TypeKind kind : values()) {
      boolean isNamed = kind.sqlName.equalsIgnoreCase(name) || kind.name().equalsIgnoreCase(name);
      if (isNamed && kind != UNKNOWN && kind != ELEMENT && kind != ARRAY && kind != RECORD) {
        return kind;
      }
    }
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "bool" -> BOOLEAN;
      case "int2" -> SMALLINT;
      case "int", "int4" -> INTEGER;
      case "int8" -> BIGINT;
      case "decimal" -> NUMERIC;
      case "float4" -> REAL;
      case "float", "float8" -> DOUBLE;
      case "bpchar" -> CHAR;
      default ->
          throw new SluiceException(
              SqlState.UNDEFINED_OBJECT, "type \"" + name + "\" does not exist");
    };
  }

  public String sqlName() {
    return sqlName;
  }

  public boolean isInteger() {
    return this == SMALLINT || this == INTEGER || this == BIGINT;
  }

  public boolean isFloat() {
    return this == REAL || this == DOUBLE;
  }

  public boolean isString() {
    return this == TEXT || this == VARCHAR || this == CHAR || cutsText();
  }

  /// Whether it is a string that shortens any value which is too long, without an error.
  public boolean cutsText() {
    return this == NAME || this == LETTER;
  }

  public boolean isObjectName() {
    return this == REGCLASS
        || this == REGTYPE
        || this == REGNAMESPACE
        || this == REGPROC
        || this == REGROLE;
  }

  public boolean holdsOid() {
    return this == OID || isObjectName();
  }
}
