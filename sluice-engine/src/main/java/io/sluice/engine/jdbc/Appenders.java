package io.sluice.engine.jdbc;

import java.sql.SQLException;

/// Opens [Appender]s. `connection.unwrap(Appenders.class)` gives it. Names are taken as they are,
/// as if they were quoted.
public interface Appenders {
  /// For a table on the search path.
  ///
  /// @param columns those that get values, in their order. None means all; any others get their
  ///   defaults.
  Appender open(String table, String... columns) throws SQLException;

  Appender openIn(String schema, String table, String... columns) throws SQLException;
}
