package io.sluice.engine.jdbc;

import static io.sluice.engine.jdbc.SqlExceptions.checkSupported;
import static io.sluice.engine.jdbc.SqlExceptions.unsupported;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;

/// The rest of a statement.
interface StatementDefaults extends Statement, WrapperDefaults {
  /// For the methods that count in an `int`.
  static int narrow(long count) {
    return (int) Math.min(count, Integer.MAX_VALUE);
  }

  /// @param keys the `RETURNING` list that gives them
  boolean executeWithKeys(String sql, String keys) throws SQLException;

  long lastUpdateCount() throws SQLException;

  // spotless:off
  // Overloads
  @Override default int executeUpdate(String sql) throws SQLException { return narrow(executeLargeUpdate(sql)); }
  @Override default int getMaxRows() throws SQLException { return narrow(getLargeMaxRows()); }
  @Override default void setMaxRows(int rows) throws SQLException { setLargeMaxRows(rows); }
  @Override default int getUpdateCount() throws SQLException { return narrow(getLargeUpdateCount()); }
  @Override default boolean getMoreResults() throws SQLException { return getMoreResults(CLOSE_CURRENT_RESULT); }
  @Override default int[] executeBatch() throws SQLException { return Arrays.stream(executeLargeBatch()).mapToInt(StatementDefaults::narrow).toArray(); }
  @Override default boolean execute(String sql, int keys) throws SQLException { return executeWithKeys(sql, GeneratedKeys.list(keys)); }
  @Override default int executeUpdate(String sql, int keys) throws SQLException { return narrow(executeLargeUpdate(sql, keys)); }
  @Override default long executeLargeUpdate(String sql, int keys) throws SQLException { execute(sql, keys); return lastUpdateCount(); }
  @Override default boolean execute(String sql, int[] keys) throws SQLException { return executeWithKeys(sql, GeneratedKeys.list(keys)); }
  @Override default int executeUpdate(String sql, int[] keys) throws SQLException { return narrow(executeLargeUpdate(sql, keys)); }
  @Override default long executeLargeUpdate(String sql, int[] keys) throws SQLException { execute(sql, keys); return lastUpdateCount(); }
  @Override default boolean execute(String sql, String[] keys) throws SQLException { return executeWithKeys(sql, GeneratedKeys.list(keys)); }
  @Override default int executeUpdate(String sql, String[] keys) throws SQLException { return narrow(executeLargeUpdate(sql, keys)); }
  @Override default long executeLargeUpdate(String sql, String[] keys) throws SQLException { execute(sql, keys); return lastUpdateCount(); }

  // Fixed answers
  @Override default int getMaxFieldSize() { return 0; }
  @Override default void setMaxFieldSize(int bytes) throws SQLException { checkSupported(bytes == 0, "a limit on the size of values"); }
  @Override default void setFetchDirection(int direction) throws SQLException { checkSupported(direction == ResultSet.FETCH_FORWARD, "fetching backwards"); }
  @Override default int getFetchDirection() { return ResultSet.FETCH_FORWARD; }
  @Override default int getResultSetConcurrency() { return ResultSet.CONCUR_READ_ONLY; }
  @Override default int getResultSetType() { return ResultSet.TYPE_FORWARD_ONLY; }
  @Override default int getResultSetHoldability() { return ResultSet.HOLD_CURSORS_OVER_COMMIT; }
  @Override default void setPoolable(boolean poolable) {}
  @Override default boolean isPoolable() { return false; }

  // Not supported
  @Override default void setCursorName(String name) throws SQLException { throw unsupported("setCursorName"); }
  // spotless:on
}
