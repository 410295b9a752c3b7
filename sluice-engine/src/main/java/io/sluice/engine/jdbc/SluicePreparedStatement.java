package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.ParameterRows;
import io.sluice.plan.Expr;
import java.sql.Array;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// A statement with parameters. The session keeps its plan, under its text.
final class SluicePreparedStatement extends SluiceStatement implements PreparedStatementDefaults {
  private final String sql;
  private final List<ScriptStep> script;
  private final SluiceParameterMetaData parameterMetaData;
  private final Expr.@Nullable Literal[] parameters;
  private ParameterBatch batch;

  SluicePreparedStatement(SluiceConnection connection, String sql, String keys) {
    super(connection);
    script = ScriptStep.of(sql, keys, true);
    this.sql = sql;
    int count = script.stream().mapToInt(ScriptStep::parameterCount).sum();
    batch = new ParameterBatch(count);
    parameters = new Expr.Literal[count];
    parameterMetaData = new SluiceParameterMetaData(connection, sql, count);
  }

  @Override
  public boolean execute() throws SQLException {
    return execute(script, List.of(parameters()));
  }

  @Override
  public boolean executeWithKeys(String otherSql, String otherKeys) throws SQLException {
    throw takesNoText();
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    execute();
    return lastRows();
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    execute();
    return lastUpdateCount();
  }

  @Override
  public long[] executeLargeBatch() throws SQLException {
    ParameterBatch entries = batch;
    batch = new ParameterBatch(parameters.length);
    ParameterBatch.Target target =
        new ParameterBatch.Target() {
          @Override
          public ParameterBatch.Outcome runAll(ParameterRows rows) throws SQLException {
            return script.size() == 1
                ? runEntries(script.getFirst(), rows)
                : ParameterBatch.Outcome.UNSUITABLE;
          }

          @Override
          public long runOne(List<Expr.Literal> row) throws SQLException {
            return runEntry(script, row);
          }
        };
    return executeBatch(entries.size(), counts -> entries.run(target, counts));
  }

  @Override
  public void clearBatch() throws SQLException {
    checkOpen();
    batch = new ParameterBatch(parameters.length);
  }

  ParameterBatch batch() {
    return batch;
  }

  @Override
  public void addBatch() throws SQLException {
    checkOpen();
    batch.add(parameters());
  }

  @Override
  public void addBatch(String otherSql) throws SQLException {
    throw takesNoText();
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    // Only an array needs the session's zone, and asking for it is a good part of a batch.
    set(
        number,
        () ->
            Literals.of(
                value,
                value != null && (value.getClass().isArray() || value instanceof Array)
                    ? zone()
                    : ZoneOffset.UTC));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType) throws SQLException {
    set(number, () -> converted(value, jdbcType));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType, int scale)
      throws SQLException {
    set(number, () -> Literals.withScale(converted(value, jdbcType), jdbcType, scale));
  }

  @Override
  public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(number, value == null ? null : JavaTimes.localDate(value, calendar));
  }

  @Override
  public void setTime(int number, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    setObject(number, value == null ? null : JavaTimes.localTime(value, calendar));
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        number,
        () ->
            value == null
                ? Literals.of(null, ZoneOffset.UTC)
                : Literals.timestamp(value, calendar));
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    return parameterMetaData;
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    return SluiceResultSetMetaData.of(this, sql);
  }

  @Override
  public void clearParameters() {
    Arrays.fill(parameters, null);
  }

  private Expr.Literal converted(@Nullable Object value, int jdbcType) {
    ZoneId zone = zone();
    return Literals.convert(Literals.of(value, zone), jdbcType, zone);
  }

  private void set(int number, Supplier<Expr.Literal> value) throws SQLException {
    checkOpen();
    int index = SqlExceptions.index(number, parameters.length, "parameter");
    try {
      parameters[index] = value.get();
    } catch (SluiceException error) {
      throw SqlExceptions.of(error.context("parameter " + number));
    }
  }

  @SuppressWarnings("NullAway") // Each has been looked at.
  private Expr.Literal[] parameters() throws SQLException {
    for (int i = 0; i < parameters.length; i++) {
      if (parameters[i] == null) {
        throw SqlExceptions.of(
            SqlState.INVALID_PARAMETER_VALUE, "parameter " + (i + 1) + " has no value");
      }
    }
    return parameters;
  }

  private static SQLException takesNoText() {
    return SqlExceptions.of(
        SqlState.WRONG_OBJECT_TYPE, "a prepared statement runs only the SQL it was prepared with");
  }
}
