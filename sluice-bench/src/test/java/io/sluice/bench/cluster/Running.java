package io.sluice.bench.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.cli.SluiceCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One run of the `sluice` command, with a small heap.
final class Running implements AutoCloseable {
  static final String PASSWORD = "a password";

  final Process process;
  private final Path log;
  private final long logStart;

  /// @param wrapper a command that runs the rest in its own place, or nothing
  Running(List<String> wrapper, String heap, Path log, List<String> arguments) throws IOException {
    this.log = log;
    logStart = Files.exists(log) ? Files.size(log) : 0;
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(java(heap, SluiceCommand.class));
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().put("SLUICE_PASSWORD", PASSWORD);
    process = builder.start();
  }

  static List<String> java(String heap, Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-ea",
        "-Xmx" + heap,
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "--sun-misc-unsafe-memory-access=allow",
        "--enable-native-access=ALL-UNNAMED",
        "-Dslf4j.internal.verbosity=ERROR",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }

  static void await(String what, Callable<Boolean> isSo) throws Exception {
    long end = System.nanoTime() + TimeUnit.MINUTES.toNanos(2);
    while (!isSo.call()) {
      assertThat(end - System.nanoTime()).as("time left until %s", what).isPositive();
      Thread.sleep(100);
    }
  }

  String output() throws IOException {
    byte[] all = Files.readAllBytes(log);
    return new String(all, (int) logStart, all.length - (int) logStart, UTF_8);
  }

  /// Returns the port.
  int awaitListening() throws Exception {
    return Integer.parseInt(awaitMatch("Listening on 127\\.0\\.0\\.1:(\\d+)\n"));
  }

  /// Returns the pattern's group, once the output has it.
  String awaitMatch(String regex) throws Exception {
    Pattern pattern = Pattern.compile(regex);
    await("it says " + regex, () -> !process.isAlive() || pattern.matcher(output()).find());
    Matcher line = pattern.matcher(output());
    assertThat(line.find()).as(output()).isTrue();
    return line.group(1);
  }

  int awaitExit() throws Exception {
    await("it ends", () -> !process.isAlive());
    return process.exitValue();
  }

  /// Asks it to end, and waits for that.
  void stop() throws Exception {
    process.destroy();
    awaitExit();
  }

  /// The one of `sluice cluster` whose directory has that name.
  ProcessHandle child(String name) {
    return process
        .children()
        .filter(child -> commandOf(child).contains("/" + name + "\0"))
        .findAny()
        .orElseThrow();
  }

  /// Empty once it has ended. The JDK gives only the start of a long one.
  static String commandOf(ProcessHandle process) {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"));
    } catch (IOException _) {
      return "";
    }
  }

  static void signal(ProcessHandle process, String name) throws Exception {
    Hosts.run(List.of("sh", "-c", "kill -" + name + " " + process.pid()));
  }

  static java.sql.Connection connect(int port) throws SQLException {
    return connect(port, "sluice");
  }

  static java.sql.Connection connect(int port, String user) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:postgresql://127.0.0.1:%d/sluice?socketTimeout=100&preferQueryMode=simple"
            .formatted(port),
        user,
        PASSWORD);
  }

  /// Kills it, and leaves its children alone.
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
