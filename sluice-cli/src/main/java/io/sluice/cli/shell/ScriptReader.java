package io.sluice.cli.shell;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.sql.Script;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/// Cuts UTF-8 input into statements and backslash commands. It reads no further than the line that
/// ends one, so a program can wait for an answer before writing more.
public final class ScriptReader implements AutoCloseable {
  record Entry(String text, boolean isCommand, ErrorText errorText) {}

  private final InputStream in;
  private final @Nullable String fileName;

  private final Queue<Entry> ready = new ArrayDeque<>();

  /// The lines of a statement that has yet to end. What comes before `pendingStart` has run.
  private final StringBuilder pending = new StringBuilder();

  private int pendingStart;
  private int pendingFirstLine;
  private int scannedLength;
  private boolean hasNewSemicolon;
  private int lineNumber;
  private boolean hasEnded;
  private boolean endsUnterminated;

  private ScriptReader(InputStream in, @Nullable String fileName) {
    this.in = in;
    this.fileName = fileName;
  }

  public static ScriptReader of(InputStream in) {
    return new ScriptReader(in, null);
  }

  /// Whether the text ends with a whole statement or with a command.
  static boolean isComplete(String text) {
    try (ScriptReader script = ofText(text)) {
      while (!script.hasEnded) {
        script.take(script.readLine());
      }
      return !script.endsUnterminated;
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  public static ScriptReader ofText(String sql) {
    byte[] utf8 = sql.getBytes(StandardCharsets.UTF_8);
    return new ScriptReader(new ByteArrayInputStream(utf8), null);
  }

  public static ScriptReader ofFile(Path file) {
    try {
      return new ScriptReader(new BufferedInputStream(Files.newInputStream(file)), file.toString());
    } catch (NoSuchFileException _) {
      throw new SluiceException(SqlState.UNDEFINED_FILE, "file \"" + file + "\" does not exist");
    } catch (IOException failure) {
      throw unreadable(file.toString(), failure);
    }
  }

  @Nullable String fileName() {
    return fileName;
  }

  /// Null at the end of the input.
  @Nullable Entry next() {
    try {
      while (ready.isEmpty() && !hasEnded) {
        take(readLine());
      }
      return ready.poll();
    } catch (CharacterCodingException _) {
      throw new SluiceException(SqlState.CHARACTER_NOT_IN_REPERTOIRE, "the script is not UTF-8")
          .context((fileName == null ? "" : fileName + ", ") + "line " + lineNumber);
    } catch (IOException failure) {
      throw unreadable(fileName == null ? "standard input" : fileName, failure);
    }
  }

  private void take(String line) throws IOException {
    if (line.stripLeading().startsWith("\\") && isOutsideQuotes()) {
      scan();
      ready.add(new Entry(line.strip(), true, new ErrorText("", 0, lineNumber)));
      pending.append(pending.isEmpty() ? "" : "\n");
      if (hasEnded) {
        scan();
        endsUnterminated = false;
      }
    } else {
      if (pending.isEmpty()) {
        pendingFirstLine = lineNumber;
      }
      pending.append(line);
      hasNewSemicolon |= line.contains(";");
    }
    // Semicolons in the strings of one long statement must not make each line rescan all of it.
    boolean isWorthScanning =
        hasNewSemicolon && (pending.length() >= 2L * scannedLength || in.available() == 0);
    if (isWorthScanning || hasEnded) {
      scan();
    }
  }

  private boolean isOutsideQuotes() {
    return Script.split(pending.substring(pendingStart) + ";").stream()
        .allMatch(Script.Piece::isTerminated);
  }

  /// Moves the statements that have ended out of the pending text.
  private void scan() {
    String text = pending.toString();
    int done = pendingStart;
    boolean hasUnfinished = false;
    for (Script.Piece piece : Script.split(text.substring(pendingStart))) {
      int offset = pendingStart + piece.offset();
      hasUnfinished = !piece.isTerminated() && !hasEnded;
      endsUnterminated = !piece.isTerminated();
      if (!hasUnfinished) {
        ready.add(new Entry(piece.text(), false, new ErrorText(text, offset, pendingFirstLine)));
        done = offset + piece.text().length();
      }
    }
    // Errors quote whole lines.
    int kept = hasUnfinished ? text.lastIndexOf('\n', done - 1) + 1 : text.length();
    pendingFirstLine += (int) text.chars().limit(kept).filter(c -> c == '\n').count();
    pending.delete(0, kept);
    pendingStart = hasUnfinished ? done - kept : 0;
    scannedLength = pending.length();
    hasNewSemicolon = false;
  }

  /// Keeps the line's ending, which may be part of a string.
  private String readLine() throws IOException {

    var bytes = new ByteBuilder(Allocator.HEAP, 128);
    int next = 0;
    while (next != '\n' && (next = in.read()) >= 0) {
      bytes.append(next);
    }
    hasEnded = next < 0;

    lineNumber++;
    var utf8 = ByteBuffer.wrap(bytes.bytes(), 0, bytes.length());
    String line = StandardCharsets.UTF_8.newDecoder().decode(utf8).toString();
    return lineNumber == 1 && line.startsWith("\uFEFF") ? line.substring(1) : line;
  }

  private static SluiceException unreadable(String name, IOException failure) {
    String cause =
        failure instanceof AccessDeniedException ? "permission denied" : failure.getMessage();
    return new SluiceException(SqlState.IO_ERROR, "could not read \"" + name + "\": " + cause);
  }

  /// Standard input stays open.
  @Override
  public void close() {
    if (fileName != null) {
      try {
        in.close();
      } catch (IOException failure) {
        throw unreadable(fileName, failure);
      }
    }
  }
}
