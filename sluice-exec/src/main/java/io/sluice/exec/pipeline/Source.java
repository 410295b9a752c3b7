package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exchange.Signal;
import io.sluice.exec.spi.TaskContext;

/// Where a pipeline's tasks get their chunks, in batches that are numbered from zero without gaps.
public interface Source {
  /// Called once, by the first task. Returns how many tasks it can keep busy.
  int open(TaskContext task);

  Reader newReader(TaskContext task);

  /// Called once, when no reader is left, even if the source was never opened.
  void close();

  /// How much of it has been read, from 0 to 1, if it knows. Any thread may ask.
  default double fractionRead() {
    return 0;
  }

  interface Reader {
    /// May wait. A batch is announced before its first chunk, and again if its index rises.
    Signal next();

    /// The chunk just read, which is good until the next call.
    Chunk chunk();

    /// The number of the batch just announced; at the end, how many batches there were.
    long batchNumber();

    /// The batch's place in the pipeline's lanes.
    default BatchIndex batchIndex() {
      return new BatchIndex(0, batchNumber());
    }

    void close();
  }
}
