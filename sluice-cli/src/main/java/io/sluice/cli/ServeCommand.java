package io.sluice.cli;

import io.sluice.cli.print.Output;
import io.sluice.cli.print.Terminal;
import io.sluice.engine.Database;
import io.sluice.engine.user.Logins;
import io.sluice.server.Server;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;

/// `sluice serve`: a database behind PostgreSQL's protocol, until a signal ends the process.
final class ServeCommand {
  private static final String HELP =
      """
      Usage: sluice serve [DIR] [OPTION]...
      Serves the database in DIR, or one in memory, to PostgreSQL's clients.

        --nodes N             Run N data nodes inside this process.
        --read-only           Only read DIR, while another process may write it.
      %s
      The database and its administrator are named sluice. SLUICE_PASSWORD sets the
      password; without it, the first start makes one and prints it.\
      """
          .formatted(Listening.HELP);

  static final String LISTENING = "Listening on ";

  private ServeCommand() {}

  static Logins logins(Database database, Terminal terminal) {
    return Logins.open(database, System.getenv(Logins.PASSWORD_VARIABLE), terminal.err()::println);
  }

  static int run(String[] arguments, Terminal terminal, Output out) throws ParseException {
    CommandLine line =
        Arguments.parse(Listening.addTo(DatabaseArguments.addTo(new Options())), arguments);
    if (line.hasOption("help")) {
      out.announce(HELP);
      return 0;
    }
    Listening listening = Listening.of(line);
    // It listens first, so that it is seen to be alive while a directory takes its time to open.
    try (Server server = listening.open(terminal);
        Database database = DatabaseArguments.open(line)) {
      server.serve(database, logins(database, terminal));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    try (database;
                        server) {
                      // The clients are told before the database closes.
                    }
                  },
                  "sluice-shutdown"));
      out.announce(LISTENING + listening.address().getHostString() + ":" + server.port());
      server.await();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return 0;
  }
}
