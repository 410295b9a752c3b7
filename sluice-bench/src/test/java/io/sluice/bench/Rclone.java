package io.sluice.bench;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Assumptions;

/// A real server of a folder's files on loopback. Without one to be had, the test is skipped.
public final class Rclone implements AutoCloseable {
  private static final Pattern ADDRESS = Pattern.compile("https?://127\\.0\\.0\\.1:\\d+");

  private final Process process;
  private final String url;

  /// @param protocol `s3`, for which each folder is a bucket, or `http`
  public Rclone(String protocol, Path folder, String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                program(),
                "serve",
                protocol,
                folder.toString(),
                "--addr=127.0.0.1:0",
                "--config=",
                "--dir-cache-time=0",
                "--read-only"));
    Collections.addAll(command, options);
    process = new ProcessBuilder(command).redirectErrorStream(true).start();
    BufferedReader log = process.inputReader(StandardCharsets.UTF_8);
    url =
        log.lines()
            .flatMap(line -> ADDRESS.matcher(line).results())
            .findFirst()
            .orElseThrow()
            .group();
    Thread.startVirtualThread(new FutureTask<>(() -> log.transferTo(Writer.nullWriter())));
  }

  public String url() {
    return url;
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  private static String program() {
    try {
      return Programs.folder("rclone").resolve("rclone").toString();
    } catch (BenchException missing) {
      return Assumptions.abort("rclone is not installed");
    }
  }
}
