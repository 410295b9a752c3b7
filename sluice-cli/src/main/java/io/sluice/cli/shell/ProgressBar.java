package io.sluice.cli.shell;

import java.io.PrintStream;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleSupplier;
import org.jspecify.annotations.Nullable;

/// Shows how far a statement has come, once it has run for a while.
final class ProgressBar implements AutoCloseable {
  private static final Duration DELAY = Duration.ofSeconds(2);
  private static final Duration STEP = Duration.ofMillis(200);
  private static final int WIDTH = 30;

  private final PrintStream err;
  private final DoubleSupplier progress;
  private final long startNanos = System.nanoTime();
  private @Nullable Thread painter;
  private int shownLength;
  private boolean isClosed;

  ProgressBar(PrintStream err, DoubleSupplier progress) {
    this.err = err;
    this.progress = progress;
  }

  void start() {
    painter =
        Thread.ofPlatform()
            .name("sluice-progress")
            .daemon()
            .start(
                () -> {
                  try {
                    for (Thread.sleep(DELAY); paint(); ) {
                      Thread.sleep(STEP);
                    }
                  } catch (InterruptedException _) {
                    // It has been closed.
                  }
                });
  }

  @Override
  public void close() {
    wipe();
  }

  /// For good.
  synchronized void wipe() {
    isClosed = true;
    if (painter != null) {
      painter.interrupt();
    }
    if (shownLength > 0) {
      err.print("\r" + " ".repeat(shownLength) + "\r");
      err.flush();
      shownLength = 0;
    }
  }

  private synchronized boolean paint() {
    if (!isClosed) {
      double done = Math.clamp(progress.getAsDouble(), 0, 1);
      int filled = (int) (done * WIDTH);
      String bar =
          "[%s%s] %3d%%  %d s"
              .formatted(
                  "#".repeat(filled),
                  "-".repeat(WIDTH - filled),
                  (int) (100 * done),
                  TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos));
      shownLength = bar.length();
      err.print("\r" + bar);
      err.flush();
    }
    return !isClosed;
  }
}
