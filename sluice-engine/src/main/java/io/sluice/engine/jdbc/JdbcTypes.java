package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.OffsetDateTime;
import org.jspecify.annotations.Nullable;

/// Sluice's types in JDBC's terms. Names and sizes are those that PostgreSQL's driver reports.
final class JdbcTypes {
  /// @param precision digits or characters, where the type declares none
  record Description(int code, String name, Class<?> javaClass, int precision, int displaySize) {}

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
      case TEXT, UNKNOWN -> string(Types.VARCHAR, "text", type);
      case VARCHAR -> string(Types.VARCHAR, "varchar", type);
      case CHAR -> string(Types.CHAR, "bpchar", type);
      case BYTEA -> new Description(Types.BINARY, "bytea", byte[].class, UNLIMITED, UNLIMITED);
      case DATE -> new Description(Types.DATE, "date", Date.class, 13, 13);
      case TIMESTAMP -> new Description(Types.TIMESTAMP, "timestamp", Timestamp.class, 29, 29);
      case TIMESTAMPTZ ->
          new Description(
              Types.TIMESTAMP_WITH_TIMEZONE, "timestamptz", OffsetDateTime.class, 35, 35);
      case UUID, JSON, ARRAY, TIME, ELEMENT ->
          throw SluiceException.unsupported("the type " + type);
      case INTERVAL -> new Description(Types.OTHER, "interval", String.class, 49, 49);
    };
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
      case Types.VARCHAR, Types.LONGVARCHAR, Types.NVARCHAR, Types.CHAR -> SqlType.TEXT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> SqlType.BYTEA;
      case Types.DATE -> SqlType.DATE;
      case Types.TIMESTAMP -> SqlType.TIMESTAMP;
      case Types.TIMESTAMP_WITH_TIMEZONE -> SqlType.TIMESTAMPTZ;
      default -> null;
    };
  }

  private static Description string(int code, String name, SqlType type) {
    int length = type.precision() == 0 ? UNLIMITED : type.precision();
    return new Description(code, name, String.class, length, length);
  }
}
