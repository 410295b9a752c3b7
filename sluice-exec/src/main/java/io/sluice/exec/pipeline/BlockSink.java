package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.spi.BlockWriter;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// Writes a file from numbered batches of one block each: a task encodes its own block, and blocks
/// are appended as the minimum passes them.
public final class BlockSink implements Sink {
  private final int rowsPerBlock;
  private final Function<TaskContext, BlockWriter.Block> newBlock;
  private final NavigableMap<BatchIndex, BlockWriter.Block> encoded = new TreeMap<>();
  private final ReentrantLock lock = new ReentrantLock();

  public BlockSink(int rowsPerBlock, Function<TaskContext, BlockWriter.Block> newBlock) {
    this.rowsPerBlock = rowsPerBlock;
    this.newBlock = newBlock;
  }

  @Override
  public Stage newStage(TaskContext task) {
    return new Stage() {
      private BatchIndex batch = BatchIndex.FIRST;
      private BlockWriter.@Nullable Block block;
      private int rowCount;

      @Override
      public void push(Chunk chunk) {
        if (block == null) {
          block = newBlock.apply(task);
          rowCount = 0;
        }
        block.add(chunk);
        rowCount += chunk.rowCount();
        // Encoding before the next batch is drawn keeps other tasks from waiting for its turn.
        if (rowCount == rowsPerBlock) {
          block.encode();
        }
      }

      @Override
      public void nextBatch(BatchIndex next) {
        if (block != null) {
          if (rowCount < rowsPerBlock) {
            block.encode();
          }
          keep(batch, block);
          block = null;
        }
        batch = next;
      }

      @Override
      public void updateMinBatchIndex(BatchIndex minimum) {
        appendBefore(minimum);
      }
    };
  }

  private void keep(BatchIndex batch, BlockWriter.Block block) {
    lock.lock();
    try {
      encoded.put(batch, block);
    } finally {
      lock.unlock();
    }
  }

  private void appendBefore(BatchIndex minimum) {
    lock.lock();
    try {
      Map<BatchIndex, BlockWriter.Block> closed = encoded.headMap(minimum);
      closed.values().forEach(BlockWriter.Block::append);
      closed.clear();
    } finally {
      lock.unlock();
    }
  }
}
