package io.sluice.data.type;

/// A type with its modifiers.
///
/// @param precision a numeric's digits or a string's greatest length; 0 when not declared
/// @param scale a fixed numeric's fraction digits
public record SqlType(TypeKind kind, int precision, int scale) {
  public static final SqlType BOOLEAN = of(TypeKind.BOOLEAN);
  public static final SqlType SMALLINT = of(TypeKind.SMALLINT);
  public static final SqlType INTEGER = of(TypeKind.INTEGER);
  public static final SqlType BIGINT = of(TypeKind.BIGINT);

  /// The variable form, with a scale for each value.
  public static final SqlType NUMERIC = of(TypeKind.NUMERIC);

  public static final SqlType REAL = of(TypeKind.REAL);
  public static final SqlType DOUBLE = of(TypeKind.DOUBLE);
  public static final SqlType TEXT = of(TypeKind.TEXT);
  public static final SqlType BYTEA = of(TypeKind.BYTEA);
  public static final SqlType DATE = of(TypeKind.DATE);
  public static final SqlType TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final SqlType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final SqlType INTERVAL = of(TypeKind.INTERVAL);
  public static final SqlType UNKNOWN = of(TypeKind.UNKNOWN);

  public static SqlType of(TypeKind kind) {
    return new SqlType(kind, 0, 0);
  }

  public static SqlType numeric(int precision, int scale) {
    return new SqlType(TypeKind.NUMERIC, precision, scale);
  }

  public boolean isFixedNumeric() {
    return kind == TypeKind.NUMERIC && precision > 0;
  }

  public boolean isVariableNumeric() {
    return kind == TypeKind.NUMERIC && precision == 0;
  }

  /// The most `long`s that a value takes; 0 for text and bytes.
  public int lanes() {
    return switch (kind) {
      case TEXT, VARCHAR, CHAR, BYTEA, UNKNOWN -> 0;
      case NUMERIC -> precision == 0 ? 3 : precision <= Numerics.MAX_NARROW_PRECISION ? 1 : 2;
      case INTERVAL -> 2;
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, REAL, DOUBLE, DATE, TIMESTAMP, TIMESTAMPTZ -> 1;
    };
  }

  /// Whether every value is one `long` that compares as the value does.
  public boolean comparesAsLong() {
    return lanes() == 1 && !kind.isFloat();
  }

  @Override
  public String toString() {
    if (precision == 0) {
      return kind.sqlName();
    }
    return kind.sqlName() + "(" + precision + (kind == TypeKind.NUMERIC ? "," + scale : "") + ")";
  }
}
