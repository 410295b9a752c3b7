package io.sluice.cli.shell;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.OutputFormat;
import io.sluice.cli.print.RowPrinter;
import io.sluice.cli.print.Terminal;
import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import java.util.Locale;

/// Runs the statements and backslash commands of scripts, and prints what they give.
public final class Shell {
  private static final String HELP =
      """
      End a statement with a semicolon to run it.
        \\timing [on|off]  show how long each statement takes
        \\q                quit\
      """;

  private final Session session;
  private final Terminal terminal;
  private final Output out;
  private final OutputFormat format;
  private final boolean printsHeader;
  private boolean isTiming;
  private boolean hasQuit;

  public Shell(
      Session session, Terminal terminal, Output out, OutputFormat format, boolean printsHeader) {
    this.session = session;
    this.terminal = terminal;
    this.out = out;
    this.format = format;
    this.printsHeader = printsHeader;
  }

  /// Returns false if an error ended the script. At a prompt none does.
  public boolean run(ScriptReader script) {
    while (!hasQuit) {
      ScriptReader.Entry entry = script.next();
      if (entry == null) {
        break;
      }
      try {
        if (entry.isCommand()) {
          runCommand(entry.text());
        } else {
          runStatement(entry.text());
        }
      } catch (SluiceException error) {
        out.flush();
        terminal.report(error, entry.errorText(), script.fileName());
        if (!script.isInteractive()) {
          return false;
        }
      }
    }
    return true;
  }

  public boolean hasQuit() {
    return hasQuit;
  }

  private void runStatement(String sql) {
    long start = System.nanoTime();
    try (Result result = session.execute(sql)) {
      result.warnings().forEach(terminal::report);
      if (result.hasRows()) {
        printRows(result);
      } else if (format.printsTags()) {
        out.line(result.commandTag());
      }
    }
    out.flush();
    if (isTiming) {
      terminal.err().printf(Locale.ROOT, "Time: %.3f ms%n", (System.nanoTime() - start) / 1e6);
    }
  }

  private void printRows(Result result) {
    // A statement that fails before its first row prints not even a header.
    Chunk chunk = result.next();
    RowPrinter printer =
        (result.copiedColumns().isPresent() ? OutputFormat.RAW : format)
            .start(result, printsHeader, out);
    for (; chunk != null; chunk = result.next()) {
      printer.print(chunk);
    }
    printer.finish();
  }

  private void runCommand(String command) {
    switch (command.replaceAll("\\s+", " ").replaceFirst(" ?;$", "")) {
      case "\\q", "\\quit" -> hasQuit = true;
      case "\\?" -> terminal.err().println(HELP);
      case "\\timing" -> setTiming(!isTiming);
      case "\\timing on" -> setTiming(true);
      case "\\timing off" -> setTiming(false);
      default ->
          throw SluiceException.unsupported("the command " + command)
              .hint("\\? lists the commands.");
    }
  }

  private void setTiming(boolean isOn) {
    isTiming = isOn;
    terminal.err().println("Timing is " + (isOn ? "on." : "off."));
  }
}
