package io.sluice.exchange.task;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Shares a task's CPU time out among accounts of nanoseconds, as its thread moves from one piece
/// of work to the next.
///
/// A thread's CPU clock takes a system call to read. So a short stretch is measured by the wall
/// clock, and only one that is long enough to hide a loss of the core by the CPU clock.
public final class Stopwatch {
  private static final long SHORT_NANOS = 100_000;
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
  private static final ThreadLocal<@Nullable Stopwatch> RUNNING = new ThreadLocal<>();

  private final LongAdder defaultAccount;
  private LongAdder account;
  private long stretchStartNanos;

  /// The reading of the CPU clock up to which time has been charged.
  private long chargedNanos;

  private Stopwatch(LongAdder defaultAccount, LongAdder account) {
    this.defaultAccount = defaultAccount;
    this.account = account;
  }

  /// Charges the calling task's time from now on to the account.
  public static void switchTo(LongAdder account) {
    Stopwatch running = RUNNING.get();
    if (running != null) {
      running.endStretch();
      running.account = account;
    }
  }

  /// Like [#switchTo], and the account also takes the time since the last switch.
  public static void claimFor(LongAdder account) {
    Stopwatch running = RUNNING.get();
    if (running != null) {
      running.account = account;
    }
  }

  /// A task that is made by another of the same default account goes on with that one's work.
  static Consumer<Task> timing(Consumer<Task> body, LongAdder defaultAccount) {
    Stopwatch maker = RUNNING.get();
    boolean inherits = maker != null && maker.defaultAccount.equals(defaultAccount);
    Stopwatch stopwatch = new Stopwatch(defaultAccount, inherits ? maker.account : defaultAccount);
    return task -> stopwatch.time(task, body);
  }

  /// A task may run others on its own thread, and stands still meanwhile.
  private void time(Task task, Consumer<Task> body) {
    Stopwatch outer = RUNNING.get();
    if (outer != null) {
      outer.pause();
    }
    task.stopwatch = this;
    RUNNING.set(this);
    resume();
    try {
      body.accept(task);
    } finally {
      pause();
      RUNNING.set(outer);
      if (outer != null) {
        outer.resume();
      }
    }
  }

  void pause() {
    charge(Math.max(0, cpuNanos() - chargedNanos));
  }

  void resume() {
    chargedNanos = cpuNanos();
    stretchStartNanos = System.nanoTime();
  }

  private void endStretch() {
    long now = System.nanoTime();
    if (now - stretchStartNanos < SHORT_NANOS) {
      charge(now - stretchStartNanos);
    } else {
      pause();
    }
    stretchStartNanos = now;
  }

  private void charge(long nanos) {
    account.add(nanos);
    chargedNanos += nanos;
  }

  /// A virtual thread, as a caller's may be, has no CPU clock.
  private static long cpuNanos() {
    return Thread.currentThread().isVirtual()
        ? System.nanoTime()
        : THREADS.getCurrentThreadCpuTime();
  }
}
