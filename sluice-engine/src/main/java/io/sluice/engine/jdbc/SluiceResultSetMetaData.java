package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.Result;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A result's columns.
final class SluiceResultSetMetaData implements ResultSetMetaDataDefaults {
  private final SluiceConnection connection;
  private final List<Result.Field> fields;
  private @Nullable SourceColumns sources;
  private final Map<String, Integer> numbersByLabel = new HashMap<>();

  SluiceResultSetMetaData(SluiceConnection connection, List<Result.Field> fields) {
    this.connection = connection;
    this.fields = fields;
  }

  /// Those of a prepared statement's open result, or else of the one it would give, if any.
  static @Nullable ResultSetMetaData of(SluiceStatement statement, String sql) throws SQLException {
    ResultSet rows = statement.getResultSet();
    if (rows != null && !rows.isClosed()) {
      return rows.getMetaData();
    }
    List<Result.Field> fields = statement.getConnection().describe(sql).fields();
    return fields == null ? null : new SluiceResultSetMetaData(statement.getConnection(), fields);
  }

  List<Result.Field> fields() {
    return fields;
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
    return JdbcTypes.scale(field(column).type());
  }

  @Override
  public int getColumnDisplaySize(int column) throws SQLException {
    return describe(column).displaySize();
  }

  @Override
  public boolean isSigned(int column) throws SQLException {
    return describe(column).isSigned();
  }

  @Override
  public boolean isCaseSensitive(int column) throws SQLException {
    return field(column).type().kind().isString();
  }

  @Override
  public String getCatalogName(int column) throws SQLException {
    return source(column).table().isEmpty() ? "" : Database.NAME;
  }

  @Override
  public String getSchemaName(int column) throws SQLException {
    return source(column).schema();
  }

  @Override
  public String getTableName(int column) throws SQLException {
    return source(column).table();
  }

  @Override
  public boolean isAutoIncrement(int column) throws SQLException {
    return source(column).isAutoIncrement();
  }

  private SourceColumns.Source source(int column) throws SQLException {
    if (sources == null) {
      sources = new SourceColumns(connection, fields);
    }
    return sources.of(field(column));
  }

  private JdbcTypes.Description describe(int column) throws SQLException {
    return JdbcTypes.describe(field(column).type());
  }

  private Result.Field field(int column) throws SQLException {
    return fields.get(SqlExceptions.index(column, fields.size(), "column"));
  }
}
