package io.sluice.exchange;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;

/// Joins the frontiers of several producers, such as the branches of a union or the senders of a
/// stream, into their least. Thread-safe, and read without a lock.
public final class Minimums {
  private record Entry(BatchIndex minimum, int producer) {}

  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicReferenceArray<BatchIndex> minimums;
  private final NavigableSet<Entry> ascending =
      new TreeSet<>(Comparator.comparing(Entry::minimum).thenComparingInt(Entry::producer));
  private volatile Entry least;

  public Minimums(List<BatchIndex> starts) {
    minimums = new AtomicReferenceArray<>(starts.toArray(BatchIndex[]::new));
    for (int producer = 0; producer < starts.size(); producer++) {
      ascending.add(new Entry(starts.get(producer), producer));
    }
    least = ascending.first();
  }

  /// Returns the least. A value that arrives late changes nothing.
  public BatchIndex raise(int producer, BatchIndex minimum) {
    lock.lock();
    try {
      if (minimums.get(producer).isBefore(minimum)) {
        ascending.remove(new Entry(minimums.getAndSet(producer, minimum), producer));
        ascending.add(new Entry(minimum, producer));
        least = ascending.first();
      }
      return least.minimum();
    } finally {
      lock.unlock();
    }
  }

  /// Whether the others wait for this producer.
  public boolean owesFrontier(int producer) {
    // Asking for the producer too keeps the answer steady while its own value is being raised.
    Entry current = least;
    return current.producer() == producer || minimums.get(producer).equals(current.minimum());
  }

  /// The first producer that owes the frontier.
  public int firstOwing() {
    return least.producer();
  }
}
