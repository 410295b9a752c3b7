package io.sluice.engine.jdbc;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// Adds any number of rows to a table, in little memory. It collects them and inserts many at a
/// time, with all that an `INSERT` checks and in the connection's transaction. One thread at a time
/// may use it.
///
/// A row that the table refuses fails whichever call inserts it, and closes the appender.
public interface Appender extends AutoCloseable {
  /// Gives the row's next column a value: null, or anything that `PreparedStatement.setObject`
  /// takes.
  Appender append(@Nullable Object value) throws SQLException;

  /// Raises 22023 and forgets the row unless each column has a value.
  Appender endRow() throws SQLException;

  /// Appends the values, and ends the row.
  default Appender appendRow(@Nullable Object... values) throws SQLException {
    for (Object value : values) {
      append(value);
    }
    return endRow();
  }

  /// Inserts the rows that have been ended.
  void flush() throws SQLException;

  /// How many rows it has inserted. After a failure, these are all before the row at fault.
  long insertedRows();

  /// Flushes. A row that has not been ended then raises 22023.
  @Override
  void close() throws SQLException;
}
