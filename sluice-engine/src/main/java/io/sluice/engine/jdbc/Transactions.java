package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A connection's transactions in JDBC's terms, carried out as SQL statements.
final class Transactions {
  private static final Map<Integer, String> LEVELS =
      Map.of(
          Connection.TRANSACTION_READ_UNCOMMITTED, "read uncommitted",
          Connection.TRANSACTION_READ_COMMITTED, "read committed",
          Connection.TRANSACTION_REPEATABLE_READ, "repeatable read");

  /// Its name in SQL comes from its id, so a user's name is only a label.
  private record Point(Transactions owner, int id, @Nullable String name) implements Savepoint {
    @Override
    public int getSavepointId() throws SQLException {
      if (name != null) {
        throw SqlExceptions.of(SqlState.WRONG_OBJECT_TYPE, "a named savepoint has no id");
      }
      return id;
    }

    @Override
    public String getSavepointName() throws SQLException {
      if (name == null) {
        throw SqlExceptions.of(SqlState.WRONG_OBJECT_TYPE, "the savepoint has no name");
      }
      return name;
    }

    String identifier() {
      return "jdbc_savepoint_" + id;
    }
  }

  private final Session session;
  private final AtomicInteger savepointCount = new AtomicInteger();
  private volatile boolean isAutoCommit = true;
  private volatile boolean isReadOnly;

  Transactions(Session session) {
    this.session = session;
  }

  static boolean supportsIsolation(int level) {
    return LEVELS.containsKey(level);
  }

  /// Called before each statement.
  void beginIfManual() throws SQLException {
    if (!isAutoCommit && session.status() == Session.Status.IDLE) {
      run("BEGIN");
    }
  }

  boolean isAutoCommit() {
    return isAutoCommit;
  }

  void setAutoCommit(boolean autoCommit) throws SQLException {
    if (autoCommit && !isAutoCommit) {
      commit();
    }
    isAutoCommit = autoCommit;
  }

  boolean isReadOnly() {
    return isReadOnly;
  }

  void setReadOnly(boolean readOnly) throws SQLException {
    if (readOnly != isReadOnly) {
      requireIdle("the read-only mode");
      run("SET SESSION CHARACTERISTICS AS TRANSACTION READ " + (readOnly ? "ONLY" : "WRITE"));
      isReadOnly = readOnly;
    }
  }

  void setIsolation(int level) throws SQLException {
    SqlExceptions.checkSupported(supportsIsolation(level), "this isolation level");
    requireIdle("the isolation level");
    run("SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL " + LEVELS.get(level));
  }

  int isolation() throws SQLException {
    String name = session.setting("transaction_isolation");
    return LEVELS.entrySet().stream()
        .filter(level -> level.getValue().equals(name))
        .findFirst()
        .orElseThrow()
        .getKey();
  }

  /// Unlike `COMMIT`, it does not pass over a rollback in silence: a caller has no tag to look at.
  void commit() throws SQLException {
    requireManual("commit");
    boolean wasAborted = session.status() == Session.Status.ABORTED;
    run("COMMIT");
    if (wasAborted) {
      throw SqlExceptions.of(
          SqlState.IN_FAILED_SQL_TRANSACTION,
          "the transaction was rolled back, because one of its statements had failed");
    }
  }

  void rollback() throws SQLException {
    requireManual("roll back");
    run("ROLLBACK");
  }

  Savepoint setSavepoint(@Nullable String name) throws SQLException {
    requireManual("set a savepoint");
    beginIfManual();
    Point point = new Point(this, savepointCount.incrementAndGet(), name);
    run("SAVEPOINT " + point.identifier());
    return point;
  }

  void rollback(Savepoint savepoint) throws SQLException {
    run("ROLLBACK TO " + identifier(savepoint));
  }

  void release(Savepoint savepoint) throws SQLException {
    run("RELEASE " + identifier(savepoint));
  }

  /// Runs work of the driver's own, whose failure must not abort the user's transaction.
  <T> T harmlessly(Supplier<T> work) throws SQLException {
    if (session.status() != Session.Status.IN_TRANSACTION) {
      return work.get();
    }
    run("SAVEPOINT jdbc_driver");
    try {
      return work.get();
    } catch (SluiceException failure) {
      run("ROLLBACK TO jdbc_driver");
      throw failure;
    } finally {
      run("RELEASE jdbc_driver");
    }
  }

  private String identifier(Savepoint savepoint) throws SQLException {
    if (savepoint instanceof Point point && point.owner().equals(this)) {
      return point.identifier();
    }
    throw SqlExceptions.of(
        SqlState.INVALID_SAVEPOINT_SPECIFICATION, "the savepoint is not of this connection");
  }

  private void requireManual(String action) throws SQLException {
    if (isAutoCommit) {
      throw SqlExceptions.of(
          SqlState.NO_ACTIVE_SQL_TRANSACTION, "cannot " + action + " in auto-commit mode");
    }
  }

  private void requireIdle(String what) throws SQLException {
    if (session.status() != Session.Status.IDLE) {
      throw SqlExceptions.of(
          SqlState.ACTIVE_SQL_TRANSACTION, "cannot change " + what + " inside a transaction");
    }
  }

  private void run(String sql) throws SQLException {
    var _ = SluiceConnection.valueOf(session, sql);
  }
}
