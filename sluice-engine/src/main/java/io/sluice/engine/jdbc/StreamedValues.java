package io.sluice.engine.jdbc;

import io.sluice.data.error.FileErrors;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/// Reads parameters that come as streams or large objects, since a value is always held whole.
final class StreamedValues {
  /// The length of a stream that is read to its end.
  static final long ALL = -1;

  private StreamedValues() {}

  static byte @Nullable [] bytes(@Nullable InputStream stream, long length) throws SQLException {
    if (stream == null) {
      return null;
    }
    try {
      byte[] bytes = length == ALL ? stream.readAllBytes() : stream.readNBytes(checked(length));
      requireLength(bytes.length, length);
      return bytes;
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  static @Nullable String ascii(@Nullable InputStream stream, long length) throws SQLException {
    byte[] bytes = bytes(stream, length);
    return bytes == null ? null : new String(bytes, StandardCharsets.US_ASCII);
  }

  static @Nullable String text(@Nullable Reader reader, long length) throws SQLException {
    if (reader == null) {
      return null;
    }
    try {
      if (length == ALL) {
        return reader.readAllAsString();
      }
      CharBuffer text = CharBuffer.allocate(checked(length));
      while (text.hasRemaining() && reader.read(text) >= 0) {}
      requireLength(text.position(), length);
      return text.flip().toString();
    } catch (IOException failure) {
      throw unreadable(failure);
    }
  }

  static byte @Nullable [] bytes(@Nullable Blob blob) throws SQLException {
    return blob == null ? null : bytes(blob.getBinaryStream(), ALL);
  }

  static @Nullable String text(@Nullable Clob clob) throws SQLException {
    return clob == null ? null : text(clob.getCharacterStream(), ALL);
  }

  private static int checked(long length) throws SQLException {
    SqlExceptions.checkNotNegative(length, "a stream's length");
    try {
      return ByteBuilder.checkedLength(length);
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  private static void requireLength(int read, long length) throws SQLException {
    if (read < length) {
      throw SqlExceptions.of(
          SqlState.INVALID_PARAMETER_VALUE,
          "the stream ended after %d of its stated length of %d".formatted(read, length));
    }
  }

  private static SQLException unreadable(IOException failure) {
    return SqlExceptions.of(FileErrors.coded("read the stream of", "parameter", failure));
  }
}
