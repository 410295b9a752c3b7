package io.sluice.engine.catalog;

import io.sluice.storage.SegmentInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/// The latest durable version and its readers. Its lock is held only for moments, so a reader never
/// waits for a commit. Thread-safe.
final class Published {
  private final SegmentLifetimes lifetimes = new SegmentLifetimes();
  private final Map<Long, Version> pinned = new HashMap<>();
  private final Consumer<List<SegmentInfo>> free;
  private Version current;

  Published(Version first, Consumer<List<SegmentInfo>> free) {
    current = first;
    this.free = free;
  }

  synchronized Version current() {
    return current;
  }

  /// Those that readers have, and last the current one.
  synchronized List<Version> inUse() {
    return Stream.concat(pinned.values().stream().distinct(), Stream.of(current)).toList();
  }

  synchronized Pin pin() {
    long reader = lifetimes.open();
    pinned.put(reader, current);
    return new Pin(this, reader, current);
  }

  /// @param writer is still open
  synchronized void publish(
      Pin writer, Version next, List<SegmentInfo> added, List<SegmentInfo> removed) {
    lifetimes.commit(writer.reader(), added, removed);
    current = next;
  }

  void release(Pin pin) {
    List<SegmentInfo> unused;
    synchronized (this) {
      unused = pinned.remove(pin.reader()) == null ? List.of() : lifetimes.close(pin.reader());
    }
    free.accept(unused);
  }
}
