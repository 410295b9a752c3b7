package io.sluice.exchange.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TaskGroupTest {
  private final List<Throwable> failures = new CopyOnWriteArrayList<>();
  private final AtomicInteger threadCount = new AtomicInteger();
  private final TaskGroup group =
      new TaskGroup(
          action -> {
            threadCount.incrementAndGet();
            Thread.ofPlatform().daemon().start(action);
          },
          failures::add);

  @Test
  void tasksThatNeverWaitShareAThreadForEachPermit() {
    AtomicInteger ended = new AtomicInteger();
    for (int i = 0; i < 100; i++) {
      submit(_ -> ended.incrementAndGet());
    }
    group.start(2);
    group.awaitEnd();

    assertThat(ended).hasValue(100);
    assertThat(threadCount).hasValueBetween(1, 2);
  }

  @Test
  void waitingTasksHoldNoPermitAndOnlyPermitsRun() {
    int taskCount = 8;
    AtomicInteger turn = new AtomicInteger();
    AtomicInteger running = new AtomicInteger();
    AtomicInteger mostRunning = new AtomicInteger();
    List<Task> ring = new ArrayList<>();
    for (int i = 0; i < taskCount; i++) {
      int own = i;
      ring.add(
          submit(
              task -> {
                for (int round = 0; round < 50; round++) {
                  while (turn.get() % taskCount != own) {
                    task.await();
                  }
                  mostRunning.accumulateAndGet(running.incrementAndGet(), Math::max);
                  ring.get(turn.incrementAndGet() % taskCount).wake();
                  LockSupport.parkNanos(1000);
                  running.decrementAndGet();
                }
              }));
    }
    group.start(1);
    group.awaitEnd();

    assertThat(turn).hasValue(50 * taskCount);
    assertThat(mostRunning).hasValue(1);
  }

  @Test
  void busyTaskGivesAReadyOneATurn() {
    AtomicBoolean otherRan = new AtomicBoolean();
    submit(
        task -> {
          while (!otherRan.get()) {
            task.checkpoint();
          }
        });
    submit(_ -> otherRan.set(true));
    group.start(1);
    group.awaitEnd();

    assertThat(otherRan).isTrue();
  }

  @Test
  void stopEndsWaitingTasksAndRefusesNewOnes() {
    AtomicBoolean lateTaskRan = new AtomicBoolean();
    submit(
        task -> {
          while (true) {
            task.await();
          }
        });
    submit(
        _ -> {
          group.stop();
          submit(_ -> lateTaskRan.set(true));
        });
    group.start(1);
    group.awaitEnd();

    assertThat(lateTaskRan).isFalse();
    assertThat(failures).isEmpty();
  }

  @Test
  void callerRunsTasksItselfAndAFailureIsReported() {
    RuntimeException failure = new IllegalStateException();
    List<Thread> threads = new ArrayList<>();
    submit(
        _ -> {
          throw failure;
        });
    submit(_ -> threads.add(Thread.currentThread()));
    group.runHere();

    assertThat(threads).containsExactly(Thread.currentThread());
    assertThat(failures).containsExactly(failure);
  }

  @Test
  void taskThatGetsNoThreadFailsAndEnds() {
    TaskGroup refused =
        new TaskGroup(
            _ -> {
              throw new RejectedExecutionException();
            },
            failures::add);
    refused.submit(refused.newTask(() -> Urgency.NONE, _ -> {}));
    refused.start(1);
    refused.awaitEnd();

    assertThat(failures).singleElement().isInstanceOf(RejectedExecutionException.class);
  }

  private Task submit(Consumer<Task> body) {
    Task task = group.newTask(() -> Urgency.NONE, body);
    group.submit(task);
    return task;
  }
}
