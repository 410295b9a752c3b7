package io.sluice.engine.sequence;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/// What `currval` and `lastval` answer in one session. Thread-safe.
public final class CurrentValues {
  /// By the ids of their sequences.
  private final Map<Long, Long> values = new ConcurrentHashMap<>();

  private volatile @Nullable Long lastAdvanced;

  public void clear() {
    lastAdvanced = null;
    values.clear();
  }

  void set(long sequence, long value) {
    values.put(sequence, value);
  }

  void advanced(long sequence, long value) {
    set(sequence, value);
    lastAdvanced = sequence;
  }

  Optional<Long> of(long sequence) {
    return Optional.ofNullable(values.get(sequence));
  }

  /// The id of the sequence that `nextval` moved last.
  Optional<Long> lastAdvanced() {
    return Optional.ofNullable(lastAdvanced);
  }
}
