package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;
import io.sluice.files.arrow.ArrowFormat;
import io.sluice.files.format.FileEncoder;
import io.sluice.files.format.FileOptions;
import io.sluice.files.format.OutputFile;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;

record SluiceDataStreams(SluiceConnection connection, Upload upload, MemoryAccount memory)
    implements DataStreams {
  @Override
  public long copyIn(String sql, InputStream source) throws SQLException {
    try (java.sql.Statement statement = connection.createStatement()) {
      return upload.run(statement, sql, source);
    }
  }

  @Override
  public long writeArrow(ResultSet rows, OutputStream sink) throws SQLException {
    SluiceResultSet own = rows.unwrap(SluiceResultSet.class);
    if (own.getRow() > 0) {
      throw SqlExceptions.of(
          SqlState.INVALID_CURSOR_STATE, "some rows of the result set have been read");
    }
    try {
      FileEncoder encoder =
          new ArrowFormat(memory)
              .layout("", new FileOptions(Map.of()))
              .encoders(
                  own.fields().stream().map(Result.Field::name).toList(),
                  own.fields().stream().map(Result.Field::type).toList())
              .get();
      OutputFile out = new OutputFile(sink, "the stream");
      encoder.writeHeader(out);
      long total = 0;
      for (Chunk chunk = own.nextChunk(); chunk != null; ) {
        try (Lease lease = memory.newLease()) {
          FileEncoder.Block block = encoder.newBlock(lease, encoder.rowsPerBlock());
          for (long end = total + encoder.rowsPerBlock();
              chunk != null && total < end;
              chunk = own.nextChunk()) {
            block.add(chunk);
            total += chunk.rowCount();
          }
          block.encode();
          block.writeTo(out);
        }
      }
      encoder.writeFooter(out);
      return total;
    } catch (SluiceException failure) {
      throw SqlExceptions.of(failure);
    }
  }
}
