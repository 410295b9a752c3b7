package io.sluice.engine.jdbc;

import io.sluice.data.type.SqlType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A prepared statement's parameters. The first question about a type binds the statement.
final class SluiceParameterMetaData implements ParameterMetaData, WrapperDefaults {
  private final SluiceConnection connection;
  private final String sql;
  private final int count;
  private @Nullable List<SqlType> types;

  SluiceParameterMetaData(SluiceConnection connection, String sql, int count) {
    this.connection = connection;
    this.sql = sql;
    this.count = count;
  }

  // spotless:off
  @Override public int getParameterCount() { return count; }
  @Override public int getParameterType(int number) throws SQLException { return JdbcTypes.describe(type(number)).code(); }
  @Override public String getParameterTypeName(int number) throws SQLException { return JdbcTypes.describe(type(number)).name(); }
  @Override public String getParameterClassName(int number) throws SQLException { return JdbcTypes.describe(type(number)).javaClass().getName(); }
  @Override public int getPrecision(int number) throws SQLException { return JdbcTypes.describe(type(number)).precision(); }
  @Override public int getScale(int number) throws SQLException { return JdbcTypes.scale(type(number)); }
  @Override public boolean isSigned(int number) throws SQLException { return JdbcTypes.describe(type(number)).isSigned(); }
  @Override public int isNullable(int number) { return parameterNullableUnknown; }
  @Override public int getParameterMode(int number) { return parameterModeIn; }
  // spotless:on

  private SqlType type(int number) throws SQLException {
    int index = SqlExceptions.index(number, count, "parameter");
    if (types == null) {
      types = connection.describe(sql).parameterTypes();
    }
    return types.get(index);
  }
}
