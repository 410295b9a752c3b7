package io.sluice.cli.shell;

import io.sluice.cli.print.Output;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Passes one result on to the terminal, through the user's pager if it is longer than the screen.
final class Pager extends OutputStream {
  private final OutputStream terminal;
  private final int height;
  private final Runnable beforeOutput;
  private final ByteArrayOutputStream held = new ByteArrayOutputStream();
  private int lines;
  private @Nullable OutputStream target;
  private @Nullable Process process;

  /// @param height [Integer#MAX_VALUE] to hold nothing back
  Pager(OutputStream terminal, int height, Runnable beforeOutput) {
    this.terminal = terminal;
    this.height = height;
    this.beforeOutput = beforeOutput;
  }

  /// Whether a failure to write means that the user has seen enough.
  boolean isPaging() {
    return process != null;
  }

  @Override
  public void write(int oneByte) throws IOException {
    write(new byte[] {(byte) oneByte}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    for (int i = offset; target == null && i < offset + length; i++) {
      lines += bytes[i] == '\n' ? 1 : 0;
    }
    if (target == null && (height == Integer.MAX_VALUE || lines >= height)) {
      release(lines >= height);
    }
    (target == null ? held : target).write(bytes, offset, length);
  }

  @Override
  public void flush() throws IOException {
    if (target != null) {
      target.flush();
    }
  }

  /// Waits until the user leaves the pager.
  @Override
  public void close() {
    try {
      if (target == null) {
        release(false);
      }
      if (process == null) {
        terminal.flush();
      } else {
        process.getOutputStream().close();
      }
    } catch (IOException failure) {
      if (process == null) {
        throw new Output.Failure(failure);
      }
    } finally {
      if (process != null) {
        process.onExit().join();
      }
    }
  }

  private void release(boolean pages) throws IOException {
    beforeOutput.run();
    String command = pages ? command() : "";
    if (!command.isBlank()) {
      process =
          new ProcessBuilder("sh", "-c", command)
              .inheritIO()
              .redirectInput(ProcessBuilder.Redirect.PIPE)
              .start();
    }
    target = process == null ? terminal : process.getOutputStream();
    held.writeTo(target);
  }

  private static String command() {
    List<String> folders =
        List.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1));
    return Stream.concat(
            Stream.ofNullable(System.getenv("PAGER")),
            Stream.of("less", "more")
                .filter(
                    name ->
                        folders.stream().anyMatch(folder -> new File(folder, name).canExecute())))
        .findFirst()
        .orElse("");
  }
}
