package io.sluice.engine.directory;

import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/// The one thread of an open directory.
final class Background {
  private Background() {}

  /// The thread starts with the first task.
  static ScheduledExecutorService named(String name) {
    return Executors.newSingleThreadScheduledExecutor(
        Thread.ofPlatform().name(name).daemon().factory());
  }
}
