package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Session;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicBoolean;

/// One session. Threads may share it, each with statements of its own.
final class SluiceConnection implements ConnectionDefaults {
  private final String url;
  private final OpenDatabase database;
  private final Session session;
  private final AtomicBoolean isClosed = new AtomicBoolean();
  private volatile boolean isReadOnly;

  SluiceConnection(ConnectionOptions options) {
    url = options.url();
    database = OpenDatabase.acquire(options);
    session = database.connect();
    try {
      options.statements().forEach(setting -> session.execute(setting).close());
    } catch (SluiceException error) {
      close();
      throw error;
    }
  }

  String url() {
    return url;
  }

  Session session() {
    return session;
  }

  @Override
  public void checkOpen() throws SQLException {
    if (isClosed()) {
      throw SqlExceptions.of(SqlState.CONNECTION_DOES_NOT_EXIST, "the connection is closed");
    }
  }

  @Override
  public Statement createStatement() throws SQLException {
    checkOpen();
    return new SluiceStatement(this);
  }

  @Override
  public Statement createStatement(int type, int concurrency, int holdability) throws SQLException {
    checkCursor(type, concurrency);
    return createStatement();
  }

  @Override
  public PreparedStatement prepareStatement(String sql) throws SQLException {
    checkOpen();
    return new SluicePreparedStatement(this, sql);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new SluiceDatabaseMetaData(this);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    checkOpen();
    if (!autoCommit) {
      throw SqlExceptions.of(
          SluiceException.unsupported("turning auto-commit off")
              .hint("Each statement is atomic, and commits on its own."));
    }
  }

  /// A hint, as JDBC defines it.
  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    isReadOnly = readOnly;
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return isReadOnly;
  }

  @Override
  public boolean isValid(int timeoutSeconds) throws SQLException {
    SqlExceptions.checkNotNegative(timeoutSeconds, "a timeout");
    return !isClosed();
  }

  @Override
  public boolean isClosed() {
    return isClosed.get();
  }

  @Override
  public void close() {
    if (isClosed.compareAndSet(false, true)) {
      try {
        session.close();
      } finally {
        database.release();
      }
    }
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    SqlExceptions.checkSupported(type == ResultSet.TYPE_FORWARD_ONLY, "a scrollable result set");
    SqlExceptions.checkSupported(
        concurrency == ResultSet.CONCUR_READ_ONLY, "an updatable result set");
  }
}
