package io.sluice.engine.jdbc;

import java.io.InputStream;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;

/// Moves rows through Java's streams, which it does not close.
/// `connection.unwrap(DataStreams.class)` gives it.
public interface DataStreams {
  /// Runs a `COPY … FROM STDIN` over the bytes, which may be text, CSV, JSON, Parquet or Arrow.
  /// Returns the number of rows.
  long copyIn(String sql, InputStream source) throws SQLException;

  /// Writes a result of this driver as an Arrow IPC stream, and returns the number of rows. None of
  /// them may have been read.
  long writeArrow(ResultSet rows, OutputStream sink) throws SQLException;
}
