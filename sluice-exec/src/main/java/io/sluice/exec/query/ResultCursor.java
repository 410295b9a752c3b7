package io.sluice.exec.query;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.task.Caller;
import org.jspecify.annotations.Nullable;

/// The client's reader of the result exchange. One thread at a time may use it.
public final class ResultCursor implements AutoCloseable {
  private final Caller caller = new Caller();
  private final ExchangeReader reader;

  ResultCursor(Subscription subscription) {
    reader = subscription.newReader(caller);
  }

  /// Waits for the next chunk, which is good until the next call; null at the end.
  public @Nullable Chunk next() {
    return reader.next(caller::await) == Signal.CHUNK ? reader.chunk().chunk() : null;
  }

  @Override
  public void close() {
    reader.close();
  }
}
