package io.sluice.bench;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;

/// Watches Linux's `RssAnon` of a process, for which the system keeps no peak. It leaves out mapped
/// files, whose pages the system can take back at any time.
final class AnonymousMemory implements AutoCloseable {
  private static final long PERIOD_MILLIS = 20;

  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final LongAccumulator peakBytes = new LongAccumulator(Math::max, 0);

  AnonymousMemory(EngineProcess process) {
    var _ =
        timer.scheduleAtFixedRate(
            () -> process.statusBytes("RssAnon").ifPresent(peakBytes::accumulate),
            0,
            PERIOD_MILLIS,
            TimeUnit.MILLISECONDS);
  }

  long peakBytes() {
    return peakBytes.get();
  }

  @Override
  public void close() {
    timer.close();
  }
}
