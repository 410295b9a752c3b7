package io.sluice.engine.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;
import java.math.BigDecimal;
import java.sql.Array;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Calendar;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Walks a result's chunks as they are computed, and reads values straight from their vectors.
final class SluiceResultSet implements ResultSetDefaults {
  private static final ResultColumn[] NO_ROW = {};

  private final SluiceStatement statement;
  private final Result result;
  private final ErrorText errorText;
  private final SluiceResultSetMetaData metaData;
  private final ResultColumn[] columns;
  private final long maxRows;

  private @Nullable Chunk chunk;
  private int chunkRows;
  private long rowsBeforeChunk;
  private int row = -1;

  /// Empty unless the cursor is on a row, so that a getter's one range check covers that too.
  private ResultColumn[] readable = NO_ROW;

  private @Nullable SQLException failure;
  private boolean wasNull;
  private boolean isClosed;

  /// Waits for the first rows, so that most errors come from the call that ran the statement.
  SluiceResultSet(SluiceStatement statement, Result result, ErrorText errorText, long maxRows) {
    this.statement = statement;
    this.result = result;
    this.errorText = errorText;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    metaData = new SluiceResultSetMetaData(statement.getConnection(), result.fields());
    columns = new ResultColumn[result.fields().size()];
    Arrays.setAll(columns, i -> new ResultColumn(result.fields().get(i).type(), result.zone()));
    fetchChunk();
  }

  @Override
  public boolean next() throws SQLException {
    if (readable != NO_ROW && row + 1 < chunkRows && !statement.seemsClosed()) {
      row++;
      return true;
    }
    return enterChunk();
  }

  List<Result.Field> fields() {
    return result.fields();
  }

  /// Moves on by a whole chunk, which is good until the next move. Null at the end.
  @Nullable Chunk nextChunk() throws SQLException {
    return enterChunk() ? new Chunk(requireNonNull(chunk).columns(), chunkRows) : null;
  }

  private boolean enterChunk() throws SQLException {
    checkOpen();
    readable = NO_ROW;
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
    for (int i = 0; i < columns.length; i++) {
      columns[i].moveTo(chunk.column(i));
    }
    readable = columns;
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
    ResultColumn values = read(column);
    if (wasNull) {
      return 0;
    }
    if (values.isInteger) {
      long value = values.lane(row);
      if (value >= min && value <= max) {
        return value;
      }
    }
    return requireNonNull(convert(column, cell -> cell.asLong(min, max)));
  }

  @Override
  public double getDouble(int column) throws SQLException {
    ResultColumn values = read(column);
    if (wasNull) {
      return 0;
    }
    return values.isFloat
        ? Double.longBitsToDouble(values.lane(row))
        : requireNonNull(convert(column, Cell::asDouble));
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    ResultColumn values = read(column);
    if (wasNull) {
      return false;
    }
    return values.kind == TypeKind.BOOLEAN
        ? values.lane(row) != 0
        : requireNonNull(convert(column, Cell::asBoolean));
  }

  @Override
  public @Nullable String getString(int column) throws SQLException {
    ResultColumn values = read(column);
    return wasNull ? null : values.text(row);
  }

  @Override
  public @Nullable BigDecimal getBigDecimal(int column) throws SQLException {
    ResultColumn values = read(column);
    return !wasNull && values.kind == TypeKind.NUMERIC
        ? values.numeric(row)
        : convert(column, Cell::asBigDecimal);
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
    return getObject(column, read(column).javaClass());
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    ResultColumn values = read(column);
    // A date has no getter of its own.
    return type == LocalDate.class && values.kind == TypeKind.DATE && !wasNull
        ? type.cast(Dates.localDate(values.lane(row)))
        : convert(column, cell -> type.cast(cell.as(type)));
  }

  private <T> @Nullable T convert(int column, Function<Cell, T> conversion) throws SQLException {
    ResultColumn values = read(column);
    try {
      return wasNull ? null : conversion.apply(values.cell(row));
    } catch (SluiceException error) {
      throw SqlExceptions.of(error.context("column \"" + metaData.getColumnLabel(column) + "\""));
    }
  }

  private ResultColumn read(int column) throws SQLException {
    if (column < 1 || column > readable.length || statement.seemsClosed()) {
      throw notReadable(column);
    }
    ResultColumn values = readable[column - 1];
    wasNull = values.isNull(row);
    return values;
  }

  private SQLException notReadable(int column) throws SQLException {
    checkOpen();
    var _ = SqlExceptions.index(column, columns.length, "column");
    return SqlExceptions.of(
        new SluiceException(SqlState.INVALID_CURSOR_STATE, "the result set is not on a row")
            .hint("Read values only after next() has returned true."));
  }

  @Override
  public boolean wasNull() {
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    return metaData.find(label);
  }

  @Override
  public SluiceResultSetMetaData getMetaData() {
    return metaData;
  }

  @Override
  public int getRow() {
    return readable == NO_ROW ? 0 : StatementDefaults.narrow(rowsBeforeChunk + row + 1);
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
    readable = NO_ROW;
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
