package io.sluice.exchange;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;

/// The first batch of one pipeline that is not closed yet.
///
/// A source numbers its batches from zero without gaps, so the frontier needs no register of tasks:
/// a task that is slow to report still holds it back. Thread-safe.
public final class Frontier {
  /// The number of a batch that a task does not have.
  public static final long NONE = -1;

  private final ReentrantLock lock = new ReentrantLock();
  private final Map<Long, BatchIndex> open = new HashMap<>();
  private final Set<Long> closedAhead = new HashSet<>();
  private long batchCount = Long.MAX_VALUE;
  private BatchIndex minimum = BatchIndex.FIRST;
  private volatile long firstOpen;

  public long firstOpen() {
    return firstOpen;
  }

  /// Closes a task's old batch, opens its next, and returns the minimum. With [BatchIndex#END],
  /// `number` is the count of batches that had rows to give; any later one closes as empty. With
  /// its old number, a task keeps its batch and only raises its index.
  public BatchIndex move(long oldNumber, long number, BatchIndex index) {
    lock.lock();
    try {
      boolean isLast = index.equals(BatchIndex.END);
      if (isLast) {
        batchCount = Math.min(batchCount, number);
      } else {
        BatchIndex earlier = open.put(number, index);
        assert (earlier == null || number == oldNumber) && number >= firstOpen
            : "a batch is issued once";
      }
      if (oldNumber != NONE && (isLast || number != oldNumber)) {
        BatchIndex closed = open.remove(oldNumber);
        assert closed != null : "a batch is closed once";
        closedAhead.add(oldNumber);
      }
      long first = firstOpen;
      while (closedAhead.remove(first)) {
        first++;
      }
      firstOpen = first;
      BatchIndex least = first >= batchCount ? BatchIndex.END : open.getOrDefault(first, minimum);
      minimum = minimum.isBefore(least) ? least : minimum;
      return minimum;
    } finally {
      lock.unlock();
    }
  }
}
