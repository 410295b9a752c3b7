package io.sluice.data.type;

import static java.util.Objects.requireNonNull;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// A type with its modifiers.
///
/// @param precision a numeric's digits or a string's greatest length; 0 when not declared
/// @param scale the fraction digits of a fixed numeric, or of a time whose precision is 1. For a
///   record it is the oid of its first field's type, and for a [vector][#isVector] 1.
/// @param element an array's; never an array itself
public record SqlType(TypeKind kind, int precision, int scale, @Nullable SqlType element) {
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
  public static final SqlType UUID = of(TypeKind.UUID);
  public static final SqlType JSON = of(TypeKind.JSON);
  public static final SqlType JSONB = of(TypeKind.JSONB);
  public static final SqlType TIME = of(TypeKind.TIME);
  public static final SqlType DATE = of(TypeKind.DATE);
  public static final SqlType TIMESTAMP = of(TypeKind.TIMESTAMP);
  public static final SqlType TIMESTAMPTZ = of(TypeKind.TIMESTAMPTZ);
  public static final SqlType INTERVAL = of(TypeKind.INTERVAL);
  public static final SqlType OID = of(TypeKind.OID);
  public static final SqlType NAME = of(TypeKind.NAME);
  public static final SqlType UNKNOWN = of(TypeKind.UNKNOWN);

  /// Arrays that count from 0, and are written with spaces between their elements.
  public static final SqlType INT2VECTOR = new SqlType(TypeKind.ARRAY, 0, 1, SMALLINT);

  public static final SqlType OIDVECTOR = new SqlType(TypeKind.ARRAY, 0, 1, OID);

  public SqlType(TypeKind kind, int precision, int scale) {
    this(kind, precision, scale, null);
  }

  public static SqlType arrayOf(SqlType element) {
    return new SqlType(TypeKind.ARRAY, 0, 0, element);
  }

  public static SqlType of(TypeKind kind) {
    return new SqlType(kind, 0, 0);
  }

  public static SqlType numeric(int precision, int scale) {
    return new SqlType(TypeKind.NUMERIC, precision, scale);
  }

  /// An array's.
  public SqlType elementType() {
    return requireNonNull(element);
  }

  /// The fraction digits that a value's lane holds as part of an integer.
  public int laneScale() {
    return kind == TypeKind.NUMERIC ? scale : 0;
  }

  /// Whether no bytes at all are a value. Otherwise only a NULL row has such an entry.
  public boolean mayBeEmpty() {
    return kind.isString() || kind == TypeKind.BYTEA;
  }

  /// Whether a value's bytes may end in some that do not count when it is compared or hashed.
  public boolean hasSuffix() {
    return kind == TypeKind.ARRAY
        || kind == TypeKind.JSONB
        || kind == TypeKind.CHAR && precision == 0;
  }

  public boolean isVector() {
    return kind == TypeKind.ARRAY && scale > 0;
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
      case TEXT,
          VARCHAR,
          CHAR,
          BYTEA,
          UUID,
          JSON,
          JSONB,
          ARRAY,
          UNKNOWN,
          ELEMENT,
          NAME,
          LETTER,
          RECORD,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGPROC,
          REGROLE ->
          0;
      case NUMERIC -> precision == 0 ? 3 : precision <= Numerics.MAX_NARROW_PRECISION ? 1 : 2;
      case INTERVAL -> 2;
      case BOOLEAN,
          SMALLINT,
          INTEGER,
          BIGINT,
          REAL,
          DOUBLE,
          DATE,
          TIME,
          TIMESTAMP,
          TIMESTAMPTZ,
          OID ->
          1;
    };
  }

  /// Whether every value is one `long` that compares as the value does.
  public boolean comparesAsLong() {
    return lanes() == 1 && !kind.isFloat();
  }

  /// Whether every value is a whole number of units, which is what its one lane holds.
  public boolean isCounted() {
    return comparesAsLong() && laneScale() == 0;
  }

  @Override
  public String toString() {
    if (element != null) {
      return !isVector() ? element + "[]" : element.equals(OID) ? "oidvector" : "int2vector";
    }
    if (precision == 0) {
      return kind.sqlName();
    }
    if (kind == TypeKind.TIME || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ) {
      return kind.sqlName().replaceFirst(" ", "(" + scale + ") ");
    }
    return kind.sqlName() + "(" + precision + (kind == TypeKind.NUMERIC ? "," + scale : "") + ")";
  }
}
