package io.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The `console` and `java` examples of the README and the manual run as shown.
class TranscriptsIT {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final Pattern STEP =
      Pattern.compile("(?ms)^(?:\\$|sluice>) ([^\n]*)\n(.*?)(?=^(?:\\$|sluice>) |\\z)");
  private static final Pattern PORT = Pattern.compile("\\b(5433|8080)\\b");

  @TempDir Path folder;

  static Stream<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
      return Stream.concat(
          Stream.of(ROOT.resolve("README.md"), ROOT.resolve("../shared/design/users.md")),
          docs.sorted())
          .filter(page -> page.toString().endsWith(".md") && Files.exists(page))
          .toList()
          .stream();
    }
  }

  static Stream<Path> transcripts() throws IOException {
    return pages().filter(page -> !blocks(page, "console").isEmpty());
  }

  @ParameterizedTest
  @MethodSource("transcripts")
  void commandsPrintWhatThePageShows(Path page) throws Exception {
    Map<String, String> ports = new HashMap<>();
    String transcript =
        PORT.matcher(String.join("", blocks(page, "console")))
            .replaceAll(port -> ports.computeIfAbsent(port.group(), _ -> freePort()));
    String path = System.getenv("PATH");
    if (transcript.contains("psql")) {
      Finished postgres = Finished.run(folder, Map.of(), ROOT.resolve("scripts/postgres"));
      assumeTrue(postgres.status() == 0);
      path = postgres.out().strip() + ":" + path;
    }
    try (var terminal = new PseudoTerminal(folder, Map.of("PATH", path))) {
      for (MatchResult step : STEP.matcher(transcript).results().toList()) {
        String command = step.group(1);
        String expected = step.group(2);
        if (command.startsWith("cat ")) {
          Files.writeString(folder.resolve(command.substring("cat ".length())), expected);
        } else if (command.endsWith("&")) {
          terminal.type(command + "\n");
          terminal.await(Pattern.quote(expected));
        } else {
          String shown = terminal.enter(command);
          // The design's plan leaves out the keys that PostgreSQL's, and so Sluice's, names.
          String compared =
              page.endsWith("users.md") ? shown.replaceAll(" *Group Key: .*\n", "") : shown;
          assertThat(trimmed(compared)).as(command).contains(trimmed(expected));
          assertThat(shown.contains("ERROR")).as(shown).isEqualTo(expected.contains("ERROR"));
        }
      }
    }
  }

  /// A block is a class, or statements that may use a connection `db` with the table `sales`.
  @Test
  void javaExamplesRun() throws Exception {
    StringBuilder members = new StringBuilder();
    StringBuilder main = new StringBuilder();
    for (String block : pages().flatMap(page -> blocks(page, "java").stream()).toList()) {
      if (block.startsWith("public class")) {
        members.append(block);
      } else {
        main.append("{ reset();\n").append(block).append("}\n");
      }
    }
    Files.writeString(
        folder.resolve("sales.csv"), "id,city,amount\n1,Oslo,30\n2,Lima,20\n3,Oslo,12\n");
    Files.writeString(
        folder.resolve("Examples.java"),
        """
        import module java.sql;
        import io.sluice.engine.function.*;
        import io.sluice.engine.jdbc.*;
        Connection db;
        void reset() throws Exception {
          db = DriverManager.getConnection("jdbc:sluice:");
          db.createStatement().execute("CREATE TABLE sales AS SELECT * FROM 'sales.csv'");
        }
        %s
        void main() throws Exception { %s }
        """
            .formatted(members, main));
    Finished run =
        Finished.run(
            folder,
            Map.of(),
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            ROOT.resolve("sluice-cli/target/sluice/lib") + "/*",
            "Examples.java");
    assertThat(run.quietOutput().lines()).contains("5050", "42");
  }

  private static List<String> blocks(Path page, String language) {
    try {
      return Pattern.compile("(?s)```" + language + "\n(.*?)```")
          .matcher(Files.readString(page))
          .results()
          .map(block -> block.group(1))
          .toList();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private static String freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return Integer.toString(socket.getLocalPort());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /// A page may leave out the margin of a plan.
  private static String trimmed(String text) {
    return text.replaceAll("(?m)^ +| +$", "").strip();
  }
}
