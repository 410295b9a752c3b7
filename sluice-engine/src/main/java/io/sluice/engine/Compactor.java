package io.sluice.engine;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exchange.task.Caller;
import io.sluice.storage.Stretch;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/// Runs [Compaction] in the background for the tables that are written to, on one thread that rests
/// as long as it works, unless it is behind. Thread-safe.
final class Compactor implements AutoCloseable {
  private static final long DELAY_MILLIS = 200;

  /// The thread has fallen behind a table that it finds written to so often.
  private static final int LAGGING_WRITES = 1024;

  /// The writers of such a table then pause a millisecond for every so many new writes.
  private static final int WRITES_PER_PAUSED_MILLI = 256;

  private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofMinutes(10);

  /// After a failure a table's rows up to that position are left alone for a while, so that the
  /// rest goes on.
  private record Setback(long position, Duration pause, long endNanos) {
    boolean isOver() {
      return System.nanoTime() - endNanos >= 0;
    }
  }

  private final Compaction compaction;
  private final ScheduledThreadPoolExecutor thread =
      new ScheduledThreadPoolExecutor(
          1,
          Thread.ofPlatform().name("sluice-compactor").daemon().factory(),
          new ThreadPoolExecutor.DiscardPolicy());

  /// Since each table was last looked at.
  private final Map<Long, Integer> writeCounts = new ConcurrentHashMap<>();

  private final Set<Long> lagging = ConcurrentHashMap.newKeySet();
  private final Map<Long, Setback> setbacks = new ConcurrentHashMap<>();
  private final CountDownLatch closing = new CountDownLatch(1);
  private volatile Cancellation running = new Cancellation();

  Compactor(Compaction compaction) {
    this.compaction = compaction;
    thread.setKeepAliveTime(1, TimeUnit.SECONDS);
    thread.allowCoreThreadTimeOut(true);
    thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
  }

  /// Many writers on few cores would otherwise make segments faster than one thread merges them.
  void noteWrite(long tableId) {
    int count = writeCounts.merge(tableId, 1, Integer::sum);
    if (count == 1 || count == Compaction.WRITES_PER_LOOK) {
      after(count == 1 ? DELAY_MILLIS : 0, () -> lookAt(tableId));
    }
    if (count >= WRITES_PER_PAUSED_MILLI && lagging.contains(tableId)) {
      rest(TimeUnit.MILLISECONDS.toNanos(count / WRITES_PER_PAUSED_MILLI));
    }
  }

  /// Waits until all that is due has been done. Nothing may be writing meanwhile.
  void catchUp() {
    try {
      do {
        thread.submit(() -> List.copyOf(writeCounts.keySet()).forEach(this::lookAt)).get();
      } while (!writeCounts.isEmpty());
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    } catch (ExecutionException failed) {
      throw SluiceException.from(requireNonNull(failed.getCause()));
    }
  }

  /// Stops the step that is running, and waits for it.
  @Override
  public void close() {
    closing.countDown();
    running.cancel();
    thread.close();
  }

  /// One step, so that tables take turns.
  private void lookAt(long tableId) {
    running = new Cancellation();
    Integer writeCount = writeCounts.remove(tableId);
    if (closing.getCount() == 0 || writeCount == null) {
      return;
    }
    if (writeCount >= LAGGING_WRITES) {
      lagging.add(tableId);
    } else {
      lagging.remove(tableId);
    }
    long start = System.nanoTime();
    Setback setback = setbacks.get(tableId);
    long from = setback == null || setback.isOver() ? 0 : setback.position();
    Compaction.Attempt attempt = compaction.runDue(tableId, from, running).orElse(null);
    if (attempt != null && attempt.failure() != null) {
      setBack(tableId, attempt.stretch(), attempt.failure());
    } else if (from == 0) {
      setbacks.remove(tableId);
    }
    if (attempt == null) {
      lagging.remove(tableId);
    } else {
      writeCounts.putIfAbsent(tableId, 1);
      after(0, () -> lookAt(tableId));
    }
    if (lagging.isEmpty()) {
      rest(System.nanoTime() - start);
    }
  }

  private void setBack(long tableId, Stretch stretch, SluiceException failure) {
    boolean isPassing =
        failure.state() == SqlState.QUERY_CANCELED || failure.state() == SqlState.OUT_OF_MEMORY;
    System.getLogger(Compactor.class.getName())
        .log(
            isPassing ? System.Logger.Level.DEBUG : System.Logger.Level.WARNING,
            () -> "a table could not be compacted: " + failure.getMessage());
    Setback last = setbacks.get(tableId);
    if (last != null && !last.isOver()) {
      setbacks.put(tableId, new Setback(stretch.to(), last.pause(), last.endNanos()));
    } else {
      Duration pause =
          last == null
              ? FIRST_PAUSE
              : Collections.min(List.of(last.pause().multipliedBy(2), LONGEST_PAUSE));
      setbacks.put(tableId, new Setback(stretch.to(), pause, System.nanoTime() + pause.toNanos()));
      after(pause.toMillis(), () -> noteWrite(tableId));
    }
  }

  private void after(long delayMillis, Runnable action) {
    var _ = thread.schedule(action, delayMillis, TimeUnit.MILLISECONDS);
  }

  private void rest(long nanos) {
    try {
      var _ = closing.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
