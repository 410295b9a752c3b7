package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.engine.Result;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// A result's columns.
final class SluiceResultSetMetaData implements ResultSetMetaDataDefaults {
  private final List<Result.Field> fields;
  private final Map<String, Integer> numbersByLabel = new HashMap<>();

  SluiceResultSetMetaData(List<Result.Field> fields) {
    this.fields = fields;
  }

  /// The first column of that label or, failing that, the first that differs only in letter case.
  int find(String label) throws SQLException {
    Integer number = numbersByLabel.get(label);
    if (number == null) {
      List<String> labels = fields.stream().map(Result.Field::name).toList();
      String match =
          labels.contains(label)
              ? label
              : labels.stream().filter(label::equalsIgnoreCase).findFirst().orElse(label);
      number = labels.indexOf(match) + 1;
      if (number == 0) {
        throw SqlExceptions.of(
            new SluiceException(
                    SqlState.UNDEFINED_COLUMN, "the result has no column \"" + label + "\"")
                .hint("Its columns are " + String.join(", ", labels) + "."));
      }
      numbersByLabel.put(label, number);
    }
    return number;
  }

  @Override
  public int getColumnCount() {
    return fields.size();
  }

  @Override
  public String getColumnLabel(int column) throws SQLException {
    return field(column).name();
  }

  @Override
  public int getColumnType(int column) throws SQLException {
    return describe(column).code();
  }

  @Override
  public String getColumnTypeName(int column) throws SQLException {
    return describe(column).name();
  }

  @Override
  public String getColumnClassName(int column) throws SQLException {
    return describe(column).javaClass().getName();
  }

  @Override
  public int getPrecision(int column) throws SQLException {
    return describe(column).precision();
  }

  @Override
  public int getScale(int column) throws SQLException {
    SqlType type = field(column).type();
    SqlType single = type.kind() == TypeKind.ARRAY ? type.elementType() : type;
    return switch (single.kind()) {
      case TIME, TIMESTAMP, TIMESTAMPTZ -> single.precision() == 0 ? 6 : single.scale();
      default -> single.scale();
    };
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return describe(column).displaySize();
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return Number.class.isAssignableFrom(describe(column).javaClass());
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return field(column).type().kind().isString();
  }

  private JdbcTypes.Description describe(int column) throws SQLException {
    return JdbcTypes.describe(field(column).type());
  }

  private Result.Field field(int column) throws SQLException {
    return fields.get(SqlExceptions.index(column, fields.size(), "column"));
  }
}
