package io.sluice.cluster.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A JVM like this one, which is started again whenever it ends, until it is closed. Its standard
/// input closes when this process dies, however that happens. Thread-safe.
public final class ChildProcess implements AutoCloseable {
  public interface Role {
    /// For each start.
    List<String> arguments();

    /// Takes a line of its standard output.
    void hear(String line);

    /// Whether to start it again.
    boolean survives();
  }

  /// The options that size a heap, or that two processes cannot share.
  private static final Pattern NOT_INHERITED =
      Pattern.compile(
          "-Xm[xsn].*|-XX:((Max|Min|Initial)(RAMPercentage|HeapSize)|AOTCacheOutput|StartFlightRecording).*|-agentlib:.*");

  private static final Duration FIRST_PAUSE = Duration.ofMillis(200);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /// One that has run so long is not failing as it starts.
  private static final Duration HEALTHY_TIME = Duration.ofSeconds(10);

  private static final Duration STOP_TIME = Duration.ofSeconds(8);
  private static final System.Logger LOG = System.getLogger(ChildProcess.class.getName());

  private final String name;
  private final List<String> java = new ArrayList<>();
  private final Role role;
  private @Nullable Process process;
  private boolean isClosed;

  public ChildProcess(String name, Class<?> main, long heapBytes, Role role) {
    this.name = name;
    this.role = role;
    java.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(NOT_INHERITED.asMatchPredicate().negate())
        .forEach(java::add);
    Collections.addAll(
        java,
        "-Xmx" + (heapBytes >> 20) + "m",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
    Thread.ofPlatform().name("sluice-" + name).daemon().start(this::keepRunning);
  }

  public synchronized boolean hasPid(long pid) {
    return process != null && process.pid() == pid;
  }

  /// Asks it to end, for good.
  public synchronized void stop() {
    isClosed = true;
    if (process != null) {
      process.toHandle().destroy();
    }
  }

  /// Waits until it has ended, and kills it if that takes long.
  @Override
  public synchronized void close() {
    stop();
    try {
      if (process != null && !process.waitFor(STOP_TIME)) {
        process.destroyForcibly().waitFor();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void keepRunning() {
    Duration pause = FIRST_PAUSE;
    try {
      while (true) {
        long startNanos = System.nanoTime();
        int status = runOnce();
        pause =
            System.nanoTime() - startNanos > HEALTHY_TIME.toNanos()
                ? FIRST_PAUSE
                : Collections.min(List.of(pause.multipliedBy(2), LONGEST_PAUSE));
        Thread.sleep(pause);
        if (isClosed() || !role.survives()) {
          return;
        }
        LOG.log(
            System.Logger.Level.WARNING,
            "%s ended with status %d, and starts again".formatted(name, status));
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private int runOnce() throws InterruptedException {
    try {
      Process started = start();
      if (started == null) {
        return 0;
      }
      started.inputReader(StandardCharsets.UTF_8).lines().forEach(role::hear);
      return started.waitFor();
    } catch (IOException | UncheckedIOException failure) {
      if (!isClosed()) {
        LOG.log(
            System.Logger.Level.WARNING,
            "could not run %s: %s".formatted(name, failure.getMessage()));
      }
      return -1;
    }
  }

  private synchronized @Nullable Process start() throws IOException {
    if (isClosed) {
      return null;
    }
    process =
        new ProcessBuilder(Stream.concat(java.stream(), role.arguments().stream()).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    return process;
  }

  private synchronized boolean isClosed() {
    return isClosed;
  }
}
