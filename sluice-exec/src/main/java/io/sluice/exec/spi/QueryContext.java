package io.sluice.exec.spi;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SessionClock;
import io.sluice.exec.function.user.JavaKernels;

/// What the operators of one query on one node share. Thread-safe.
public interface QueryContext {
  /// The most tasks that a pipeline runs.
  int threads();

  MemoryAccount memory();

  /// A lease that is closed, if nobody closes it earlier, once the query's last task has ended.
  Lease newLease();

  SessionClock clock();

  /// Throws once the query has been stopped. It is for waits outside the engine, on any thread.
  default void throwIfStopped() {}

  /// Whether costly functions remember their results.
  default boolean cachesFunctions() {
    return true;
  }

  default JavaKernels javaKernels() {
    return JavaKernels.NONE;
  }
}
