package io.sluice.exchange;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/// Joins the frontiers of several producers, such as the branches of a union or the senders of a
/// stream, into their least. Thread-safe, and read without a lock.
public final class Minimums {
  private final AtomicReference<List<BatchIndex>> minimums;

  public Minimums(List<BatchIndex> starts) {
    minimums = new AtomicReference<>(List.copyOf(starts));
  }

  /// Returns the least. A value that arrives late changes nothing.
  public BatchIndex raise(int producer, BatchIndex minimum) {
    return Collections.min(
        minimums.updateAndGet(
            old -> {
              if (!old.get(producer).isBefore(minimum)) {
                return old;
              }
              List<BatchIndex> raised = new ArrayList<>(old);
              raised.set(producer, minimum);
              return raised;
            }));
  }

  /// Whether the others wait for this producer.
  public boolean owesFrontier(int producer) {
    List<BatchIndex> current = requireNonNull(minimums.get());
    return current.get(producer).equals(Collections.min(current));
  }
}
