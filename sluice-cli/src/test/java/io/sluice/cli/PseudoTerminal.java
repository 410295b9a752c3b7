package io.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A bash on a real terminal of 80 columns and 24 lines, in a folder that has `./sluice`.
final class PseudoTerminal implements AutoCloseable {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final Pattern CONTROL =
      Pattern.compile("\033(?:\\[[0-9;?]*[A-Za-z]|\\(B|[=>])|\r");
  private static final String PROMPT = "(?:\\$|sluice[*!]?>) \\z";

  private final Process process;
  private final ByteArrayOutputStream shown = new ByteArrayOutputStream();
  private int mark;

  PseudoTerminal(Path folder, Map<String, String> environment) throws Exception {
    assumeTrue(
        System.getProperty("os.name").equals("Linux")
            && Files.isExecutable(Path.of("/usr/bin/script")));
    Files.createSymbolicLink(
        folder.resolve("sluice"), ROOT.resolve("sluice-cli/target/sluice/bin/sluice"));
    for (String name : List.of("sluice-cli", "examples")) {
      Files.createSymbolicLink(folder.resolve(name), ROOT.resolve(name));
    }
    // A build in the background ignores Ctrl-C, and its children would too.
    ProcessBuilder builder =
        new ProcessBuilder(
                "env",
                "--default-signal=INT",
                "script",
                "-qefc",
                "stty cols 80 rows 24; PS1='$ ' exec bash --norc --noediting +H",
                "/dev/null")
            .directory(folder.toFile())
            .redirectErrorStream(true);
    Map<String, String> variables = builder.environment();
    variables
        .keySet()
        .removeIf(
            name ->
                name.matches("SLUICE_.*|.*_OPTIONS|PG.*|NO_COLOR|PROMPT_COMMAND|COLUMNS|LINES"));
    variables.putAll(
        Map.of(
            "TERM",
            "xterm",
            "SHELL",
            "/bin/sh",
            "HISTFILE",
            "",
            "PAGER",
            "",
            "JAVA_HOME",
            System.getProperty("java.home"),
            "PATH",
            System.getProperty("java.home")
                + "/bin:"
                + environment.getOrDefault("PATH", System.getenv("PATH")),
            "SLUICE_HISTORY",
            folder.resolve("history").toString(),
            "SLUICE_RECORD_STARTUP",
            "never",
            "SLUICE_JAVA_OPTS",
            "-XX:TieredStopAtLevel=1 -Xmx1g"));
    process = builder.start();
    Thread.startVirtualThread(new FutureTask<>(() -> process.getInputStream().transferTo(shown)));
    await(PROMPT);
  }

  /// Later waits look only at what follows.
  void type(String keys) throws IOException {
    mark = shown.size();
    process.getOutputStream().write(keys.getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  /// Types a line, and returns all up to the next prompt.
  String enter(String line) throws Exception {
    type(line + "\n");
    return awaitPrompt();
  }

  String awaitPrompt() throws InterruptedException {
    return await("\n *" + PROMPT);
  }

  /// Returns the text without the terminal's controls, once it has a match.
  String await(String regex) throws InterruptedException {
    Pattern pattern = Pattern.compile(regex);
    for (long start = System.nanoTime(); ; Thread.sleep(10)) {
      String text = CONTROL.matcher(raw()).replaceAll("");
      if (pattern.matcher(text).find()) {
        return text;
      }
      assertThat(System.nanoTime() - start)
          .as("waiting for %s in:%n%s", regex, text)
          .isLessThan(TimeUnit.SECONDS.toNanos(90));
    }
  }

  String raw() {
    byte[] bytes = shown.toByteArray();
    return new String(bytes, mark, bytes.length - mark, UTF_8);
  }

  @Override
  public void close() {
    List<ProcessHandle> all =
        Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList();
    all.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}
