package io.sluice.engine.jdbc;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.engine.Client;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// What a connection's `COPY FROM STDIN` reads.
final class Upload implements Client.Input {
  private static final int BUFFER_BYTES = 128 << 10;

  private final AtomicReference<@Nullable InputStream> offered = new AtomicReference<>();

  /// Runs the statement while the stream is on offer. Other threads wait their turn.
  synchronized long run(Statement statement, String sql, InputStream source) throws SQLException {
    offered.set(source);
    try {
      return statement.executeLargeUpdate(sql);
    } finally {
      offered.set(null);
    }
  }

  @Override
  public void receive(int columnCount, Consumer<ByteBuffer> receiver) {
    InputStream source = offered.getAndSet(null);
    if (source == null) {
      throw SluiceException.unsupported("COPY FROM STDIN without a stream")
          .hint("Name a file, or run the statement with DataStreams.copyIn.");
    }
    byte[] buffer = new byte[BUFFER_BYTES];
    try {
      for (int count; (count = source.readNBytes(buffer, 0, buffer.length)) > 0; ) {
        receiver.accept(ByteBuffer.wrap(buffer, 0, count));
      }
    } catch (IOException failure) {
      throw FileErrors.reading("STDIN", failure);
    }
  }
}
