package io.sluice.exec.query;

import io.sluice.data.error.SluiceException;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.ExchangeReader;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.task.Caller;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/// The client's reader of the result exchange. One thread at a time may use it.
public final class ResultCursor implements AutoCloseable {
  private final Caller caller = new Caller();
  private final ExchangeReader reader;

  private final UnaryOperator<Chunk> toResult;

  ResultCursor(Subscription subscription) {
    this(subscription, UnaryOperator.identity());
  }

  /// @param toResult gives a chunk the columns that the client is to see
  ResultCursor(Subscription subscription, UnaryOperator<Chunk> toResult) {
    reader = subscription.newReader(caller);
    this.toResult = toResult;
  }

  /// Waits for the next chunk, which is good until the next call; null at the end.
  public @Nullable Chunk next() {
    return reader.next(caller::await) == Signal.CHUNK
        ? toResult.apply(reader.chunk().chunk())
        : null;
  }

  /// Whether [#next] has a chunk at once. A failure is left for that to raise.
  public boolean hasChunk() {
    try {
      return reader.hasChunk();
    } catch (SluiceException _) {
      return false;
    }
  }

  /// The last chunk stays good, as the thread that reads it may not be the one that closes.
  @Override
  public void close() {
    reader.abandonChunk();
    reader.close();
  }
}
