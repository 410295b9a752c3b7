package io.sluice.exec.pipeline;

import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.spi.Sink;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/// A batch-aware sink that releases a batch's rows once the minimum has passed it, and checks what
/// a pipeline promises to such a sink.
final class BatchCollector implements Sink {
  private final NavigableMap<BatchIndex, List<Long>> closed = new TreeMap<>();
  private final List<BatchIndex> issued = new ArrayList<>();
  private final List<Long> rows = new ArrayList<>();
  private BatchIndex passed = BatchIndex.FIRST;
  private int finishCount;

  synchronized List<Long> rows() {
    Checks.equal(1, finishCount, "calls of finish");
    return rows;
  }

  @Override
  public synchronized void finish(TaskContext task) {
    Checks.equal(BatchIndex.END, passed, "the last minimum");
    finishCount++;
  }

  @Override
  public Stage newStage(TaskContext task) {
    return new Stage() {
      private BatchIndex batch;
      private BatchIndex lastMinimum = BatchIndex.FIRST;
      private List<Long> held = new ArrayList<>();
      private boolean isBetweenSteps;

      @Override
      public void push(Chunk chunk) {
        Checks.that(batch != null && !isBetweenSteps, "both steps come before a batch's chunks");
        held.addAll(Numbers.of(chunk));
      }

      @Override
      public void nextBatch(BatchIndex next) {
        Checks.that(!isBetweenSteps, "the two steps alternate");
        Checks.that(batch == null || batch.isBefore(next), "a task's batches ascend");
        if (!held.isEmpty()) {
          close(batch, held);
          held = new ArrayList<>();
        }
        batch = next;
        isBetweenSteps = true;
      }

      @Override
      public void updateMinBatchIndex(BatchIndex minimum) {
        Checks.that(isBetweenSteps, "the two steps alternate");
        Checks.that(!minimum.isBefore(lastMinimum), "the minimum never falls");
        isBetweenSteps = false;
        lastMinimum = minimum;
        releaseBefore(minimum);
      }

      @Override
      public void finish() {
        Checks.that(BatchIndex.END.equals(batch) && !isBetweenSteps, "both steps run at the end");
      }
    };
  }

  private synchronized void close(BatchIndex batch, List<Long> held) {
    Checks.that(!batch.isBefore(passed), "a batch is finished before the minimum passes it");
    Checks.that(!issued.contains(batch), "a batch is issued once");
    issued.add(batch);
    closed.put(batch, held);
  }

  private synchronized void releaseBefore(BatchIndex minimum) {
    passed = passed.isBefore(minimum) ? minimum : passed;
    while (!closed.isEmpty() && closed.firstKey().isBefore(minimum)) {
      rows.addAll(closed.pollFirstEntry().getValue());
    }
  }
}
