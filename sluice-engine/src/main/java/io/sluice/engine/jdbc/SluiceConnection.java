package io.sluice.engine.jdbc;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Cancellation;
import io.sluice.engine.Description;
import io.sluice.engine.ParameterRows;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.engine.function.JavaFunctions;
import io.sluice.plan.Expr;
import io.sluice.plan.Quoting;
import io.sluice.sql.Script;
import java.sql.Array;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// One session. Threads may share it, each with statements of its own.
final class SluiceConnection implements ConnectionDefaults {
  static final String APPLICATION_NAME = "ApplicationName";

  private final String url;
  private final OpenDatabase database;
  private final Session session;
  private final Transactions transactions;
  private final Upload upload = new Upload();
  private final AtomicBoolean isClosed = new AtomicBoolean();

  /// Kept for pools to read back. Nothing waits for a network.
  private volatile int networkTimeoutMillis;

  /// @param database is released with the connection
  SluiceConnection(ConnectionOptions options, OpenDatabase database) {
    url = options.url();
    this.database = database;
    session = database.connect(upload);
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

  Optional<Result> insertAll(String sql, ParameterRows rows, Cancellation cancellation)
      throws SQLException {
    transactions.beginIfManual();
    return session.insertAll(sql, rows, cancellation);
  }

  /// The parameters of all the script's statements, and the columns of its last one.
  Description describe(String script) throws SQLException {
    checkOpen();
    List<SqlType> types = new ArrayList<>();
    List<Result.Field> fields = null;
    for (Script.Piece piece : Script.split(script)) {
      try {
        Description each = transactions.harmlessly(() -> session.describe(piece.text(), List.of()));
        types.addAll(each.parameterTypes());
        fields = each.fields();
      } catch (SluiceException error) {
        throw SqlExceptions.of(error, new ErrorText(script, piece.offset(), 1));
      }
    }
    return new Description(types, fields);
  }

  /// Runs a query of the driver's own, for which no transaction begins.
  Result lookUp(String query) {
    return session.execute(query);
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
    if (type == Appenders.class) {
      return type.cast(new SluiceAppender.Opener(this));
    }
    if (type == DataStreams.class) {
      return type.cast(new SluiceDataStreams(this, upload, database.memory()));
    }
    return type == JavaFunctions.class
        ? type.cast(database.functions())
        : ConnectionDefaults.super.unwrap(type);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) {
    return type == Appenders.class
        || type == DataStreams.class
        || type == JavaFunctions.class
        || ConnectionDefaults.super.isWrapperFor(type);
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
    return new SluicePreparedStatement(this, Escapes.translate(sql), keys);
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
    return !isClosed() && !session.isClosed();
  }

  @Override
  public void setClientInfo(String name, @Nullable String value) throws SQLClientInfoException {
    try {
      checkOpen();
      if (APPLICATION_NAME.equals(name)) {
        var _ =
            valueOf(
                session,
                "SET application_name = " + Quoting.literal(Objects.requireNonNullElse(value, "")));
      }
    } catch (SQLException failure) {
      throw new SQLClientInfoException(
          failure.getMessage(), failure.getSQLState(), Map.of(), failure);
    }
  }

  @Override
  public @Nullable String getClientInfo(String name) throws SQLException {
    checkOpen();
    return APPLICATION_NAME.equals(name) ? session.setting("application_name") : null;
  }

  @Override
  public void setNetworkTimeout(Executor executor, int millis) throws SQLException {
    checkOpen();
    SqlExceptions.checkNotNegative(millis, "a timeout");
    networkTimeoutMillis = millis;
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    checkOpen();
    return networkTimeoutMillis;
  }

  @Override
  public void abort(Executor executor) {
    if (isClosed.compareAndSet(false, true)) {
      executor.execute(this::release);
    }
  }

  @Override
  public boolean isClosed() {
    return isClosed.get();
  }

  boolean seemsClosed() {
    return isClosed.getPlain();
  }

  @Override
  public void close() {
    if (isClosed.compareAndSet(false, true)) {
      release();
    }
  }

  private void release() {
    try {
      session.close();
    } finally {
      database.release();
    }
  }

  private static void checkCursor(int type, int concurrency) throws SQLException {
    SqlExceptions.checkSupported(type == ResultSet.TYPE_FORWARD_ONLY, "a scrollable result set");
    SqlExceptions.checkSupported(
        concurrency == ResultSet.CONCUR_READ_ONLY, "an updatable result set");
  }
}
