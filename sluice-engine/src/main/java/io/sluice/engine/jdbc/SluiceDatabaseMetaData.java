package io.sluice.engine.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;

/// Describes the database that a connection has open.
final class SluiceDatabaseMetaData
    implements DatabaseMetaDataDefaults,
        TableMetaData,
        KeyMetaData,
        FunctionMetaData,
        TypeMetaData,
        AbsentMetaData {
  private final SluiceConnection connection;

  SluiceDatabaseMetaData(SluiceConnection connection) {
    this.connection = connection;
  }

  @Override
  public Listing list(String columns, String from) {
    return new Listing(connection, columns, from);
  }

  @Override
  public Connection getConnection() {
    return connection;
  }

  @Override
  public String getURL() {
    return connection.url();
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return connection.isReadOnly();
  }

  @Override
  public ResultSet getClientInfoProperties() throws SQLException {
    return list(
            """
            NAME           '%s'
            MAX_LEN        %d
            DEFAULT_VALUE  ''
            DESCRIPTION    'The name of the application, as pg_stat_activity shows it'
            """
                .formatted(SluiceConnection.APPLICATION_NAME, Integer.MAX_VALUE),
            "(SELECT 1) AS one")
        .orderedBy("1");
  }
}
