package io.sluice.cli;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.OutputStream;

/// Buffers the bytes of results. Unlike a `PrintStream`, it does not hide a failed write.
final class Output {
  /// Ends the command, whatever statement is running.
  static final class Failure extends RuntimeException {
    private Failure(IOException cause) {
      super("could not write the results: " + cause.getMessage(), cause);
    }

    /// Java gives no error number, only the C library's text for it.
    boolean isClosedPipe() {
      return reason().contains("Broken pipe");
    }

    String reason() {
      return requireNonNull(getMessage());
    }
  }

  private static final int BUFFER_BYTES = 1 << 16;

  private final OutputStream stream;
  private final ByteBuilder buffer = new ByteBuilder(Allocator.HEAP, 2 * BUFFER_BYTES);

  Output(OutputStream stream) {
    this.stream = stream;
  }

  ByteBuilder buffer() {
    return buffer;
  }

  void append(String text) {
    buffer.append(text);
  }

  void line(String text) {
    buffer.append(text);
    endLine();
  }

  /// A line that is not to wait.
  void announce(String text) {
    line(text);
    flush();
  }

  void endLine() {
    buffer.append('\n');
    if (buffer.length() >= BUFFER_BYTES) {
      flush();
    }
  }

  void flush() {
    try {
      stream.write(buffer.bytes(), 0, buffer.length());
      stream.flush();
      buffer.setLength(0);
    } catch (IOException failure) {
      throw new Failure(failure);
    }
  }
}
