package io.sluice.exec.pipeline;

import static java.util.Objects.requireNonNull;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exec.spi.TaskContext;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/// Scan mode CHUNK: tasks share one cursor. It cuts what they read into batches of its own, which
/// are in the exchange's order when there is one task.
public final class ChunkScan extends ExchangeSource {
  static final int CHUNKS_PER_BATCH = 32;

  private final AtomicLong nextBatch = new AtomicLong();
  private final long offset;
  private final long count;

  public ChunkScan(Subscription subscription) {
    this(subscription, 0, Long.MAX_VALUE);
  }

  /// With one task, it gives only `count` rows after the first `offset`, and then leaves.
  public ChunkScan(Subscription subscription, long offset, long count) {
    super(subscription);
    this.offset = offset;
    this.count = count;
  }

  @Override
  public Reader newReader(TaskContext context) {
    return new ExchangeSourceReader(context) {
      private long batchNumber;
      private int chunksLeftInBatch;
      private long rowsToSkip = offset;
      private long rowsLeft = count;
      private @Nullable Chunk chunk;

      @Override
      public Signal next() {
        if (chunksLeftInBatch-- == 0) {
          chunksLeftInBatch = CHUNKS_PER_BATCH;
          batchNumber = nextBatch.getAndIncrement();
          return Signal.BATCH_ADVANCED;
        }
        while (rowsLeft > 0 && read() == Signal.CHUNK) {
          Chunk whole = super.chunk();
          int skipped = (int) Math.min(rowsToSkip, whole.rowCount());
          int rows = (int) Math.min(rowsLeft, whole.rowCount() - skipped);
          rowsToSkip -= skipped;
          rowsLeft -= rows;
          if (rows > 0) {
            chunk = whole.slice(skipped, rows, context.scratch());
            return Signal.CHUNK;
          }
          task.checkpoint();
        }
        batchNumber = nextBatch.get();
        return Signal.END;
      }

      @Override
      public Chunk chunk() {
        return requireNonNull(chunk);
      }

      @Override
      public long batchNumber() {
        return batchNumber;
      }
    };
  }
}
