package io.sluice.exchange;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.spool.Spool;
import io.sluice.exchange.task.TaskStopped;
import io.sluice.exchange.task.Urgency;
import io.sluice.exchange.task.Waiter;
import org.jspecify.annotations.Nullable;

/// One task's view of an exchange. Only that task calls it.
public final class ExchangeReader implements AutoCloseable {
  private final Subscription subscription;
  private final Exchange exchange;
  private final Waiter waiter;

  // Guarded by the exchange's lock.

  /// The range that it owns. One that does not exist yet is a reservation: the batch floor.
  long claim = Frontier.NONE;

  boolean isWaiting;
  boolean isWaitingUrgently;
  private long chunksReadOfClaim;
  private BatchIndex producerBatch = BatchIndex.FIRST;

  private long batchNumber;
  private @Nullable SealedChunk current;
  private Spool.@Nullable Extent toRead;

  ExchangeReader(Subscription subscription, Waiter waiter) {
    this.subscription = subscription;
    this.exchange = subscription.exchange;
    this.waiter = waiter;
  }

  /// Reads, running `await` whenever it has to wait for a wake-up.
  public Signal next(Runnable await) {
    for (Signal signal = poll(); ; signal = poll()) {
      if (signal != null) {
        return signal;
      }
      await.run();
    }
  }

  /// Reads without waiting. After null, the waiter is woken when there is more. Raises the
  /// exchange's failure, which therefore never looks like its end.
  public @Nullable Signal poll() {
    releaseChunk();
    Signal signal = exchange.read(this::step);
    Spool.Extent extent = toRead;
    if (extent != null) {
      toRead = null;
      try {
        current = extent.read();
      } catch (RuntimeException | Error failure) {
        // The position is used up, so reading on would leave a hole in the stream.
        SluiceException cause = SluiceException.from(failure);
        exchange.fail(cause);
        throw cause;
      } finally {
        extent.release();
      }
    }
    return signal;
  }

  /// For a reader of single chunks: whether the next read will give one at once.
  public boolean hasChunk() {
    return exchange.read(log -> subscription.cursor < log.end() ? Signal.CHUNK : null) != null;
  }

  /// For a link without credit: like [#poll], but gives null in place of a chunk.
  public @Nullable Signal pollWithoutChunk() {
    return exchange.read(log -> subscription.cursor < log.end() ? null : step(log));
  }

  /// The chunk just read, which is good until the next read unless it is retained.
  public SealedChunk chunk() {
    return requireNonNull(current);
  }

  /// In BATCH mode, the exchange batch index of the claim; at the end, the number of batches.
  public long batchNumber() {
    return batchNumber;
  }

  /// The claim's place among the batches that the consumer puts out.
  public BatchIndex batchIndex() {
    return subscription.mode == ScanMode.RELAY ? producerBatch : new BatchIndex(0, batchNumber);
  }

  /// The producer's index of the chunk just read, or the frontier that a link was told of.
  public BatchIndex producerBatch() {
    return producerBatch;
  }

  /// A reader that leaves in the middle of a claim takes its consumer with it.
  @Override
  public void close() {
    releaseChunk();
    exchange.change(
        () -> {
          if (claim != Frontier.NONE) {
            exchange.remove(subscription);
          }
          subscription.readers.remove(this);
        });
  }

  long claimedPosition(ChunkLog log) {
    return hasRange(log) ? log.directory().get(claim).start() + chunksReadOfClaim : log.end();
  }

  /// Whether its own claim, or the frontier that it forwards, has moved on.
  boolean hasNews(ChunkLog log) {
    return switch (subscription.mode) {
      case BATCH, RELAY ->
          hasRange(log) && (claimedPosition(log) < log.rangeEnd(claim) || log.isRangeClosed(claim))
              || hasStaleIndex(log);
      case FORWARD -> producerBatch.isBefore(log.frontier());
      case CHUNK -> false;
    };
  }

  void wakeLater() {
    if (isWaiting) {
      isWaiting = false;
      isWaitingUrgently = false;
      exchange.afterUnlock(waiter::wake);
    }
  }

  private @Nullable Signal step(ChunkLog log) {
    if (subscription.isCancelled) {
      throw new TaskStopped();
    }
    Signal signal = subscription.mode.claimsBatches() ? stepClaim(log) : stepCursor(log);
    isWaiting = signal == null;
    isWaitingUrgently = isWaiting && waiter.urgency() == Urgency.URGENT;
    if (isWaiting) {
      exchange.readerWaits(isWaitingUrgently);
    }
    return signal;
  }

  private @Nullable Signal stepCursor(ChunkLog log) {
    if (subscription.cursor < log.end()) {
      return take(log.get(subscription.cursor++));
    }
    if (log.isComplete()) {
      return Signal.END;
    }
    if (hasNews(log)) {
      producerBatch = log.frontier();
      return Signal.BATCH_ADVANCED;
    }
    return null;
  }

  private @Nullable Signal stepClaim(ChunkLog log) {
    if (hasStaleIndex(log)) {
      producerBatch = indexOfClaim(log);
      return Signal.BATCH_ADVANCED;
    }
    if (hasRange(log) && claimedPosition(log) < log.rangeEnd(claim)) {
      Slot slot = log.get(claimedPosition(log));
      chunksReadOfClaim++;
      return take(slot);
    }
    if (claim != Frontier.NONE && !log.isComplete() && !hasNews(log)) {
      return null;
    }
    chunksReadOfClaim = 0;
    if (log.isComplete() && subscription.cursor >= log.rangeCount()) {
      claim = Frontier.NONE;
      batchNumber = log.rangeCount();
      return Signal.END;
    }
    claim = subscription.cursor++;
    batchNumber = claim;
    producerBatch = indexOfClaim(log);
    return Signal.BATCH_ADVANCED;
  }

  /// A reservation has no index yet, but will get none before the frontier.
  private BatchIndex indexOfClaim(ChunkLog log) {
    return hasRange(log) ? log.directory().get(claim).producerBatch() : log.frontier();
  }

  /// A relay announces a reservation again once its index is known. The first reservation also
  /// follows the frontier, so that batches without rows hold no other node back.
  private boolean hasStaleIndex(ChunkLog log) {
    return subscription.mode == ScanMode.RELAY
        && (hasRange(log) || claim == log.rangeCount() && !log.isComplete())
        && producerBatch.isBefore(indexOfClaim(log));
  }

  private boolean hasRange(ChunkLog log) {
    return claim != Frontier.NONE && claim < log.rangeCount();
  }

  /// The reference taken here keeps the chunk, or its spool segment, when the slot retires.
  private Signal take(Slot slot) {
    producerBatch = slot.batch;
    if (slot.chunk != null) {
      current = slot.chunk.retain();
    } else {
      toRead = requireNonNull(slot.extent).retain();
    }
    return Signal.CHUNK;
  }

  /// Keeps the arrays of the chunk just read from ever being used again.
  public void abandonChunk() {
    if (current != null) {
      current.abandon();
    }
  }

  /// Lets go of the chunk just read, before the next read would.
  public void releaseChunk() {
    if (current != null) {
      current.release();
      current = null;
    }
  }
}
