package io.sluice.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.Utf8;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/// One message from a client, which is read from front to back. Whatever does not fit its layout
/// raises 08P01.
final class Message {
  private final char type;
  private final ByteBuffer body;

  Message(char type, byte[] body) {
    this.type = type;
    this.body = ByteBuffer.wrap(body);
  }

  static SluiceException violation(String problem) {
    return new SluiceException(SqlState.PROTOCOL_VIOLATION, problem);
  }

  char type() {
    return type;
  }

  int length() {
    return body.capacity();
  }

  char character() {
    return (char) (having(1).get() & 0xFF);
  }

  /// Counts and format codes have 16 bits, without a sign.
  int count() {
    return having(Short.BYTES).getChar();
  }

  int integer() {
    return having(Integer.BYTES).getInt();
  }

  /// UTF-8 up to a zero byte.
  String string() {
    int start = body.position();
    int end = start;
    while (end < body.limit() && body.get(end) != 0) {
      end++;
    }
    if (end == body.limit()) {
      throw violation("invalid string in message");
    }
    body.position(end + 1);
    Utf8.validate(body.array(), start, end);
    return new String(body.array(), start, end - start, UTF_8);
  }

  /// Bytes after their length, or null for a length of -1.
  @Nullable ByteBuffer value() {
    int length = integer();
    return length == -1 ? null : bytes(length);
  }

  ByteBuffer rest() {
    return bytes(body.remaining());
  }

  void end() {
    if (body.hasRemaining()) {
      throw violation("invalid message format");
    }
  }

  private ByteBuffer bytes(int length) {
    ByteBuffer bytes = having(length).slice(body.position(), length);
    body.position(body.position() + length);
    return bytes;
  }

  private ByteBuffer having(int length) {
    if (length < 0 || length > body.remaining()) {
      throw violation("insufficient data left in message");
    }
    return body;
  }
}
