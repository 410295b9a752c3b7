package io.sluice.exec.sort;

import io.sluice.exec.spi.TaskContext;
import java.util.LinkedHashMap;

/// What one task has made of the few numbered pages that it used last.
public final class PageCache<T> {
  @FunctionalInterface
  public interface Loader<T> {
    /// The task's leases are freed when the page leaves the cache.
    T load(int page, TaskContext task);
  }

  private record Entry<T>(T value, SoloTask owner) {}

  private final int capacity;
  private final TaskContext task;
  private final Loader<T> loader;
  private final LinkedHashMap<Integer, Entry<T>> entries = new LinkedHashMap<>(16, 0.75f, true);

  public PageCache(int capacity, TaskContext task, Loader<T> loader) {
    this.capacity = capacity;
    this.task = task;
    this.loader = loader;
  }

  /// Good until `capacity` other pages have been asked for.
  public T get(int page) {
    Entry<T> entry = entries.get(page);
    if (entry == null) {
      task.checkpoint();
      SoloTask owner =
          entries.size() < capacity
              ? new SoloTask(task)
              : entries.pollFirstEntry().getValue().owner();
      owner.close();
      entry = new Entry<>(loader.load(page, owner), owner);
      entries.put(page, entry);
    }
    return entry.value();
  }
}
