package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Cuts the order of several runs into ranges that each fit one task's memory.
///
/// All blocks are ordered by their fences, and a range begins with the first row of one of them.
/// Equal keys go by run and then by block, so any number of them is cut like any other rows.
final class MergePlan {
  /// Ranges are small, to stay in cache, unless they would then mostly read their neighbours' rows.
  private static final long MIN_RANGE_BYTES = 4 << 20;

  private static final int BLOCKS_PER_SHARED_BLOCK = 6;
  private static final Column RUN = new Column(-1, "run", SqlType.BIGINT);

  /// The place before the first row of one run's block.
  ///
  /// @param run which has that block; -1 at the end of all rows
  /// @param begunBlocks for each run, how many of its blocks begin before this place
  /// @param begunRows the rows of those blocks
  record Cut(int run, int[] begunBlocks, long begunRows) {}

  private final List<SpilledRun> runs;
  private final Footprint footprint;
  private final long taskBytes;
  private final List<Cut> cuts = new ArrayList<>();
  private final int[] begunBlocks;
  private long begunRows;
  private long peakBytes;

  /// The blocks that the open range reads, and how many of them begin in it.
  private long rowCount;

  private long textBytes;
  private int ownBlocks;

  MergePlan(List<SpilledRun> runs, SortSpace space, TaskContext task) {
    this.runs = runs;
    footprint = space.footprint();
    taskBytes = space.taskBytes(space.threads());
    begunBlocks = new int[runs.size()];
    List<Column> columns = new ArrayList<>(WeightedKeys.columns(space.keys()));
    columns.add(RUN);
    int mark = task.scratch().mark();
    try (SoloTask solo = new SoloTask(task)) {
      SortedMerge merge =
          new SortedMerge(
              space.keys(),
              columns,
              IntStream.range(0, runs.size())
                  .mapToObj(run -> fencesOf(run, solo.newLease()))
                  .toList(),
              solo);
      for (Chunk fences; (fences = merge.next()) != null; ) {
        long[] runOfFence = ((LongVector) fences.column(columns.size() - 1)).values();
        for (int fence = 0; fence < fences.rowCount(); fence++) {
          addBlockOf((int) runOfFence[fence]);
        }
        task.scratch().release(mark);
        task.checkpoint();
      }
    }
    cuts.add(new Cut(-1, begunBlocks, begunRows));
  }

  /// Where each range begins, and last the end.
  List<Cut> cuts() {
    return cuts;
  }

  /// The most that one range takes.
  long peakBytes() {
    return peakBytes;
  }

  private Supplier<@Nullable Chunk> fencesOf(int run, Lease lease) {
    Iterator<Integer> indexes = runs.get(run).fences().iterator();
    return () -> {
      lease.close();
      if (!indexes.hasNext()) {
        return null;
      }
      Chunk keys = runs.get(run).file().read(indexes.next(), lease);
      long[] numbers = lease.longs(keys.rowCount());
      Arrays.fill(numbers, run);
      return keys.with(new LongVector(numbers, null));
    };
  }

  private void addBlockOf(int run) {
    SpilledRun.Block block = runs.get(run).blocks().get(begunBlocks[run]);
    if (cuts.isEmpty() || isFullFor(block)) {
      beginRange(run);
    }
    count(block);
    ownBlocks++;
    begunBlocks[run]++;
    begunRows += block.rowCount();
  }

  private boolean isFullFor(SpilledRun.Block block) {
    long bytes = footprint.peakBytes(rowCount + block.rowCount(), textBytes + block.textBytes(), 0);
    return bytes > taskBytes && ownBlocks >= runs.size() / 2
        || bytes > MIN_RANGE_BYTES && ownBlocks >= BLOCKS_PER_SHARED_BLOCK * runs.size();
  }

  private void beginRange(int firstRun) {
    cuts.add(new Cut(firstRun, begunBlocks.clone(), begunRows));
    rowCount = 0;
    textBytes = 0;
    ownBlocks = 0;
    for (int run = 0; run < runs.size(); run++) {
      if (begunBlocks[run] > 0) {
        count(runs.get(run).blocks().get(begunBlocks[run] - 1));
      }
    }
  }

  private void count(SpilledRun.Block block) {
    rowCount += block.rowCount();
    textBytes += block.textBytes();
    peakBytes = Math.max(peakBytes, footprint.peakBytes(rowCount, textBytes, 0));
  }
}
