package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.OutputFormat;
import io.sluice.cli.print.Style;
import io.sluice.cli.print.Terminal;
import io.sluice.cli.shell.ScriptReader;
import io.sluice.cli.shell.Shell;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.Database;
import io.sluice.engine.jdbc.SluiceDriver;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.apache.commons.cli.CommandLine;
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
      Usage: sluice [DIR] [OPTION]...
        or:  sluice serve [DIR] [OPTION]...
        or:  sluice cluster|coordinator|node DIR [OPTION]...
        or:  sluice drain NODE DIR
        or:  sluice check DIR
      Runs SQL from the options, or else from standard input, on the database in DIR,
      which is created if need be, or else in memory. check verifies every checksum.

        -c, --command SQL  Run these statements. -c and -f may repeat, and run in order.
        -f, --file FILE    Run the statements in this file, or in standard input for -.
        --format FORMAT    table (the default), csv, json, markdown or raw.
        --no-header        Leave out column names and row counts.
        --nodes N          Run N data nodes inside this process.
        --read-only        Only read DIR, while another process may write it.
        -h, --help         Show this help.
        -V, --version      Show the version.

      SLUICE_JAVA_OPTS holds options for the JVM, such as -Xmx8g.\
      """;

  private final Terminal terminal;
  private final Output out;
  private final List<Supplier<ScriptReader>> scripts = new ArrayList<>();
  private final Style style = new Style();

  SluiceCommand(Terminal terminal) {
    this.terminal = terminal;
    out = new Output(terminal.out(), terminal.showsOut());
  }

  public static void main(String[] arguments) {
    int status = runOnStandardStreams(arguments);
    // System.exit searches every jar for a logger, which would add a tenth to a short run.
    if (status != 0
        || Thread.getAllStackTraces().keySet().stream().filter(thread -> !thread.isDaemon()).count()
            > 1) {
      System.exit(status);
    }
  }

  static int runOnStandardStreams(String... arguments) {
    return new SluiceCommand(Terminal.ofProcess()).run(arguments);
  }

  /// Returns the exit status.
  int run(String... arguments) {
    try {
      String[] rest =
          Arrays.copyOfRange(arguments, Math.min(1, arguments.length), arguments.length);
      return switch (arguments.length == 0 ? "" : arguments[0]) {
        case "serve" -> ServeCommand.run(rest, terminal, out);
        case "cluster" -> ClusterCommand.run(rest, terminal, out);
        case "coordinator" -> CoordinatorCommand.run(rest, terminal, out);
        case "node" -> NodeCommand.run(rest, terminal, out);
        case "drain" -> DrainCommand.run(rest, out);
        default -> runShell(arguments);
      };
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      return FAILED;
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

  private int runShell(String[] arguments) throws ParseException {
    CommandLine line = parse(arguments);
    if (line.hasOption("help") || line.hasOption("version")) {
      out.announce(line.hasOption("help") ? HELP : "Sluice " + SluiceDriver.VERSION);
      return 0;
    }
    List<String> words = line.getArgList();
    if (!words.isEmpty() && words.getFirst().equals("check")) {
      if (words.size() != 2 || line.getOptions().length > 0) {
        throw new ParseException("check takes one directory, and no options");
      }
      return CheckCommand.run(words.getLast(), terminal, out);
    }
    return runScripts(DatabaseArguments.open(line)) ? 0 : FAILED;
  }

  private CommandLine parse(String[] arguments) throws ParseException {
    Options options =
        new Options()
            .addOption("c", "command", true, null)
            .addOption("f", "file", true, null)
            .addOption(null, "format", true, null)
            .addOption(null, "no-header", false, null)
            .addOption("V", "version", false, null);
    CommandLine line = Arguments.parse(DatabaseArguments.addTo(options), arguments);
    for (Option option : line.getOptions()) {
      String value = option.getValue();
      switch (option.getLongOpt()) {
        case "command" -> scripts.add(() -> ScriptReader.ofText(value));
        case "file" -> scripts.add(() -> open(value));
        case "format" ->
            style.format =
                OutputFormat.named(value)
                    .orElseThrow(() -> new ParseException("--format cannot be \"" + value + "\""));
        case "no-header" -> style.printsHeader = false;
        default -> {}
      }
    }
    if (scripts.isEmpty() && !terminal.isInteractive()) {
      scripts.add(() -> open("-"));
    }
    return line;
  }

  private ScriptReader open(String file) {
    return file.equals("-") ? ScriptReader.of(terminal.in()) : ScriptReader.ofFile(Path.of(file));
  }

  private boolean runScripts(Database database) {
    try (database) {
      // On a signal, this stops the statement and waits until its temporary files are gone.
      Runtime.getRuntime().addShutdownHook(new Thread(database::close, "sluice-shutdown"));
      var shell = new Shell(database.connect(), terminal, out, style);
      if (scripts.isEmpty()) {
        shell.converse();
      }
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
