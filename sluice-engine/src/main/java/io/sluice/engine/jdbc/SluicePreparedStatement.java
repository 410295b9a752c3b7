package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Expr;
import io.sluice.sql.Script;
import io.sluice.sql.Sql;
import java.sql.Date;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A statement with parameters. They are bound as literals, so each execution gets the plan that
/// suits its values.
final class SluicePreparedStatement extends SluiceStatement implements PreparedStatementDefaults {
  private final String sql;
  private final String keys;
  private final SluiceParameterMetaData parameterMetaData;
  private final Expr.@Nullable Literal[] parameters;

  SluicePreparedStatement(SluiceConnection connection, String sql, String keys) {
    super(connection);
    this.keys = keys;
    this.sql = sql;
    int count = Script.split(sql).stream().mapToInt(p -> Sql.parameterCount(p.text())).sum();
    parameters = new Expr.Literal[count];
    parameterMetaData = new SluiceParameterMetaData(connection, sql, count);
  }

  @Override
  public boolean execute() throws SQLException {
    return execute(sql, parameters(), keys);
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
    return executeBatch(keys);
  }

  @Override
  public void addBatch() throws SQLException {
    addBatch(sql, parameters());
  }

  @Override
  public void addBatch(String otherSql) throws SQLException {
    throw takesNoText();
  }

  @Override
  public void setObject(int number, @Nullable Object value) throws SQLException {
    set(number, zone -> Literals.of(value, zone));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType) throws SQLException {
    set(number, zone -> Literals.convert(Literals.of(value, zone), jdbcType, zone));
  }

  @Override
  public void setObject(int number, @Nullable Object value, int jdbcType, int scale)
      throws SQLException {
    set(
        number,
        zone ->
            Literals.withScale(
                Literals.convert(Literals.of(value, zone), jdbcType, zone), jdbcType, scale));
  }

  @Override
  public void setDate(int number, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        number,
        zone -> Literals.of(value == null ? null : JavaTimes.localDate(value, calendar), zone));
  }

  @Override
  public void setTime(int number, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        number,
        zone -> Literals.of(value == null ? null : JavaTimes.localTime(value, calendar), zone));
  }

  @Override
  public void setTimestamp(int number, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    set(
        number,
        zone -> value == null ? Literals.of(null, zone) : Literals.timestamp(value, calendar));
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

  private void set(int number, Function<ZoneId, Expr.Literal> value) throws SQLException {
    checkOpen();
    int index = SqlExceptions.index(number, parameters.length, "parameter");
    try {
      parameters[index] = value.apply(zone());
    } catch (SluiceException error) {
      throw SqlExceptions.of(error.context("parameter " + number));
    }
  }

  private List<Expr.Literal> parameters() throws SQLException {
    List<Expr.Literal> values = new ArrayList<>(parameters.length);
    for (Expr.Literal value : parameters) {
      if (value == null) {
        throw SqlExceptions.of(
            SqlState.INVALID_PARAMETER_VALUE, "parameter " + (values.size() + 1) + " has no value");
      }
      values.add(value);
    }
    return values;
  }

  private static SQLException takesNoText() {
    return SqlExceptions.of(
        SqlState.WRONG_OBJECT_TYPE, "a prepared statement runs only the SQL it was prepared with");
  }
}
