package io.sluice.cli;

import io.sluice.cli.print.Terminal;
import io.sluice.data.error.SluiceException;
import io.sluice.server.Server;
import io.sluice.server.wire.Limits;
import io.sluice.server.wire.Tls;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.jspecify.annotations.Nullable;

/// Where and how a command serves PostgreSQL's clients.
record Listening(
    InetSocketAddress address, @Nullable Tls tls, Limits limits, @Nullable Integer httpPort) {
  static final String HELP =
      """
        --port P              The port, 5432 by default; 0 takes any that is free.
        --http-port P         Serve health checks, metrics and the web console on this port too.
        --listen ADDRESS      The address, 127.0.0.1 by default. Any other than loopback needs TLS.
        --tls-cert FILE       The certificate and its chain, in PEM.
        --tls-key FILE        Its private key, in PEM.
        --max-connections N   How many clients may be logged in at once, 500 by default.
        --idle-timeout S      End a connection after so many idle seconds, 28800 by default.
      """;

  private static final int DEFAULT_PORT = 5432;

  static Options addTo(Options options) {
    return Arguments.withValues(
        options,
        "port",
        "http-port",
        "listen",
        "tls-cert",
        "tls-key",
        "max-connections",
        "idle-timeout");
  }

  static Listening of(CommandLine line) throws ParseException {
    Limits usual = Limits.DEFAULT;
    return new Listening(
        new InetSocketAddress(
            line.getOptionValue("listen", "127.0.0.1"),
            Arguments.number(line, "port", 0, 65_535).orElse(DEFAULT_PORT)),
        tls(line),
        usual
            .withConnections(
                Arguments.number(line, "max-connections", 1, 100_000).orElse(usual.connections()))
            .withIdleTime(
                Arguments.number(line, "idle-timeout", 1, Integer.MAX_VALUE)
                    .map(Duration::ofSeconds)
                    .orElse(usual.idleTime())),
        Arguments.number(line, "http-port", 0, 65_535).orElse(null));
  }

  static @Nullable Tls tls(CommandLine line) throws ParseException {
    if (line.hasOption("tls-cert") != line.hasOption("tls-key")) {
      throw new ParseException("--tls-cert and --tls-key go together");
    }
    return line.hasOption("tls-cert")
        ? Tls.load(
            Path.of(line.getOptionValue("tls-cert")), Path.of(line.getOptionValue("tls-key")))
        : null;
  }

  /// A server that stands by.
  Server open(Terminal terminal) {
    Server server = new Server(address, tls, limits);
    if (httpPort != null) {
      try {
        terminal.err().println("Console on " + server.openWeb(httpPort));
      } catch (SluiceException failure) {
        server.close();
        throw failure;
      }
    }
    return server;
  }
}
