package io.sluice.cli.shell;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.RowPrinter;
import io.sluice.cli.print.Style;
import io.sluice.cli.print.Terminal;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.Chunk;
import io.sluice.engine.Cancellation;
import io.sluice.engine.Result;
import io.sluice.engine.Session;
import io.sluice.engine.jdbc.SluiceDriver;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/// Runs the statements and backslash commands of scripts, and prints what they give.
public final class Shell {
  private static final int MAX_INCLUDE_DEPTH = 32;

  private final Session session;
  private final Terminal terminal;
  private final Output out;
  private final Style style;
  private final Commands commands;
  private Screen screen = Screen.NONE;
  private int depth;

  public Shell(Session session, Terminal terminal, Output out, Style style) {
    this.session = session;
    this.terminal = terminal;
    this.out = out;
    this.style = style;
    commands = new Commands(this, style, new Listings(session, out), terminal.err(), out);
  }

  /// Returns false if an error ended the script.
  public boolean run(ScriptReader script) {
    for (ScriptReader.Entry entry; !hasQuit() && (entry = script.next()) != null; ) {
      try {
        if (!entry.isCommand()) {
          runStatement(entry.text());
        } else if (!commands.run(entry.text())) {
          return false;
        }
        out.flush();
      } catch (SluiceException error) {
        out.flush();
        terminal.report(error, entry.errorText(), script.fileName());
        return false;
      }
    }
    return true;
  }

  /// Takes input from the person at the terminal until they leave.
  public void converse() {
    try (Prompt prompt = new Prompt(session)) {
      screen = prompt;
      terminal.err().println("Sluice " + SluiceDriver.VERSION + ". Type \\? for help.");
      for (String input; !hasQuit() && (input = prompt.read()) != null; ) {
        var _ = run(ScriptReader.ofText(input));
      }
    } finally {
      screen = Screen.NONE;
    }
  }

  public boolean hasQuit() {
    return commands.hasQuit();
  }

  boolean include(Path file) {
    if (depth == MAX_INCLUDE_DEPTH) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "scripts include each other more than " + MAX_INCLUDE_DEPTH + " deep");
    }
    depth++;
    try (ScriptReader script = ScriptReader.ofFile(file)) {
      return run(script);
    } finally {
      depth--;
    }
  }

  void runStatement(String sql) {
    long start = System.nanoTime();
    long nanos;
    Cancellation cancellation = new Cancellation();
    screen.onInterrupt(cancellation::cancel);
    try (ProgressBar bar = new ProgressBar(terminal.err(), session::progress)) {
      if (terminal.showsErr()) {
        bar.start();
      }
      try (Pager pager =
              new Pager(
                  terminal.out(), style.pages ? screen.height() : Integer.MAX_VALUE, bar::wipe);
          Result result = session.execute(sql, List.of(), cancellation)) {
        if (!result.warnings().isEmpty()) {
          bar.wipe();
          result.warnings().forEach(terminal::report);
        }
        print(result, pager);
        nanos = System.nanoTime() - start;
      }
    }
    if (commands.isTiming()) {
      terminal.err().printf(Locale.ROOT, "Time: %.3f ms%n", nanos / 1e6);
    }
  }

  private void print(Result result, Pager pager) {
    Output paged = out.through(pager);
    try {
      try {
        if (result.hasRows()) {
          printRows(result, paged);
        } else if (style.format.printsTags()) {
          paged.line(result.commandTag());
        }
      } finally {
        paged.flush();
      }
    } catch (Output.Failure failure) {
      if (!pager.isPaging()) {
        throw failure;
      }
    }
  }

  private void printRows(Result result, Output paged) {
    // A statement that fails before its first row prints not even a header.
    Chunk chunk = result.next();
    RowPrinter printer = style.start(result, screen.width(), paged);
    for (; chunk != null; chunk = result.next()) {
      printer.print(chunk);
    }
    printer.finish();
  }
}
