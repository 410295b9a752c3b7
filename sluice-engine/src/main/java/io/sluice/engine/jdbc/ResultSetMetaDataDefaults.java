package io.sluice.engine.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/// What is the same for every column of a result.
interface ResultSetMetaDataDefaults extends ResultSetMetaData, WrapperDefaults {
  // spotless:off
  // Overloads
  @Override default String getColumnName(int column) throws SQLException { return getColumnLabel(column); }

  // Fixed answers
  @Override default boolean isAutoIncrement(int column) { return false; }
  @Override default boolean isSearchable(int column) { return true; }
  @Override default boolean isCurrency(int column) { return false; }
  @Override default int isNullable(int column) { return columnNullableUnknown; }
  @Override default String getSchemaName(int column) { return ""; }
  @Override default String getTableName(int column) { return ""; }
  @Override default String getCatalogName(int column) { return ""; }
  @Override default boolean isReadOnly(int column) { return true; }
  @Override default boolean isWritable(int column) { return false; }
  @Override default boolean isDefinitelyWritable(int column) { return false; }
  // spotless:on
}
