package io.sluice.engine.jdbc;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Cancellation;
import io.sluice.engine.ParameterRows;
import io.sluice.engine.Result;
import io.sluice.plan.Expr;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/// Runs a string of statements, all of them before it returns, and holds their outcomes. One thread
/// at a time may use it, but any thread may cancel it.
class SluiceStatement implements StatementDefaults {
  private record Outcome(@Nullable SluiceResultSet rows, long updateCount) {}

  private static final String WARNING_STATE = "01000";

  private final SluiceConnection connection;
  private final List<String> scripts = new ArrayList<>();

  /// The first is the current one.
  private final Deque<Outcome> outcomes = new ArrayDeque<>();

  private volatile Cancellation cancellation = new Cancellation();

  /// Carries a cancellation across the gap between two entries of a batch.
  private volatile boolean isCancelled;

  private final AtomicBoolean isClosed = new AtomicBoolean();
  private @Nullable SQLWarning firstWarning;
  private @Nullable SQLWarning lastWarning;
  private GeneratedKeys generatedKeys = new GeneratedKeys();
  private boolean closesOnCompletion;
  private boolean translatesEscapes = true;
  private int timeoutSeconds;
  private long maxRows;
  private int fetchSize;

  SluiceStatement(SluiceConnection connection) {
    this.connection = connection;
  }

  @Override
  public boolean execute(String sql) throws SQLException {
    return executeWithKeys(sql, GeneratedKeys.NONE);
  }

  @Override
  public boolean executeWithKeys(String sql, String keys) throws SQLException {
    return execute(ScriptStep.of(translated(sql), keys, false), List.of());
  }

  @Override
  public ResultSet getGeneratedKeys() throws SQLException {
    checkOpen();
    return new SluiceResultSet(this, generatedKeys.read(), ErrorText.NO_STATEMENT, 0);
  }

  @Override
  public ResultSet executeQuery(String sql) throws SQLException {
    execute(sql);
    return lastRows();
  }

  @Override
  public long executeLargeUpdate(String sql) throws SQLException {
    execute(sql);
    return lastUpdateCount();
  }

  @Override
  public void addBatch(String sql) throws SQLException {
    checkOpen();
    scripts.add(translated(sql));
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    scripts.clear();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    List<String> entries = List.copyOf(scripts);
    scripts.clear();
    return executeBatch(
        entries.size(),
        batch -> {
          for (String script : entries) {
            batch.count(runEntry(ScriptStep.of(script, GeneratedKeys.NONE, false), List.of()));
          }
        });
  }

  final long[] executeBatch(int size, Batch.Entries entries) throws SQLException {
    checkOpen();
    forgetLastRun();
    return Batch.run(size, entries);
  }

  /// Returns the update count of an entry of a batch.
  final long runEntry(List<ScriptStep> script, List<Expr.Literal> parameters) throws SQLException {
    runScript(script, parameters);
    return lastUpdateCount();
  }

  /// Runs many entries of a batch as one statement, if the session can.
  final ParameterBatch.Outcome runEntries(ScriptStep step, ParameterRows rows) throws SQLException {
    beginRun();
    try {
      Optional<Result> result = connection.insertAll(step.text(), rows, cancellation);
      if (result.isEmpty()) {
        return ParameterBatch.Outcome.UNSUITABLE;
      }
      accept(result.get(), step);
    } catch (SluiceException error) {
      if (ParameterRows.isFaultOfRow(error)) {
        return ParameterBatch.Outcome.REFUSED;
      }
      throw SqlExceptions.of(error, step.errorText());
    }
    var _ = lastUpdateCount();
    return ParameterBatch.Outcome.DONE;
  }

  final boolean execute(List<ScriptStep> script, List<Expr.Literal> parameters)
      throws SQLException {
    forgetLastRun();
    runScript(script, parameters);
    return getResultSet() != null;
  }

  private void forgetLastRun() {
    generatedKeys = new GeneratedKeys();
    clearWarnings();
    isCancelled = false;
  }

  final ResultSet lastRows() throws SQLException {
    discardOutcomes(1);
    ResultSet rows = getResultSet();
    if (rows == null) {
      throw SqlExceptions.of(
          new SluiceException(SqlState.NO_DATA, "the statement ran, but returns no rows")
              .hint("Use execute or executeUpdate."));
    }
    return rows;
  }

  @Override
  public final long lastUpdateCount() throws SQLException {
    discardOutcomes(1);
    if (getResultSet() != null) {
      discardOutcomes(0);
      throw SqlExceptions.of(
          new SluiceException(SqlState.TOO_MANY_RESULT_SETS, "the statement returns rows")
              .hint("Use execute or executeQuery."));
    }
    return Math.max(getLargeUpdateCount(), 0);
  }

  /// Each statement takes as many of the parameters as it has places for, in turn.
  private void runScript(List<ScriptStep> script, List<Expr.Literal> parameters)
      throws SQLException {
    beginRun();
    int taken = 0;
    for (ScriptStep step : script) {
      List<Expr.Literal> own = parameters.subList(taken, taken + step.parameterCount());
      taken += own.size();
      try {
        accept(connection.execute(step.text(), own, cancellation), step);
      } catch (SluiceException error) {
        discardOutcomes(0);
        throw SqlExceptions.of(error, step.errorText());
      }
    }
  }

  private void beginRun() throws SQLException {
    checkOpen();
    discardOutcomes(0);
    cancellation = new Cancellation(Duration.ofSeconds(timeoutSeconds));
    if (isCancelled) {
      cancellation.cancel();
    }
  }

  private void accept(Result result, ScriptStep step) {
    result.warnings().forEach(this::addWarning);
    if (step.returnsKeys()) {
      try (result) {
        outcomes.add(new Outcome(null, generatedKeys.add(result)));
      }
    } else if (result.hasRows()) {
      outcomes.add(new Outcome(new SluiceResultSet(this, result, step.errorText(), maxRows), -1));
    } else {
      outcomes.add(new Outcome(null, result.rowsWritten()));
      result.close();
    }
  }

  private void addWarning(Result.Warning warning) {
    SQLWarning added = new SQLWarning(warning.message(), WARNING_STATE);
    if (lastWarning == null) {
      firstWarning = added;
    } else {
      lastWarning.setNextWarning(added);
    }
    lastWarning = added;
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return firstWarning;
  }

  @Override
  public void clearWarnings() {
    firstWarning = null;
    lastWarning = null;
  }

  private void discardOutcomes(int keptAtEnd) {
    while (outcomes.size() > keptAtEnd) {
      SluiceResultSet rows = outcomes.remove().rows();
      if (rows != null) {
        rows.discard();
      }
    }
  }

  /// Hears that the user closed a result set.
  final void resultClosed() {
    if (closesOnCompletion
        && outcomes.stream().map(Outcome::rows).allMatch(rows -> rows == null || rows.isClosed())) {
      close();
    }
  }

  @Override
  public @Nullable ResultSet getResultSet() throws SQLException {
    checkOpen();
    return outcomes.isEmpty() ? null : outcomes.element().rows();
  }

  @Override
  public long getLargeUpdateCount() throws SQLException {
    checkOpen();
    return outcomes.isEmpty() ? -1 : outcomes.element().updateCount();
  }

  @Override
  public boolean getMoreResults(int current) throws SQLException {
    SqlExceptions.checkSupported(current != KEEP_CURRENT_RESULT, "KEEP_CURRENT_RESULT");
    discardOutcomes(Math.max(outcomes.size() - 1, 0));
    return getResultSet() != null;
  }

  @Override
  public void cancel() throws SQLException {
    checkOpen();
    isCancelled = true;
    cancellation.cancel();
  }

  @Override
  public void setEscapeProcessing(boolean enable) {
    translatesEscapes = enable;
  }

  private String translated(String sql) throws SQLException {
    return translatesEscapes ? Escapes.translate(sql) : sql;
  }

  @Override
  public void setQueryTimeout(int seconds) throws SQLException {
    checkOpen();
    SqlExceptions.checkNotNegative(seconds, "a timeout");
    timeoutSeconds = seconds;
  }

  @Override
  public int getQueryTimeout() {
    return timeoutSeconds;
  }

  @Override
  public void setLargeMaxRows(long rows) throws SQLException {
    checkOpen();
    SqlExceptions.checkNotNegative(rows, "a limit of rows");
    maxRows = rows;
  }

  @Override
  public long getLargeMaxRows() {
    return maxRows;
  }

  /// A hint that changes nothing, because rows always stream.
  @Override
  public void setFetchSize(int rows) throws SQLException {
    checkOpen();
    SqlExceptions.checkNotNegative(rows, "a fetch size");
    fetchSize = rows;
  }

  @Override
  public int getFetchSize() {
    return fetchSize;
  }

  @Override
  public SluiceConnection getConnection() {
    return connection;
  }

  @Override
  public void closeOnCompletion() {
    closesOnCompletion = true;
  }

  @Override
  public boolean isCloseOnCompletion() {
    return closesOnCompletion;
  }

  @Override
  public boolean isClosed() {
    return isClosed.get() || connection.isClosed();
  }

  /// May miss for a while what another thread has done. Volatile reads would double the time that a
  /// value takes to fetch.
  final boolean seemsClosed() {
    return isClosed.getPlain() || connection.seemsClosed();
  }

  @Override
  public void close() {
    isClosed.set(true);
    discardOutcomes(0);
    cancellation.cancel();
  }

  final ZoneId zone() {
    return connection.zone();
  }

  final void checkOpen() throws SQLException {
    connection.checkOpen();
    if (isClosed.get()) {
      throw SqlExceptions.of(SqlState.OBJECT_NOT_IN_PREREQUISITE_STATE, "the statement is closed");
    }
  }
}
