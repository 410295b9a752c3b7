package io.sluice.engine.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.engine.Result;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.Arrays;
import java.util.Calendar;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Walks a result's chunks as they are computed, and reads values straight from their vectors.
final class SluiceResultSet implements ResultSetDefaults {
  private static final Vector[] NO_ROW = {};

  private final SluiceStatement statement;
  private final Result result;
  private final ErrorText errorText;
  private final SluiceResultSetMetaData columns;
  private final SqlType[] types;
  private final TextForm[] textForms;
  private final long maxRows;

  private @Nullable Chunk chunk;
  private int chunkRows;
  private long rowsBeforeChunk;
  private int row = -1;

  /// Empty unless the cursor is on a row, so that a getter's one range check covers that too.
  private Vector[] vectors = NO_ROW;

  private @Nullable SQLException failure;
  private boolean wasNull;
  private boolean isClosed;

  /// Waits for the first rows, so that most errors come from the call that ran the statement.
  SluiceResultSet(SluiceStatement statement, Result result, ErrorText errorText, long maxRows) {
    this.statement = statement;
    this.result = result;
    this.errorText = errorText;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    columns = new SluiceResultSetMetaData(statement.getConnection(), result.fields());
    types = result.fields().stream().map(Result.Field::type).toArray(SqlType[]::new);
    textForms =
        Arrays.stream(types).map(type -> TextForm.of(type, result.zone())).toArray(TextForm[]::new);
    fetchChunk();
  }

  @Override
  public boolean next() throws SQLException {
    if (vectors != NO_ROW && row + 1 < chunkRows && !statement.isClosed()) {
      row++;
      return true;
    }
    return enterChunk();
  }

  /// Moves on by a whole chunk, which is good until the next move. Null at the end.
  @Nullable Chunk nextChunk() throws SQLException {
    return enterChunk() ? new Chunk(vectors, chunkRows) : null;
  }

  private boolean enterChunk() throws SQLException {
    checkOpen();
    vectors = NO_ROW;
    if (chunk != null && row >= 0) {
      try {
        fetchChunk();
      } catch (SluiceException error) {
        failure = SqlExceptions.of(error, errorText);
      }
    }
    // A failure must never look like the end of the rows.
    if (failure != null) {
      throw failure;
    }
    if (chunk == null) {
      return false;
    }
    row = 0;
    vectors = chunk.columns().clone();
    return true;
  }

  private void fetchChunk() {
    rowsBeforeChunk += chunkRows;
    chunkRows = 0;
    chunk = null;
    try {
      while (chunk == null && rowsBeforeChunk < maxRows) {
        Chunk fetched = result.next();
        if (fetched == null) {
          return;
        }
        chunkRows = (int) Math.min(fetched.rowCount(), maxRows - rowsBeforeChunk);
        chunk = chunkRows == 0 ? null : fetched;
      }
    } finally {
      if (chunk == null) {
        result.close();
      }
    }
  }

  @Override
  public long getLong(int column) throws SQLException {
    return getInteger(column, Long.MIN_VALUE, Long.MAX_VALUE);
  }

  @Override
  public int getInt(int column) throws SQLException {
    return (int) getInteger(column, Integer.MIN_VALUE, Integer.MAX_VALUE);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return (short) getInteger(column, Short.MIN_VALUE, Short.MAX_VALUE);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return (byte) getInteger(column, Byte.MIN_VALUE, Byte.MAX_VALUE);
  }

  private long getInteger(int column, long min, long max) throws SQLException {
    Vector vector = vector(column);
    if (wasNull) {
      return 0;
    }
    if (vector instanceof LongVector longs && types[column - 1].kind().isInteger()) {
      long value = longs.values()[row];
      if (value >= min && value <= max) {
        return value;
      }
    }
    return requireNonNull(convert(column, cell -> cell.asLong(min, max)));
  }

  @Override
  public double getDouble(int column) throws SQLException {
    Vector vector = vector(column);
    if (wasNull) {
      return 0;
    }
    return types[column - 1].kind().isFloat()
        ? ((LongVector) vector).getDouble(row)
        : requireNonNull(convert(column, Cell::asDouble));
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    Vector vector = vector(column);
    if (wasNull) {
      return false;
    }
    return types[column - 1].kind() == TypeKind.BOOLEAN
        ? ((LongVector) vector).values()[row] != 0
        : requireNonNull(convert(column, Cell::asBoolean));
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    Vector vector = vector(column);
    if (wasNull) {
      return null;
    }
    return types[column - 1].kind() == TypeKind.TEXT
        ? ((TextVector) vector).getString(row)
        : textForms[column - 1].format(vector, row);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    return convert(column, Cell::asBigDecimal);
  }

  @Override
  public byte @Nullable [] getBytes(int column) throws SQLException {
    return convert(column, Cell::asBytes);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    return convert(column, cell -> cell.asDate(calendar));
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    return convert(column, cell -> cell.asTime(calendar));
  }

  @Override
  public @Nullable Array getArray(int column) throws SQLException {
    return convert(column, Cell::asArray);
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    return convert(column, cell -> cell.asTimestamp(calendar));
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    return convert(column, Cell::asObject);
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    return convert(column, cell -> type.cast(cell.as(type)));
  }

  private <T> @Nullable T convert(int column, Function<Cell, T> conversion) throws SQLException {
    Vector vector = vector(column);
    try {
      return wasNull
          ? null
          : conversion.apply(new Cell(types[column - 1], vector, row, result.zone()));
    } catch (SluiceException error) {
      throw SqlExceptions.of(error.context("column \"" + columns.getColumnLabel(column) + "\""));
    }
  }

  private Vector vector(int column) throws SQLException {
    // Closing the connection recycles the chunk, so every read must look.
    if (column < 1 || column > vectors.length || statement.isClosed()) {
      checkOpen();
      var _ = SqlExceptions.index(column, types.length, "column");
      throw SqlExceptions.of(
          new SluiceException(SqlState.INVALID_CURSOR_STATE, "the result set is not on a row")
              .hint("Read values only after next() has returned true."));
    }
    Vector vector = vectors[column - 1];
    wasNull = vector.isNull(row);
    return vector;
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    return columns.find(label);
  }

  @Override
  public SluiceResultSetMetaData getMetaData() {
    return columns;
  }

  @Override
  public int getRow() {
    return vectors == NO_ROW ? 0 : StatementDefaults.narrow(rowsBeforeChunk + row + 1);
  }

  @Override
  public boolean isBeforeFirst() {
    return chunk != null && row < 0;
  }

  @Override
  public boolean isAfterLast() {
    return chunk == null && row >= 0;
  }

  @Override
  public Statement getStatement() {
    return statement;
  }

  @Override
  public boolean isClosed() {
    return isClosed || statement.isClosed();
  }

  @Override
  public void close() {
    if (!isClosed) {
      discard();
      statement.resultClosed();
    }
  }

  void discard() {
    isClosed = true;
    vectors = NO_ROW;
    chunk = null;
    result.close();
  }

  private void checkOpen() throws SQLException {
    statement.checkOpen();
    if (isClosed) {
      throw SqlExceptions.of(SqlState.INVALID_CURSOR_STATE, "the result set is closed");
    }
  }
}
