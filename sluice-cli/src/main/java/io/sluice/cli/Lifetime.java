package io.sluice.cli;

import io.sluice.cli.print.Terminal;
import io.sluice.data.error.SluiceException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/// What a process of a cluster has open. That is closed, the last first, when its command returns
/// or a signal ends it. Thread-safe.
final class Lifetime implements AutoCloseable {
  /// A process must end even if those that it takes leave of do not answer.
  private final Duration patience;

  private final Terminal terminal;
  private final Deque<AutoCloseable> owned = new ConcurrentLinkedDeque<>();
  private volatile boolean isEnding;

  Lifetime(Terminal terminal, Duration patience) {
    this.terminal = terminal;
    this.patience = patience;
    System.getProperties()
        .putIfAbsent(
            "java.util.logging.SimpleFormatter.format",
            "%1$tF %1$tT.%1$tL [" + ProcessHandle.current().pid() + "] %4$s: %5$s%6$s%n");
    Runtime.getRuntime().addShutdownHook(new Thread(this::close, "sluice-shutdown"));
  }

  <T extends AutoCloseable> T own(T resource) {
    owned.push(resource);
    return resource;
  }

  /// Closes one before its time.
  void release(AutoCloseable resource) {
    if (owned.remove(resource)) {
      closeOrReport(resource);
    }
  }

  boolean isEnding() {
    return isEnding;
  }

  /// Ends the process, from any thread.
  void fail(SluiceException failure) {
    terminal.report(failure);
    Thread.ofPlatform().start(() -> System.exit(SluiceCommand.FAILED));
  }

  void endWithInput() {
    Thread.ofPlatform()
        .name("sluice-input")
        .daemon()
        .start(
            () -> {
              try {
                terminal.in().transferTo(OutputStream.nullOutputStream());
              } catch (IOException _) {
                // That is an end too.
              }
              System.exit(0);
            });
  }

  @Override
  public synchronized void close() {
    if (isEnding) {
      return;
    }
    isEnding = true;
    try {
      var _ = Thread.ofPlatform().daemon().start(() -> owned.forEach(this::release)).join(patience);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private void closeOrReport(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception failure) {
      terminal.report(SluiceException.from(failure));
    }
  }
}
