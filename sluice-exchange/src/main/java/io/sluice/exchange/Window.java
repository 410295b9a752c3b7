package io.sluice.exchange;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The part of an endless numbered sequence that is still needed.
final class Window<T> {
  private final List<@Nullable T> items = new ArrayList<>();
  private long numberOfFirstItem;
  private long start;

  long start() {
    return start;
  }

  long end() {
    return numberOfFirstItem + items.size();
  }

  T get(long number) {
    return requireNonNull(items.get((int) (number - numberOfFirstItem)));
  }

  void add(T item) {
    items.add(item);
  }

  T removeFirst() {
    T first = requireNonNull(items.set((int) (start++ - numberOfFirstItem), null));
    int removed = (int) (start - numberOfFirstItem);
    if (removed > items.size() / 2) {
      items.subList(0, removed).clear();
      numberOfFirstItem = start;
    }
    return first;
  }
}
