package io.sluice.exec.query;

import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.exchange.BatchIndex;
import io.sluice.exec.pipeline.FanOut;
import io.sluice.exec.rows.Bins;
import io.sluice.exec.sort.RangeBounds;
import io.sluice.exec.spi.Stage;
import java.util.List;

/// Sends each row to the node that owns its key's range.
final class RangeRouter implements FanOut.Router {
  private final RangeBounds bounds;
  private final int[] keyIndexes;
  private final int[] sentIndexes;
  private final Scratch scratch;
  private long routedRows;

  RangeRouter(RangeBounds bounds, int[] keyIndexes, int[] sentIndexes, Scratch scratch) {
    this.bounds = bounds;
    this.keyIndexes = keyIndexes;
    this.sentIndexes = sentIndexes;
    this.scratch = scratch;
  }

  @Override
  public void route(BatchIndex batch, Chunk chunk, List<Stage> stages) {
    int mark = scratch.mark();
    int[] nodes = bounds.rangesOf(chunk.select(keyIndexes), routedRows, scratch);
    routedRows += chunk.rowCount();
    Bins.deal(chunk.select(sentIndexes), nodes, stages, scratch);
    scratch.release(mark);
  }
}
