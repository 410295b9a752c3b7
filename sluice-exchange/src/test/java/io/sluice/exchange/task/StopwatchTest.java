package io.sluice.exchange.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class StopwatchTest {
  private static final long WORK_NANOS = 20_000_000;

  private final LongAdder rest = new LongAdder();
  private final LongAdder first = new LongAdder();
  private final LongAdder second = new LongAdder();
  private final List<Throwable> failures = new ArrayList<>();

  @Test
  void eachAccountGetsItsWorkAndNoneIsCountedTwice() {
    long before = cpuNanos();
    run(
        group -> {
          work();
          Stopwatch.claimFor(first);
          Stopwatch.switchTo(second);
          // One task goes on with its maker's account, and another runs within its maker.
          group.submit(group.newTask(() -> Urgency.NONE, _ -> work()));
          run(_ -> work());
        });
    long spent = cpuNanos() - before;

    assertThat(first.sum()).isGreaterThanOrEqualTo(WORK_NANOS);
    assertThat(second.sum()).isGreaterThanOrEqualTo(2 * WORK_NANOS);
    assertThat(rest.sum()).isZero();
    assertThat(first.sum() + second.sum()).isLessThanOrEqualTo(spent);
  }

  private void run(Consumer<TaskGroup> body) {
    TaskGroup group = new TaskGroup(Runnable::run, failures::add);
    group.timeTasks(rest);
    group.submit(group.newTask(() -> Urgency.NONE, _ -> body.accept(group)));
    group.runHere();
    assertThat(failures).isEmpty();
  }

  private static void work() {
    for (long end = cpuNanos() + WORK_NANOS; cpuNanos() < end; ) {
      Thread.onSpinWait();
    }
  }

  private static long cpuNanos() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }
}
