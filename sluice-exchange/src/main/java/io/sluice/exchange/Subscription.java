package io.sluice.exchange;

import io.sluice.exchange.task.Waiter;
import java.util.ArrayList;
import java.util.List;

/// One consumer of an exchange. Its readers together receive each chunk once.
public final class Subscription {
  final Exchange exchange;
  final ScanMode mode;
  private final boolean isHold;

  // The rest is guarded by the exchange's lock.
  final List<ExchangeReader> readers = new ArrayList<>();

  /// The next unclaimed range if it claims batches, else the next unread position.
  long cursor;

  boolean isCancelled;

  Subscription(Exchange exchange, ScanMode mode, boolean isHold) {
    this.exchange = exchange;
    this.mode = mode;
    this.isHold = isHold;
  }

  /// A reader for one task.
  public ExchangeReader newReader(Waiter waiter) {
    ExchangeReader reader = new ExchangeReader(this, waiter);
    exchange.change(() -> readers.add(reader));
    return reader;
  }

  /// Leaves the exchange, early or at its end. A reader that goes on gets `TaskStopped`.
  public void cancel() {
    exchange.unsubscribe(this);
  }

  boolean isStarving() {
    for (ExchangeReader reader : readers) {
      if (reader.isWaitingUrgently) {
        return true;
      }
    }
    return isHold;
  }

  /// The first position that is still needed: the cursor's, or the least of the next unclaimed
  /// range and each claim's next unread chunk.
  long firstNeededPosition(ChunkLog log) {
    if (!mode.claimsBatches()) {
      return cursor;
    }
    long first = cursor < log.rangeCount() ? log.directory().get(cursor).start() : log.end();
    for (ExchangeReader reader : readers) {
      first = Math.min(first, reader.claimedPosition(log));
    }
    return first;
  }

  long firstNeededRange() {
    long first = mode.claimsBatches() ? cursor : Long.MAX_VALUE;
    for (ExchangeReader reader : readers) {
      first = reader.claim == Frontier.NONE ? first : Math.min(first, reader.claim);
    }
    return first;
  }

  /// Wakes only readers that can go on, and no more of them than there are chunks.
  void wakeReaders(ChunkLog log) {
    long unread = log.end() - cursor;
    for (ExchangeReader reader : readers) {
      if (reader.isWaiting
          && (log.isComplete() || reader.hasNews(log) || !mode.claimsBatches() && unread-- > 0)) {
        reader.wakeLater();
      }
    }
  }

  /// Clears the claims first, so that whoever wakes finds none.
  void detach() {
    isCancelled = true;
    for (ExchangeReader reader : readers) {
      reader.claim = Frontier.NONE;
      reader.wakeLater();
    }
    readers.clear();
  }
}
