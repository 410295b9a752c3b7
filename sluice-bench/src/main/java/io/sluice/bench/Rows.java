package io.sluice.bench;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Reads result sets into values that compare across engines.
final class Rows {
  private enum Kind {
    INTEGER,
    DECIMAL,
    FLOAT,
    BOOLEAN,
    TIMESTAMP,
    TEXT
  }

  private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

  private final ResultSet source;
  private final List<String> labels = new ArrayList<>();
  private final Kind[] kinds;

  Rows(ResultSet source) throws SQLException {
    this.source = source;
    ResultSetMetaData columns = source.getMetaData();
    kinds = new Kind[columns.getColumnCount()];
    for (int i = 0; i < kinds.length; i++) {
      labels.add(columns.getColumnLabel(i + 1));
      kinds[i] =
          switch (columns.getColumnType(i + 1)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> Kind.INTEGER;
            case Types.REAL, Types.FLOAT, Types.DOUBLE -> Kind.FLOAT;
            case Types.NUMERIC, Types.DECIMAL -> Kind.DECIMAL;
            case Types.BOOLEAN, Types.BIT -> Kind.BOOLEAN;
            case Types.TIMESTAMP -> Kind.TIMESTAMP;
            // DuckDB has integers that JDBC has no code for, such as HUGEINT.
            default -> columns.getColumnTypeName(i + 1).endsWith("INT") ? Kind.DECIMAL : Kind.TEXT;
          };
    }
  }

  List<String> labels() {
    return labels;
  }

  List<List<@Nullable Object>> read(Step.Reading reading) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    if (reading != Step.Reading.ROWS) {
      rows.add(digest(reading == Step.Reading.ORDERED_DIGEST));
      return rows;
    }
    while (source.next()) {
      List<@Nullable Object> row = new ArrayList<>(kinds.length);
      for (int i = 0; i < kinds.length; i++) {
        row.add(value(i));
      }
      rows.add(row);
    }
    return rows;
  }

  private @Nullable Object value(int index) throws SQLException {
    Object value =
        switch (kinds[index]) {
          case INTEGER -> BigDecimal.valueOf(source.getLong(index + 1));
          case DECIMAL -> source.getBigDecimal(index + 1);
          case FLOAT -> source.getDouble(index + 1);
          case BOOLEAN -> String.valueOf(source.getBoolean(index + 1));
          case TIMESTAMP -> String.valueOf(source.getObject(index + 1, LocalDateTime.class));
          case TEXT -> source.getString(index + 1);
        };
    return source.wasNull() ? null : value;
  }

  private List<@Nullable Object> digest(boolean isOrdered) throws SQLException {
    long count = 0;
    long digest = 0;
    while (source.next()) {
      long hash = isOrdered ? count : 0;
      for (int i = 0; i < kinds.length; i++) {
        hash = mix(hash * GOLDEN_RATIO + bits(i));
      }
      digest += hash;
      count++;
    }
    return Arrays.<@Nullable Object>asList(BigDecimal.valueOf(count), Long.toHexString(digest));
  }

  /// Equal numbers give equal bits, whichever type an engine guessed for a file's column. That
  /// holds for the 15 digits that a `double` tells apart.
  private long bits(int index) throws SQLException {
    long bits =
        switch (kinds[index]) {
          case INTEGER -> source.getLong(index + 1);
          case DECIMAL, FLOAT -> {
            double value = source.getDouble(index + 1);
            yield value == (double) (long) value ? (long) value : Double.doubleToLongBits(value);
          }
          case BOOLEAN, TIMESTAMP, TEXT -> Objects.hashCode(value(index));
        };
    return source.wasNull() ? GOLDEN_RATIO : bits;
  }

  private static long mix(long value) {
    long mixed = (value ^ value >>> 32) * GOLDEN_RATIO;
    return mixed ^ mixed >>> 29;
  }
}
