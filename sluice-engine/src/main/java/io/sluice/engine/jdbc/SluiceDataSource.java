package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/// Makes connections to one database, which stays open from the first of them until this is closed
/// and the last of them is. So even `jdbc:sluice:` is shared here. Thread-safe.
public final class SluiceDataSource implements DataSource, AutoCloseable, WrapperDefaults {
  private String url;
  private @Nullable OpenDatabase database;
  private boolean isClosed;
  private volatile @Nullable PrintWriter logWriter;
  private volatile int loginTimeoutSeconds;

  /// For a database in memory, unless [#setUrl] names another.
  public SluiceDataSource() {
    this(ConnectionOptions.PREFIX);
  }

  public SluiceDataSource(String url) {
    this.url = url;
  }

  public synchronized String getUrl() {
    return url;
  }

  /// Only before the first connection.
  public synchronized void setUrl(String url) {
    if (database != null) {
      throw new IllegalStateException("the data source has already opened " + this.url);
    }
    this.url = url;
  }

  @Override
  public synchronized Connection getConnection() throws SQLException {
    if (isClosed) {
      throw SqlExceptions.of(SqlState.CONNECTION_DOES_NOT_EXIST, "the data source is closed");
    }
    try {
      ConnectionOptions options = ConnectionOptions.parse(url, null);
      if (database == null) {
        database = OpenDatabase.acquire(options);
      }
      return new SluiceConnection(options, database.counted());
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  /// An embedded database asks for neither.
  @Override
  public Connection getConnection(@Nullable String user, @Nullable String password)
      throws SQLException {
    return getConnection();
  }

  /// Connections that are open stay so.
  @Override
  public synchronized void close() {
    if (!isClosed && database != null) {
      isClosed = true;
      database.release();
    }
    isClosed = true;
  }

  // spotless:off
  @Override public @Nullable PrintWriter getLogWriter() { return logWriter; }
  @Override public void setLogWriter(@Nullable PrintWriter writer) { logWriter = writer; }
  @Override public int getLoginTimeout() { return loginTimeoutSeconds; }
  @Override public void setLoginTimeout(int seconds) { loginTimeoutSeconds = seconds; }
  @Override public Logger getParentLogger() throws SQLFeatureNotSupportedException { throw SqlExceptions.unsupported("logging"); }
  // spotless:on
}
