package io.sluice.bench.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.sluice.engine.CaseFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// One `sluice cluster` through its life, from a single node's directory to the shared cases.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@EnabledOnOs(OS.LINUX)
class ClusterTest {
  private static final List<String> DISTRIBUTIONS = List.of("HASH", "ROUNDROBIN", "REPLICATION");
  private static final int ROWS = 300_000;

  private static final String TOTALS =
      """
      SELECT count(*), sum(a.i), count(*) FILTER (WHERE a.h = b.h AND b.h = c.h AND c.h = hash(a.i))
      FROM hashed a JOIN spread b USING (i) JOIN copied c USING (i)""";

  private static final List<String> EXPECTED =
      List.of("%1$d|%2$d|%1$d".formatted(ROWS, ROWS * (ROWS + 1L) / 2));

  private static @TempDir Path folder;
  private static Path directory;
  private static Running cluster;
  private static int port;

  @BeforeAll
  static void startFromASingleNode() throws Exception {
    directory = folder.resolve("cluster");
    try (var single = DriverManager.getConnection("jdbc:sluice:" + folder.resolve("single"))) {
      for (var table :
          Map.of("hashed", "HASH (i)", "spread", "ROUNDROBIN", "copied", "REPLICATION")
              .entrySet()) {
        Answers.of(
            single,
            "CREATE TABLE %s (i bigint, h bigint) DISTRIBUTE BY %s"
                .formatted(table.getKey(), table.getValue()));
        Answers.of(
            single,
            "INSERT INTO %s SELECT i, hash(i) FROM generate_series(1::bigint, %d) AS t(i)"
                .formatted(table.getKey(), ROWS));
      }
      Answers.of(single, "CREATE USER ann PASSWORD '" + Running.PASSWORD + "'");
      Answers.of(single, "GRANT SELECT ON hashed TO ann");
      Answers.of(single, "CREATE SEQUENCE numbers");
      Answers.of(single, "SELECT setval('numbers', 1000)");
    }
    start("--nodes=2", "--from=" + folder.resolve("single"), "--plugins=" + plugins());
  }

  @AfterAll
  static void stoppingItStopsItsChildren() throws Exception {
    List<ProcessHandle> children = cluster.process.children().toList();
    try (Running stopped = cluster) {
      stopped.stop();
      assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(stopped.output()).doesNotContain("ERROR", "SEVERE", "Exception");
    }
  }

  @Test
  @Order(1)
  void hasWhatTheSingleNodeHadAndRunsPluginsOnItsNodes() throws Exception {
    assertIntact();
    assertAnnReadsOnly("hashed");
    assertThat(Long.parseLong(ask("SELECT nextval('numbers')").getFirst())).isGreaterThan(1000);
    assertThat(ask("SELECT DISTINCT pid_of(i) FROM hashed"))
        .containsExactlyInAnyOrder(
            "" + cluster.child("node-1").pid(), "" + cluster.child("node-2").pid());
  }

  @Test
  @Order(2)
  void keepsItsSecretAndItsDirectoryToItself() throws Exception {
    Path secret = directory.resolve("secret");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(secret)))
        .isEqualTo("rw-------");
    assertThat(Running.commandOf(cluster.child("node-1")))
        .doesNotContain(Files.readString(secret).strip());
    assertThat(refusal("cluster", directory.toString(), "--port=0")).contains("55006");
    assertThat(refusal("drain", "dn1", directory.toString()))
        .contains("too few nodes would be left");
    String service = "--coordination=" + Files.readString(directory.resolve("address")).strip();
    assertThat(
            refusal(
                "node", folder.resolve("single").toString(), service, "--secret-file=" + secret))
        .contains("is not that of a node");
  }

  @Test
  @Order(3)
  void replacesDamagedCopiesUnseen() throws Exception {
    Path spared = directory.resolve("node-2/segments");
    Map<Path, byte[]> damaged = new HashMap<>();
    // What a node has verified once it does not verify again.
    ProcessHandle old = cluster.child("node-1");
    for (Path file : filesIn(directory.resolve("node-1/segments"))) {
      if (Files.exists(spared.resolve(file.getFileName()))) {
        byte[] bytes = Files.readAllBytes(file);
        damaged.put(file, bytes.clone());
        bytes[bytes.length / 2] ^= 1;
        Files.move(
            Files.write(folder.resolve("draft"), bytes), file, StandardCopyOption.REPLACE_EXISTING);
      }
    }
    Path orphan =
        Files.write(directory.resolve("node-1/segments/0000000000abcdef.segment"), new byte[10]);
    old.destroyForcibly();
    Running.await(
        "the node is back",
        () -> Files.notExists(orphan) && ask("SELECT DISTINCT pid_of(i) FROM hashed").size() == 2);
    assertIntact();
    assertThat(cluster.output()).contains("is damaged on node");
    assertThat(damaged).anySatisfy((file, bytes) -> assertThat(file).hasBinaryContent(bytes));
  }

  @Test
  @Order(4)
  void backsUpIntoADirectoryDatabase() throws Exception {
    Path backup = folder.resolve("backup");
    ask("BACKUP TO '" + backup + "'");
    try (var copy = DriverManager.getConnection("jdbc:sluice:" + backup)) {
      assertIntact(copy);
      assertThat(Long.parseLong(Answers.of(copy, "SELECT nextval('numbers')").getFirst()))
          .isGreaterThan(1001);
    }
  }

  @Test
  @Order(5)
  void losesNothingWhenKilledAndGrowsAndShrinksUnderQueries() throws Exception {
    ask("REVOKE SELECT ON hashed FROM ann; GRANT SELECT ON spread TO ann");
    List<ProcessHandle> children = cluster.process.children().toList();
    cluster.close();
    Running.await(
        "the children have ended",
        () -> children.stream().allMatch(child -> Running.commandOf(child).isEmpty()));
    start("--nodes=3");
    assertAnnReadsOnly("spread");
    Running.await(
        "the new node serves",
        () -> {
          assertIntact();
          return ask("SELECT * FROM table_skewness('hashed')").size() == 3;
        });
    try (Running drain = command("drain", "dn1", directory.toString())) {
      Running.await(
          "the node is gone",
          () -> {
            assertIntact();
            return !drain.process.isAlive() && cluster.process.children().count() == 3;
          });
      assertThat(drain.awaitExit()).as(drain.output()).isZero();
    }
    assertIntact();
    ask("DROP TABLE hashed, spread, copied");
    Running.await(
        "no segment is left",
        () -> {
          try (Stream<Path> files = Files.walk(directory)) {
            return files.noneMatch(file -> file.toString().endsWith(".segment"));
          } catch (UncheckedIOException _) {
            return false;
          }
        });
  }

  /// The catalog's come first, because only the original schema `public` has PostgreSQL's oid.
  static List<Path> cases() throws IOException {
    return CaseFile.below(System.getProperty("sluice.cases", "../sluice-engine/src/test/cases"))
        .stream()
        .sorted(Comparator.comparing(file -> !file.endsWith("catalog.test")))
        .toList();
  }

  @ParameterizedTest
  @MethodSource("cases")
  @Order(6)
  void answersAsPostgresDoes(Path file) throws Exception {
    int turn = cases().indexOf(file);
    if (turn == 0) {
      ask("DROP TABLE IF EXISTS hashed, spread, copied; DROP SEQUENCE numbers; DROP USER ann");
    } else {
      for (String schema :
          ask(
              "SELECT schema_name FROM information_schema.schemata WHERE schema_name !~ '^(pg_|information_schema)'")) {
        ask("DROP SCHEMA \"" + schema + "\" CASCADE");
      }
      ask("CREATE SCHEMA public");
    }
    try (var connection = Running.connect(port)) {
      Answers.of(connection, "SET stream_min_rows = " + turn % 2 * 1000);
      assertThat(
              String.join(
                  "\n",
                  CaseFile.run(
                      file,
                      sql -> Answers.answer(connection, sql),
                      List.of(DISTRIBUTIONS.get(turn % 3)))))
          .isEmpty();
    }
  }

  private static void assertIntact() throws SQLException {
    try (var connection = Running.connect(port)) {
      assertIntact(connection);
    }
  }

  private static void assertIntact(java.sql.Connection connection) throws SQLException {
    assertThat(Answers.of(connection, TOTALS)).isEqualTo(EXPECTED);
    assertThat(Answers.of(connection, "SELECT i FROM spread WHERE i % 1000 = 0"))
        .isEqualTo(IntStream.rangeClosed(1, ROWS / 1000).mapToObj(i -> i + "000").toList());
  }

  private static void assertAnnReadsOnly(String granted) throws SQLException {
    try (var ann = Running.connect(port, "ann")) {
      for (String source :
          List.of("hashed", "spread", "copied", "'" + directory.resolve("secret") + "'")) {
        String sql = "SELECT count(*) FROM " + source;
        if (source.equals(granted)) {
          assertThat(Answers.of(ann, sql)).containsExactly("" + ROWS);
        } else {
          assertThatThrownBy(() -> Answers.of(ann, sql))
              .as(sql)
              .hasFieldOrPropertyWithValue("SQLState", "42501");
        }
      }
    }
  }

  private static void start(String... options) throws Exception {
    cluster =
        new Running(
            List.of(),
            "1500m",
            folder.resolve("cluster.log"),
            Stream.concat(
                    Stream.of("cluster", directory.toString(), "--port=0"), Stream.of(options))
                .toList());
    port = cluster.awaitListening();
  }

  private static Running command(String... arguments) throws IOException {
    return new Running(List.of(), "128m", folder.resolve("command.log"), List.of(arguments));
  }

  private static String refusal(String... arguments) throws Exception {
    try (Running refused = command(arguments)) {
      assertThat(refused.awaitExit()).as(refused.output()).isEqualTo(1);
      return refused.output();
    }
  }

  private static List<String> ask(String sql) throws SQLException {
    try (var connection = Running.connect(port)) {
      return Answers.of(connection, sql);
    }
  }

  private static List<Path> filesIn(Path path) throws IOException {
    try (Stream<Path> files = Files.list(path)) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  /// With one jar, whose class is nowhere else.
  private static Path plugins() throws IOException {
    Path classes = folder.resolve("classes");
    Files.writeString(
        Files.createDirectories(classes.resolve("META-INF/services"))
            .resolve("io.sluice.engine.function.Plugin"),
        "Pids");
    Path source =
        Files.writeString(
            folder.resolve("Pids.java"),
            """
        import io.sluice.engine.function.*;

        public class Pids implements Plugin {
          public void register(JavaFunctions functions) {
            long pid = ProcessHandle.current().pid();
            functions.register(JavaFunction.of("pid_of", java.util.function.LongUnaryOperator.class, _ -> pid));
          }
        }
        """);
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    runTool(
        "javac",
        "-proc:none",
        "-cp",
        System.getProperty("java.class.path"),
        "-d",
        classes.toString(),
        source.toString());
    runTool("jar", "cf", plugins.resolve("pids.jar").toString(), "-C", classes.toString(), ".");
    return plugins;
  }

  private static void runTool(String name, String... arguments) {
    assertThat(
            java.util.spi.ToolProvider.findFirst(name)
                .orElseThrow()
                .run(System.out, System.err, arguments))
        .isZero();
  }
}
