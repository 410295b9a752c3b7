package io.sluice.exec.query;

import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Sequences;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;

/// The rows of `generate_series`.
final class SeriesSource extends ComputedSource {
  private final Plan.Series series;

  SeriesSource(Plan.Series series) {
    super(series.rowCount());
    this.series = series;
  }

  static LongVector sequence(long first, long step, int count, Allocator allocator) {
    long[] values = allocator.longs(count);
    Sequences.fill(first, step, count, values);
    long last = values[count - 1];
    return new LongVector(values, null, Math.min(first, last), Math.max(first, last));
  }

  @Override
  Chunk rows(long first, int count, TaskContext task) {
    Vector values =
        sequence(series.start() + first * series.step(), series.step(), count, task.scratch());
    return new Chunk(new Vector[] {values}, count);
  }
}
