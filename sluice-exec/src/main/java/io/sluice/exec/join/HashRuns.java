package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.spi.TaskContext;
import java.util.function.IntUnaryOperator;

/// Some rows of a build side, ordered by the leading bits of their hashes. Each run fills a part of
/// the table that fits the cache, and different threads can fill different parts.
final class HashRuns {
  static final int BYTES_PER_ROW = Long.BYTES + Integer.BYTES;
  private static final int MIN_ROWS_PER_JOB = 1 << 16;

  private final BuildWords build;
  private final int runCount;
  private final long[] hashes;
  private final int[] rows;
  private final int[] starts;

  /// @param runCount a power of two
  HashRuns(BuildWords build, int runCount, int maxRows, Lease lease) {
    this.build = build;
    this.runCount = runCount;
    hashes = lease.longs(maxRows);
    rows = lease.ints(maxRows);
    starts = new int[runCount + 1];
  }

  long[] hashes() {
    return hashes;
  }

  int[] rows() {
    return rows;
  }

  /// Also takes the run after the last.
  int start(int run) {
    return starts[run];
  }

  /// Takes other rows. Within a run they descend, so that chains built by prepending ascend.
  void load(int from, int to, TaskContext task) {
    int jobCount = Math.clamp((to - from) / MIN_ROWS_PER_JOB, 1, task.query().threads());
    IntUnaryOperator edge = job -> to - (int) ((long) (to - from) * job / jobCount);
    int[][] cursors = new int[jobCount][runCount];
    Jobs.run(
        task,
        jobCount,
        true,
        (job, _) -> count(edge.applyAsInt(job + 1), edge.applyAsInt(job), cursors[job]));
    int next = 0;
    for (int run = 0; run < runCount; run++) {
      for (int[] own : cursors) {
        next += own[run];
        own[run] = next - own[run];
      }
      starts[run + 1] = next;
    }
    Jobs.run(
        task,
        jobCount,
        true,
        (job, _) -> scatter(edge.applyAsInt(job + 1), edge.applyAsInt(job), cursors[job]));
  }

  private void count(int from, int to, int[] counts) {
    long[] all = build.words().values();
    boolean[] nulls = build.words().nulls();
    for (int row = from; row < to; row++) {
      counts[runOf(all[row])] += nulls != null && nulls[row] ? 0 : 1;
    }
  }

  private void scatter(int from, int to, int[] cursors) {
    long[] all = build.words().values();
    boolean[] nulls = build.words().nulls();
    for (int row = to - 1; row >= from; row--) {
      if (nulls == null || !nulls[row]) {
        int place = cursors[runOf(all[row])]++;
        hashes[place] = all[row];
        rows[place] = row;
      }
    }
  }

  private int runOf(long hash) {
    return (int) ((hash >>> Integer.SIZE) * runCount >>> Integer.SIZE);
  }
}
