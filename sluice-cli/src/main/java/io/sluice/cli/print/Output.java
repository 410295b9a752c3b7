package io.sluice.cli.print;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.DisplayText;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Buffers the bytes of results. Unlike a `PrintStream`, it does not hide a failed write.
public final class Output {
  /// Ends the command, whatever statement is running.
  public static final class Failure extends RuntimeException {
    public Failure(IOException cause) {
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

  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\t\n]]");

  private final OutputStream stream;
  private final boolean isShown;
  private final ByteBuilder buffer = new ByteBuilder(Allocator.HEAP, 256);

  /// @param isShown whether it is a terminal, which no control character but a tab or a line end
  ///   may reach
  public Output(OutputStream stream, boolean isShown) {
    this.stream = stream;
    this.isShown = isShown;
  }

  /// The same by another way. This one must have been flushed.
  public Output through(OutputStream other) {
    return new Output(other, isShown);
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
    if (isShown) {
      String text = buffer.toString();
      buffer.setLength(0);
      buffer.append(
          CONTROL
              .matcher(text)
              .replaceAll(found -> Matcher.quoteReplacement(DisplayText.visible(found.group()))));
    }
    try {
      stream.write(buffer.bytes(), 0, buffer.length());
      stream.flush();
      buffer.setLength(0);
    } catch (IOException failure) {
      throw new Failure(failure);
    }
  }
}
