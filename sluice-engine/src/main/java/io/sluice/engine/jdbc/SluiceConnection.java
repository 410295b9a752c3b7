package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Cancellation;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.plan.Expr;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// One session. Threads may share it, each with statements of its own.
final class SluiceConnection implements ConnectionDefaults {
  private final String url;
  private final OpenDatabase database;
  private final Session session;
  private final Transactions transactions;
  private final AtomicBoolean isClosed = new AtomicBoolean();

  SluiceConnection(ConnectionOptions options) {
    url = options.url();
    database = OpenDatabase.acquire(options);
    session = database.connect();
    transactions = new Transactions(session);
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

  ZoneId zone() {
    return session.zone();
  }

  Result execute(String sql, List<Expr.Literal> parameters, Cancellation cancellation)
      throws SQLException {
    transactions.beginIfManual();
    return session.execute(sql, parameters, cancellation);
  }

  /// Runs a statement of the driver's own, and returns its first value as text, if it has one.
  static @Nullable String valueOf(Session session, String sql) throws SQLException {
    try (Result result = session.execute(sql)) {
      Chunk chunk = result.next();
      return chunk == null || chunk.column(0).isNull(0)
          ? null
          : TextForm.of(SqlType.TEXT).format(chunk.column(0), 0);
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    checkOpen();
    return type == JavaFunctions.class
        ? type.cast(database.functions())
        : ConnectionDefaults.super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == JavaFunctions.class || ConnectionDefaults.super.isWrapperFor(type);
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
    return prepareWithKeys(sql, GeneratedKeys.NONE);
  }

  @Override
  public PreparedStatement prepareWithKeys(String sql, String keys) throws SQLException {
    checkOpen();
    return new SluicePreparedStatement(this, sql, keys);
  }

  @Override
  public PreparedStatement prepareStatement(String sql, int type, int concurrency, int holdability)
      throws SQLException {
    checkCursor(type, concurrency);
    return prepareStatement(sql);
  }

  @Override
  public Array createArrayOf(String type, Object[] values) throws SQLException {
    checkOpen();
    return SluiceArray.create(type, values, zone());
  }

  @Override
  public DatabaseMetaData getMetaData() throws SQLException {
    checkOpen();
    return new SluiceDatabaseMetaData(this);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    checkOpen();
    transactions.setAutoCommit(autoCommit);
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    checkOpen();
    return transactions.isAutoCommit();
  }

  @Override
  public void commit() throws SQLException {
    checkOpen();
    transactions.commit();
  }

  @Override
  public void rollback() throws SQLException {
    checkOpen();
    transactions.rollback();
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    checkOpen();
    return transactions.setSavepoint(null);
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    checkOpen();
    return transactions.setSavepoint(name);
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    checkOpen();
    transactions.rollback(savepoint);
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    checkOpen();
    transactions.release(savepoint);
  }

  @Override
  public void setTransactionIsolation(int level) throws SQLException {
    checkOpen();
    transactions.setIsolation(level);
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    checkOpen();
    return transactions.isolation();
  }

  /// Enforced only with auto-commit off, as by PostgreSQL's driver.
  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    checkOpen();
    transactions.setReadOnly(readOnly);
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    checkOpen();
    return database.isReadOnly() || transactions.isReadOnly();
  }

  @Override
  public void setSchema(@Nullable String schema) throws SQLException {
    checkOpen();
    var _ =
        valueOf(
            session,
            schema == null
                ? "RESET search_path"
                : "SET search_path = " + ConnectionOptions.quoted(schema));
  }

  @Override
  public @Nullable String getSchema() throws SQLException {
    checkOpen();
    return valueOf(session, "SELECT current_schema");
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
