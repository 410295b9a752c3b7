package io.sluice.exec.pipeline;

import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.task.Caller;
import java.util.ArrayList;
import java.util.List;

/// Reads an exchange as a client does: urgently, but only while it fetches.
final class Client implements AutoCloseable {
  private final Caller caller = new Caller();
  private final Subscription subscription;
  private final ExchangeReader reader;
  final List<Long> rows = new ArrayList<>();

  Client(Exchange exchange) {
    subscription = exchange.subscribe(ScanMode.CHUNK);
    reader = subscription.newReader(caller);
  }

  /// Adds one chunk to the rows, or returns false at the end.
  boolean fetch() {
    if (reader.next(caller::await) == Signal.END) {
      return false;
    }
    rows.addAll(Numbers.of(reader.chunk().chunk()));
    reader.releaseChunk();
    return true;
  }

  List<Long> fetchAll() {
    boolean hasMore = true;
    while (hasMore) {
      hasMore = fetch();
    }
    return rows;
  }

  @Override
  public void close() {
    subscription.cancel();
  }
}
