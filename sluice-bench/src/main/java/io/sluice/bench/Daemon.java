package io.sluice.bench;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/// A server's process, with its output in a file.
final class Daemon implements AutoCloseable {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final Duration POLL_PERIOD = Duration.ofMillis(20);

  private final Process process;
  private final Path log;

  Daemon(ProcessBuilder command, Path log) throws IOException {
    this.log = log;
    process = command.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  void awaitOutput(String text) throws IOException {
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (!output().contains(text)) {
      if (!process.isAlive() || System.nanoTime() > deadline) {
        throw new BenchException("a server did not start:\n" + output());
      }
      LockSupport.parkNanos(POLL_PERIOD.toNanos());
    }
  }

  private String output() throws IOException {
    return Files.readString(log, StandardCharsets.ISO_8859_1);
  }

  /// The process and its children.
  List<ProcessHandle> processes() {
    return Stream.concat(Stream.of(process.toHandle()), process.descendants()).toList();
  }

  @Override
  public void close() {
    List<ProcessHandle> all = processes();
    all.forEach(ProcessHandle::destroyForcibly);
    all.forEach(each -> each.onExit().join());
  }
}
