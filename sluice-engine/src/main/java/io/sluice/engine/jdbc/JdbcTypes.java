package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Sluice's types in JDBC's terms. Names and sizes are those that PostgreSQL's driver reports.
final class JdbcTypes {
  /// @param precision digits or characters, where the type declares none
  record Description(int code, String name, Class<?> javaClass, int precision, int displaySize) {
    boolean isSigned() {
      return Number.class.isAssignableFrom(javaClass);
    }
  }

  private static final int UNLIMITED = Integer.MAX_VALUE;

  private JdbcTypes() {}

  static Description describe(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> new Description(Types.BOOLEAN, "bool", Boolean.class, 1, 1);
      case SMALLINT -> new Description(Types.SMALLINT, "int2", Integer.class, 5, 6);
      case INTEGER -> new Description(Types.INTEGER, "int4", Integer.class, 10, 11);
      case BIGINT -> new Description(Types.BIGINT, "int8", Long.class, 19, 20);
      case NUMERIC -> {
        int digits = type.isFixedNumeric() ? type.precision() : Numerics.MAX_PRECISION;
        yield new Description(
            Types.NUMERIC, "numeric", BigDecimal.class, type.precision(), digits + 2);
      }
      case REAL -> new Description(Types.REAL, "float4", Float.class, 8, 15);
      case DOUBLE -> new Description(Types.DOUBLE, "float8", Double.class, 17, 25);
      case TEXT, UNKNOWN, ELEMENT -> string(Types.VARCHAR, "text", type);
      case VARCHAR -> string(Types.VARCHAR, "varchar", type);
      case NAME -> string(Types.VARCHAR, "name", type);
      case LETTER -> new Description(Types.CHAR, "char", String.class, 1, 1);
      case OID -> new Description(Types.BIGINT, "oid", Long.class, 10, 10);
      case CHAR -> string(Types.CHAR, "bpchar", type);
      case BYTEA -> new Description(Types.BINARY, "bytea", byte[].class, UNLIMITED, UNLIMITED);
      case DATE -> new Description(Types.DATE, "date", Date.class, 13, 13);
      case TIMESTAMP -> new Description(Types.TIMESTAMP, "timestamp", Timestamp.class, 29, 29);
      case TIMESTAMPTZ ->
          new Description(
              Types.TIMESTAMP_WITH_TIMEZONE, "timestamptz", OffsetDateTime.class, 35, 35);
      case TIME -> new Description(Types.TIME, "time", Time.class, 15, 15);
      case UUID -> new Description(Types.OTHER, "uuid", UUID.class, UNLIMITED, UNLIMITED);
      case JSON, JSONB, RECORD, REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE ->
          string(Types.OTHER, type.kind().sqlName(), type);
      case ARRAY -> {
        Description element = describe(type.elementType());
        yield new Description(
            Types.ARRAY,
            "_" + element.name(),
            Array.class,
            element.precision(),
            element.displaySize());
      }
      case INTERVAL -> new Description(Types.OTHER, "interval", String.class, 49, 49);
    };
  }

  static int scale(SqlType type) {
    SqlType single = type.kind() == TypeKind.ARRAY ? type.elementType() : type;
    return switch (single.kind()) {
      case TIME, TIMESTAMP, TIMESTAMPTZ -> single.precision() == 0 ? 6 : single.scale();
      default -> single.scale();
    };
  }

  /// Whether `{fn convert}` is sure to take the one type to the other.
  static boolean converts(int fromCode, int toCode) {
    SqlType from = sqlType(fromCode);
    SqlType to = sqlType(toCode);
    return from != null
        && to != null
        && (from.equals(to)
            || from.kind().isString()
            || to.kind().isString()
            || describe(from).isSigned() && describe(to).isSigned());
  }

  /// Null for a code that names no one type of Sluice's.
  static @Nullable SqlType sqlType(int code) {
    return switch (code) {
      case Types.BIT, Types.BOOLEAN -> SqlType.BOOLEAN;
      case Types.TINYINT, Types.SMALLINT -> SqlType.SMALLINT;
      case Types.INTEGER -> SqlType.INTEGER;
      case Types.BIGINT -> SqlType.BIGINT;
      case Types.NUMERIC, Types.DECIMAL -> SqlType.NUMERIC;
      case Types.REAL -> SqlType.REAL;
      case Types.FLOAT, Types.DOUBLE -> SqlType.DOUBLE;
      case Types.VARCHAR,
          Types.LONGVARCHAR,
          Types.NVARCHAR,
          Types.LONGNVARCHAR,
          Types.CHAR,
          Types.NCHAR ->
          SqlType.TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> SqlType.BYTEA;
      case Types.DATE -> SqlType.DATE;
      case Types.TIME -> SqlType.TIME;
      case Types.TIMESTAMP -> SqlType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMPTZ;
      default -> null;
    };
  }

  /// The element type for a Java array of that class.
  static SqlType elementType(Class<?> javaClass) {
    return switch (MethodType.methodType(javaClass).wrap().returnType().getName()) {
      case "java.lang.Boolean" -> SqlType.BOOLEAN;
      case "java.lang.Byte", "java.lang.Short" -> SqlType.SMALLINT;
      case "java.lang.Integer" -> SqlType.INTEGER;
      case "java.lang.Long" -> SqlType.BIGINT;
      case "java.lang.Float" -> SqlType.REAL;
      case "java.lang.Double" -> SqlType.DOUBLE;
      case "java.math.BigDecimal", "java.math.BigInteger" -> SqlType.NUMERIC;
      case "java.lang.String" -> SqlType.TEXT;
      case "[B" -> SqlType.BYTEA;
      case "java.util.UUID" -> SqlType.UUID;
      case "java.sql.Date", "java.time.LocalDate" -> SqlType.DATE;
      case "java.sql.Time", "java.time.LocalTime" -> SqlType.TIME;
      case "java.time.LocalDateTime" -> SqlType.TIMESTAMP;
      case "java.time.Duration", "java.time.Period" -> SqlType.INTERVAL;
      case "java.time.Instant", "java.time.OffsetDateTime", "java.time.ZonedDateTime" ->
          SqlType.TIMESTAMPTZ;
      default ->
          throw SluiceException.unsupported(
                  "a parameter that is an array of " + javaClass.getTypeName())
              .hint("Connection.createArrayOf makes an array of a named type.");
    };
  }

  private static Description string(int code, String name, SqlType type) {
    int length = type.precision() == 0 ? UNLIMITED : type.precision();
    return new Description(code, name, String.class, length, length);
  }
}
