package io.sluice.cli;

import io.sluice.engine.Database;
import io.sluice.engine.user.Verifier;
import io.sluice.plan.catalog.Catalog;
import io.sluice.server.Server;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;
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
      The user and the database are named sluice. SLUICE_PASSWORD holds the password.\
      """
          .formatted(Listening.HELP);

  private static final int PASSWORD_BYTES = 18;

  private ServeCommand() {}

  static int run(String[] arguments, Terminal terminal, Output out) throws ParseException {
    CommandLine line =
        Arguments.parse(Listening.addTo(DatabaseArguments.addTo(new Options())), arguments);
    if (line.hasOption("help")) {
      out.line(HELP);
      out.flush();
      return 0;
    }
    Listening listening = Listening.of(line);
    try (Database database = DatabaseArguments.open(line)) {
      Verifier verifier = Verifier.of(password(terminal));
      Server server =
          new Server(
              database,
              listening.address(),
              listening.tls(),
              listening.limits(),
              user -> Optional.of(verifier).filter(_ -> user.equals(Catalog.ADMINISTRATOR)));
      Runtime.getRuntime()
          .addShutdownHook(
              new Thread(
                  () -> {
                    try (database) {
                      server.close();
                    }
                  },
                  "sluice-shutdown"));
      out.line("Listening on %s:%d".formatted(listening.address().getHostString(), server.port()));
      out.flush();
      server.await();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    return 0;
  }

  private static String password(Terminal terminal) {
    String given = System.getenv("SLUICE_PASSWORD");
    if (given != null && !given.isEmpty()) {
      return given;
    }
    byte[] bytes = new byte[PASSWORD_BYTES];
    new SecureRandom().nextBytes(bytes);
    String password = HexFormat.of().formatHex(bytes);
    terminal.err().println("The password of the user sluice is " + password);
    return password;
  }
}
