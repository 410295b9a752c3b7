package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.Signal;
import io.sluice.exchange.Subscription;
import io.sluice.exchange.chunk.SealedChunk;
import io.sluice.exchange.task.Task;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/// Cuts an exchange's stream into blocks of exact sizes, each a batch, whatever the sizes of the
/// batches that were written. Tasks take turns to collect a block, and work on theirs in parallel.
public final class BlockScan extends ExchangeSource {
  private final LongToIntFunction blockRows;
  private final long maxBlockBytes;
  private final AtomicLong nextBlock = new AtomicLong();
  private final Map<Long, Task> waiting = new ConcurrentHashMap<>();
  private volatile long turn;

  // Only the task whose turn it is touches these.
  private @Nullable Part leftOver;
  private long blockCount = Long.MAX_VALUE;
  private long collectedRows;

  private record Part(SealedChunk chunk, int from, int rowCount) {}

  public BlockScan(Subscription subscription, int rowsPerBlock) {
    this(subscription, _ -> rowsPerBlock, Long.MAX_VALUE);
  }

  /// @param blockRows the size of a block, from the number of rows before it
  /// @param maxBlockBytes ends a block of wide rows sooner
  public BlockScan(Subscription subscription, LongToIntFunction blockRows, long maxBlockBytes) {
    super(subscription);
    this.blockRows = blockRows;
    this.maxBlockBytes = maxBlockBytes;
  }

  @Override
  public void close() {
    super.close();
    if (leftOver != null) {
      leftOver.chunk().release();
    }
  }

  @Override
  public Reader newReader(TaskContext context) {
    return new ExchangeSourceReader(context) {
      // The first is the one that was given out last.
      private final Deque<Part> parts = new ArrayDeque<>();

      private long block;
      private boolean isCollected = true;

      @Override
      public Signal next() {
        if (!isCollected) {
          isCollected = true;
          collectInTurn();
          return parts.isEmpty() ? Signal.END : Signal.CHUNK;
        }
        if (!parts.isEmpty()) {
          parts.remove().chunk().release();
        }
        if (!parts.isEmpty()) {
          return Signal.CHUNK;
        }
        block = nextBlock.getAndIncrement();
        isCollected = false;
        return Signal.BATCH_ADVANCED;
      }

      private void collectInTurn() {
        long own = block;
        waiting.put(own, task);
        while (turn != own) {
          task.await();
        }
        waiting.remove(own);
        collect();
        if (parts.isEmpty()) {
          blockCount = Math.min(blockCount, own);
          block = blockCount;
        }
        turn = own + 1;
        Task next = waiting.get(own + 1);
        if (next != null) {
          next.wake();
        }
      }

      private void collect() {
        long bytes = 0;
        for (int missing = blockRows.applyAsInt(collectedRows);
            missing > 0 && bytes < maxBlockBytes; ) {
          Part part = leftOver;
          leftOver = null;
          if (part == null) {
            if (read() == Signal.END) {
              return;
            }
            part = new Part(input.chunk().retain(), 0, input.chunk().chunk().rowCount());
          }
          if (part.rowCount() > missing) {
            leftOver =
                new Part(part.chunk().retain(), part.from() + missing, part.rowCount() - missing);
            part = new Part(part.chunk(), part.from(), missing);
          }
          parts.add(part);
          missing -= part.rowCount();
          collectedRows += part.rowCount();
          bytes += part.chunk().sizeBytes();
        }
      }

      @Override
      public Chunk chunk() {
        Part part = parts.element();
        return part.chunk().chunk().slice(part.from(), part.rowCount(), context.scratch());
      }

      @Override
      public long batchNumber() {
        return block;
      }

      @Override
      public void close() {
        parts.forEach(part -> part.chunk().release());
        super.close();
      }
    };
  }
}
