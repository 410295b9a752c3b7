package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;

/// A sample of the sort keys of one node's rows, whatever order they come in.
public final class KeySample {
  /// With so many, a range's size is off by some 3% even if one task has read all rows.
  private static final int KEYS_PER_RANGE = 1024;

  private static final int MAX_KEYS = 1 << 15;

  /// Of long keys a task keeps fewer, and the ranges come out less even.
  private static final int MAX_TEXT_BYTES = 1 << 20;

  private static final int MIN_KEYS = 16;

  /// In the summaries of all nodes together, each of which gives its share.
  private static final int POINTS_PER_RANGE = 128;

  private final List<SortKey> keys;
  private final int[] keyPositions;
  private final int rangeCount;
  private final List<Sampler> samplers = new CopyOnWriteArrayList<>();

  public KeySample(List<SortKey> keys, List<Column> input, int rangeCount) {
    this.keys = keys;
    this.rangeCount = rangeCount;
    keyPositions = Rows.positions(WeightedKeys.columns(keys), input);
  }

  /// One task's way in.
  public Stage newStage(TaskContext task) {
    Sampler sampler = new Sampler(task);
    samplers.add(sampler);
    return sampler;
  }

  /// Once all rows have come.
  public long rowCount() {
    return samplers.stream().mapToLong(sampler -> sampler.seenRows).sum();
  }

  /// Evenly spaced keys with their weights, for [RangeBounds]. Called once, after all rows.
  ///
  /// @param totalRows those of all nodes
  /// @param phase from 0 to 1, where in its stretch each key is taken. Nodes with like rows should
  ///   differ in it, so that their errors cancel.
  public Chunk summarize(long totalRows, double phase, TaskContext task) {
    long points = Math.ceilDiv(rowCount() * POINTS_PER_RANGE * rangeCount, Math.max(totalRows, 1));
    try (WeightedKeys all =
        new WeightedKeys(keys, samplers.stream().map(Sampler::weighted).toList(), task)) {
      samplers.forEach(sampler -> sampler.lease.close());
      return all.thinned((int) points, phase);
    }
  }

  /// Takes one row at random from each stretch of rows, and doubles the stretches when it is full.
  private final class Sampler implements Stage {
    private final SplittableRandom random = new SplittableRandom(samplers.size());
    private final Scratch scratch;
    private final Lease lease;
    private RowBuffer kept;
    private RowBuffer spare;
    private long stretch = 1;
    private long seenRows;
    private long nextRow;

    Sampler(TaskContext task) {
      scratch = task.scratch();
      lease = task.query().newLease();
      List<SqlType> types = Column.types(WeightedKeys.columns(keys));
      kept = new RowBuffer(types, lease, 1);
      spare = new RowBuffer(types, lease, 1);
    }

    @Override
    public void push(Chunk chunk) {
      int mark = scratch.mark();
      int[] picked = scratch.ints(chunk.rowCount());
      int count = 0;
      while (nextRow < seenRows + chunk.rowCount()) {
        picked[count++] = (int) (nextRow - seenRows);
        nextRow = rowOfStretch(kept.rowCount() + count);
      }
      seenRows += chunk.rowCount();
      if (count > 0) {
        kept.append(chunk.select(keyPositions).gather(picked, count, scratch));
      }
      while (kept.rowCount() >= 2 * Math.min(MAX_KEYS, KEYS_PER_RANGE * rangeCount)
          || kept.textBytes() > MAX_TEXT_BYTES && kept.rowCount() >= 2 * MIN_KEYS) {
        halve();
      }
      scratch.release(mark);
    }

    Chunk weighted() {
      long[] weights = lease.longs(kept.rowCount());
      Arrays.fill(weights, stretch);
      return kept.view().with(new LongVector(weights, null));
    }

    private void halve() {
      int count = Math.ceilDiv(kept.rowCount(), 2);
      int[] picked = scratch.ints(count);
      for (int pair = 0; pair < count; pair++) {
        picked[pair] = Math.min(2 * pair + random.nextInt(2), kept.rowCount() - 1);
      }
      RowBuffer halved = spare;
      halved.append(kept.view().gather(picked, count, scratch));
      spare = kept;
      spare.clear();
      kept = halved;
      stretch *= 2;
      nextRow = Math.max(seenRows, rowOfStretch(count));
    }

    private long rowOfStretch(int index) {
      return index * stretch + random.nextLong(stretch);
    }
  }
}
