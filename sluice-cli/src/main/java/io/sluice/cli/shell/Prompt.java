package io.sluice.cli.shell;

import io.sluice.data.error.FileErrors;
import io.sluice.engine.Session;
import io.sluice.sql.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Optional;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.history.DefaultHistory;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/// The line editor, on the terminal that the process runs in.
final class Prompt implements Screen, AutoCloseable {
  private static final String HISTORY_VARIABLE = "SLUICE_HISTORY";

  private final Session session;
  private final org.jline.terminal.Terminal terminal;
  private final LineReader reader;

  Prompt(Session session) {
    this.session = session;
    try {
      terminal = TerminalBuilder.builder().system(true).dumb(true).build();
    } catch (IOException failure) {
      throw FileErrors.reading("the terminal", failure);
    }
    LineReaderBuilder builder =
        LineReaderBuilder.builder()
            .terminal(terminal)
            .parser(TypedLine::parse)
            .completer(new SqlCompleter(session))
            .history(
                new DefaultHistory() {
                  @Override
                  public void add(Instant time, String line) {
                    if (Secrets.redact(line).equals(line)) {
                      super.add(time, line);
                    }
                  }
                })
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "   ...> ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_IGNORE_SPACE, true)
            .option(LineReader.Option.CASE_INSENSITIVE, true);
    if (System.getenv().getOrDefault("NO_COLOR", "").isEmpty()) {
      builder.highlighter(new SqlHighlighter());
    }
    historyFile().ifPresent(file -> builder.variable(LineReader.HISTORY_FILE, file));
    reader = builder.build();
  }

  /// Whole statements or a command, or null once the user has left.
  @Nullable String read() {
    while (true) {
      try {
        String input =
            reader.readLine(
                switch (session.status()) {
                  case IDLE -> "sluice> ";
                  case IN_TRANSACTION -> "sluice*> ";
                  case ABORTED -> "sluice!> ";
                });
        return switch (input.strip()) {
          case "quit", "exit" -> null;
          case "help" -> "\\?";
          default -> input;
        };
      } catch (UserInterruptException _) {
        // Ctrl-C drops what has been typed.
      } catch (EndOfFileException _) {
        return null;
      }
    }
  }

  @Override
  public int width() {
    return terminal.getWidth() > 0 ? terminal.getWidth() : NONE.width();
  }

  @Override
  public int height() {
    return terminal.getHeight() > 0 ? terminal.getHeight() : NONE.height();
  }

  @Override
  public void onInterrupt(Runnable action) {
    terminal.handle(org.jline.terminal.Terminal.Signal.INT, _ -> action.run());
  }

  @Override
  public void close() {
    try {
      terminal.close();
    } catch (IOException failure) {
      throw FileErrors.writing("the terminal", failure);
    }
  }

  /// Empty if the user wants none, or it cannot be written.
  private static Optional<Path> historyFile() {
    String name =
        System.getenv()
            .getOrDefault(HISTORY_VARIABLE, System.getProperty("user.home") + "/.sluice_history");
    Path file = Path.of(name);
    try {
      if (Files.notExists(file)) {
        Files.createFile(
            file,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
      }
    } catch (IOException | UnsupportedOperationException _) {
      return Optional.empty();
    }
    return Optional.of(file).filter(Files::isRegularFile).filter(Files::isWritable);
  }
}
