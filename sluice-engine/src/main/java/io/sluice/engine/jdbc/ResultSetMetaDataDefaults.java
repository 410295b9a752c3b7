package io.sluice.engine.jdbc;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;

/// What is the same for every column of a result.
interface ResultSetMetaDataDefaults extends ResultSetMetaData, WrapperDefaults {
  // spotless:off
  // Overloads
  @Override default String getColumnName(int column) throws SQLException { return getColumnLabel(column); }

  // Fixed answers
  @Override default boolean isSearchable(int column) { return true; }
  @Override default boolean isCurrency(int column) { return false; }
  @Override default int isNullable(int column) { return columnNullableUnknown; }
  @Override default boolean isReadOnly(int column) { return true; }
  @Override default boolean isWritable(int column) { return false; }
  @Override default boolean isDefinitelyWritable(int column) { return false; }
  // spotless:on
}
