package io.sluice.engine.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.Quoting;
import java.sql.BatchUpdateException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// A prepared `INSERT` whose batch runs whenever it is large enough.
final class SluiceAppender implements Appender {
  private static final int FLUSH_ROWS = 1 << 18;
  private static final int FLUSH_VALUES = 1 << 22;
  private static final long FLUSH_TEXT_BYTES = 32 << 20;

  record Opener(SluiceConnection connection) implements Appenders {
    @Override
    public Appender open(String table, String... columns) throws SQLException {
      return new SluiceAppender(connection, Quoting.name(table), columns);
    }

    @Override
    public Appender openIn(String schema, String table, String... columns) throws SQLException {
      return new SluiceAppender(
          connection, Quoting.name(schema) + "." + Quoting.name(table), columns);
    }
  }

  private final SluicePreparedStatement insert;
  private final int width;
  private final int flushRows;
  private int valueCount;
  private long insertedRows;

  private SluiceAppender(SluiceConnection connection, String table, String[] columns)
      throws SQLException {
    String names = Arrays.stream(columns).map(Quoting::name).collect(Collectors.joining(", "));
    try (var query =
        new SluicePreparedStatement(
            connection,
            "SELECT %s FROM %s".formatted(names.isEmpty() ? "*" : names, table),
            GeneratedKeys.NONE)) {
      width = requireNonNull(query.getMetaData()).getColumnCount();
    }
    flushRows = Math.min(FLUSH_ROWS, FLUSH_VALUES / Math.max(width, 1));
    insert =
        new SluicePreparedStatement(
            connection,
            "INSERT INTO %s%s VALUES (%s)"
                .formatted(
                    table,
                    names.isEmpty() ? "" : " (" + names + ")",
                    String.join(", ", Collections.nCopies(width, "?"))),
            GeneratedKeys.NONE);
  }

  @Override
  public Appender append(@Nullable Object value) throws SQLException {
    int number = valueCount + 1;
    // A value that fails takes its row along.
    valueCount = 0;
    if (number > width) {
      throw wrongWidth("more");
    }
    insert.setObject(number, value);
    valueCount = number;
    return this;
  }

  @Override
  public Appender endRow() throws SQLException {
    int given = valueCount;
    valueCount = 0;
    if (given != width) {
      throw wrongWidth(String.valueOf(given));
    }
    insert.addBatch();
    if (insert.batch().size() >= flushRows || insert.batch().textBytes() >= FLUSH_TEXT_BYTES) {
      flush();
    }
    return this;
  }

  @Override
  public void flush() throws SQLException {
    try {
      insertedRows += insert.executeLargeBatch().length;
    } catch (BatchUpdateException failure) {
      insertedRows += failure.getLargeUpdateCounts().length;
      insert.close();
      throw failure.getNextException().getCause() instanceof SluiceException cause
          ? SqlExceptions.of(cause.context("appended row " + (insertedRows + 1)))
          : failure;
    }
  }

  @Override
  public long insertedRows() {
    return insertedRows;
  }

  @Override
  public void close() throws SQLException {
    int unfinished = valueCount;
    valueCount = 0;
    try (insert) {
      // If the connection has been closed first, the loss of these rows must not pass in silence.
      if (insert.batch().size() > 0) {
        flush();
      }
    }
    if (unfinished > 0) {
      throw SqlExceptions.of(
          SqlState.INVALID_PARAMETER_VALUE, "the last row was not ended, and is not inserted");
    }
  }

  private SQLException wrongWidth(String given) {
    return SqlExceptions.of(
        SqlState.INVALID_PARAMETER_VALUE,
        "a row takes %d values, but was given %s".formatted(width, given));
  }
}
