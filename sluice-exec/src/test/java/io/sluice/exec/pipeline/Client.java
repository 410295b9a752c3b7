package io.sluice.exec.pipeline;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.exchange.Exchange;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.ScanMode;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.task.Caller;
import io.sluice.exchange.task.TaskStopped;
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

  void expectAll(long rowCount) {
    Checks.equal(Numbers.range(0, rowCount), fetchAll(), "rows");
  }

  /// Returns whether it saw the end of the stream before it was stopped or cancelled.
  boolean expectPrefixUntilStopped() {
    boolean sawEnd = false;
    try {
      fetchAll();
      sawEnd = true;
    } catch (TaskStopped _) {
      // Its subscription is gone.
    } catch (SluiceException failure) {
      Checks.equal(SqlState.QUERY_CANCELED, failure.state(), "the failure");
    }
    Checks.equal(Numbers.range(0, rows.size()), rows, "rows");
    return sawEnd;
  }

  @Override
  public void close() {
    subscription.cancel();
  }
}
