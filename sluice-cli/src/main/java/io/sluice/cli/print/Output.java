package io.sluice.cli.print;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.OutputStream;

/// Buffers the bytes of results. Unlike a `PrintStream`, it does not hide a failed write.
public final class Output {
  /// Ends the command, whatever statement is running.
  public static final class Failure extends RuntimeException {
    private Failure(IOException cause) {
      super("could not write the results: " + cause.getMessage(), cause);
    }

    /// Java gives no error number, only the C library's text for it.
    public boolean isClosedPipe() {
      return reason().contains("Broken pipe");
    }

    public String reason() {
      return requireNonNull(getMessage());
    }
  }

  private static final int BUFFER_BYTES = 1 << 16;

  private final OutputStream stream;
  private final ByteBuilder buffer = new ByteBuilder(Allocator.HEAP, 2 * BUFFER_BYTES);

  public Output(OutputStream stream) {
    this.stream = stream;
  }

  ByteBuilder buffer() {
    return buffer;
  }

  public void append(String text) {
    buffer.append(text);
  }

  public void line(String text) {
    buffer.append(text);
    endLine();
  }

  /// A line that is not to wait.
  public void announce(String text) {
    line(text);
    flush();
  }

  public void endLine() {
    buffer.append('\n');
    if (buffer.length() >= BUFFER_BYTES) {
      flush();
    }
  }

  public void flush() {
    try {
      stream.write(buffer.bytes(), 0, buffer.length());
      stream.flush();
      buffer.setLength(0);
    } catch (IOException failure) {
      throw new Failure(failure);
    }
  }
}
