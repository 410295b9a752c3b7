package io.sluice.cli;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.jdbc.SluiceDriver;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// The command line.
public final class SluiceCommand {
  static final int FAILED = 1;
  static final int BAD_USAGE = 2;

  /// What a shell reports for a program that SIGPIPE ended.
  static final int PIPE_CLOSED = 141;

  private static final String HELP =
      """
      Usage: sluice [OPTION]...
      Runs SQL from the options, or else from standard input.

        -c, --command SQL  Run these statements. -c and -f may repeat, and run in order.
        -f, --file FILE    Run the statements in this file, or in standard input for -.
        --format FORMAT    table (the default), csv, json, markdown or raw.
        --no-header        Leave out column names and row counts.
        --nodes N          Run N data nodes inside this process.
        -h, --help         Show this help.
        -V, --version      Show the version.

      SLUICE_JAVA_OPTS holds options for the JVM, such as -Xmx8g.\
      """;

  private final Terminal terminal;
  private final Output out;
  private final List<Supplier<ScriptReader>> scripts = new ArrayList<>();
  private OutputFormat format = OutputFormat.TABLE;
  private int nodeCount = 1;

  SluiceCommand(Terminal terminal) {
    this.terminal = terminal;
    out = new Output(terminal.out());
  }

  public static void main(String[] arguments) {
    var terminal =
        new Terminal(
            System.in,
            new FileOutputStream(FileDescriptor.out),
            System.err,
            Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent());
    System.exit(new SluiceCommand(terminal).run(arguments));
  }

  /// Returns the exit status.
  int run(String... arguments) {
    try {
      CommandLine line = parse(arguments);
      if (line.hasOption("help") || line.hasOption("version")) {
        out.line(line.hasOption("help") ? HELP : "Sluice " + SluiceDriver.VERSION);
        out.flush();
        return 0;
      }
      if (!line.getArgList().isEmpty()) {
        throw refuseArgument(line.getArgList().getFirst());
      }
      return runScripts(!line.hasOption("no-header")) ? 0 : FAILED;
    } catch (ParseException misuse) {
      terminal.err().println("sluice: " + misuse.getMessage() + "\nTry sluice --help.");
      return BAD_USAGE;
    } catch (Output.Failure failure) {
      if (failure.isClosedPipe()) {
        return PIPE_CLOSED;
      }
      terminal.report(new SluiceException(SqlState.IO_ERROR, failure.reason()));
      return FAILED;
    } catch (RuntimeException | Error failure) {
      terminal.report(SluiceException.from(failure));
      return FAILED;
    }
  }

  private CommandLine parse(String[] arguments) throws ParseException {
    Options options =
        new Options()
            .addOption("c", "command", true, null)
            .addOption("f", "file", true, null)
            .addOption(null, "format", true, null)
            .addOption(null, "no-header", false, null)
            .addOption(null, "nodes", true, null)
            .addOption("h", "help", false, null)
            .addOption("V", "version", false, null);
    CommandLine line =
        DefaultParser.builder()
            .setAllowPartialMatching(false)
            .setStripLeadingAndTrailingQuotes(false)
            .get()
            .parse(options, arguments);
    for (Option option : line.getOptions()) {
      String value = option.getValue();
      try {
        switch (option.getLongOpt()) {
          case "command" -> scripts.add(() -> ScriptReader.ofText(value));
          case "file" -> scripts.add(() -> open(value));
          case "format" -> format = OutputFormat.valueOf(value.toUpperCase(Locale.ROOT));
          case "nodes" -> nodeCount = Integer.parseInt(value);
          default -> {}
        }
      } catch (IllegalArgumentException _) {
        throw new ParseException("--" + option.getLongOpt() + " cannot be \"" + value + "\"");
      }
    }
    if (scripts.isEmpty()) {
      scripts.add(() -> open("-"));
    }
    return line;
  }

  /// A bare argument names a database, but is more often a script, a data file or SQL.
  private static SluiceException refuseArgument(String argument) {
    return SluiceException.unsupported("opening \"" + argument + "\" as a database")
        .hint(
            "The database is in memory. Run a script with -f FILE, and SQL with -c, as in"
                + " -c \"SELECT * FROM 'sales.csv'\".");
  }

  private ScriptReader open(String file) {
    return file.equals("-") ? ScriptReader.of(terminal) : ScriptReader.ofFile(Path.of(file));
  }

  private boolean runScripts(boolean printsHeader) {
    try (Database database = Database.inMemory(nodeCount)) {
      // On a signal, this stops the statement and waits until its temporary files are gone.
      Runtime.getRuntime().addShutdownHook(new Thread(database::close, "sluice-shutdown"));
      var shell = new Shell(database.connect(), terminal, out, format, printsHeader);
      for (Supplier<ScriptReader> source : scripts) {
        try (ScriptReader script = source.get()) {
          if (!shell.run(script)) {
            return false;
          }
        }
        if (shell.hasQuit()) {
          break;
        }
      }
      return true;
    }
  }
}
