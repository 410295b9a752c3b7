package io.sluice.engine;

import io.sluice.data.memory.MemoryAccount;
import io.sluice.exchange.task.Caller;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/// Makes queries wait their turn while memory is short. Thread-safe.
///
/// A query waits only for others that are at work. One whose client has stopped fetching may never
/// end, or only once the waiting query has.
final class Admission {
  private static final long POLL_MILLIS = 10;
  private static final long IDLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final MemoryAccount memory;
  private final ReentrantLock lock = new ReentrantLock();
  private final Deque<Condition> waiting = new ArrayDeque<>();
  private final Set<Ticket> admitted = new HashSet<>();
  private long admittedBytes;

  Admission(MemoryAccount memory) {
    this.memory = memory;
  }

  /// Returns once the query may start, first come, first served.
  ///
  /// @param bufferBytes what it needs even if every operator spills
  /// @param checkCancelled throws to end the wait
  Ticket enter(long bufferBytes, Runnable checkCancelled) {
    lock.lock();
    Condition turn = lock.newCondition();
    try {
      waiting.addLast(turn);
      while (waiting.peekFirst() != turn || !mayStart(bufferBytes)) {
        checkCancelled.run();
        var _ = turn.await(POLL_MILLIS, TimeUnit.MILLISECONDS);
      }
      Ticket ticket = new Ticket(bufferBytes);
      admitted.add(ticket);
      admittedBytes += bufferBytes;
      return ticket;
    } catch (InterruptedException interrupted) {
      throw Caller.cancelledBy(interrupted);
    } finally {
      waiting.remove(turn);
      wakeFirst();
      lock.unlock();
    }
  }

  private boolean mayStart(long bufferBytes) {
    boolean hasRoom =
        admittedBytes + bufferBytes <= memory.work().bufferBytes()
            && bufferBytes <= memory.availableBytes()
            && !memory.work().isExhausted();
    return hasRoom || admitted.stream().allMatch(Ticket::isIdle);
  }

  private void wakeFirst() {
    if (!waiting.isEmpty()) {
      waiting.getFirst().signal();
    }
  }

  /// One running query's place.
  final class Ticket implements AutoCloseable {
    private final long bufferBytes;
    private volatile boolean isWorking = true;
    private volatile long stoppedNanos;

    private Ticket(long bufferBytes) {
      this.bufferBytes = bufferBytes;
    }

    /// A query works during its client's calls.
    void setWorking(boolean working) {
      if (!working) {
        stoppedNanos = System.nanoTime();
      }
      isWorking = working;
    }

    private boolean isIdle() {
      return !isWorking && System.nanoTime() - stoppedNanos > IDLE_NANOS;
    }

    @Override
    public void close() {
      lock.lock();
      try {
        admitted.remove(this);
        admittedBytes -= bufferBytes;
        wakeFirst();
      } finally {
        lock.unlock();
      }
    }
  }
}
