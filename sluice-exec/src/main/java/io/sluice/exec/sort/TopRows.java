package io.sluice.exec.sort;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.Cutoff;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Keeps one task's first `limit` rows, and some more. Once it has enough, it turns away every row
/// that does not come before the last of them, mostly by comparing one word. Rows that outgrow its
/// allowance go on to the sort, which can spill them.
final class TopRows implements Stage {
  /// With fewer ties than one in so many rows, they are compared one by one.
  private static final int ROWS_PER_CHEAP_TIE = 8;

  private final RowOrder order;
  private final int limit;
  private final List<SqlType> types;
  private final Allowance allowance;
  private final TaskContext task;
  private final Stage next;
  private final Lease lease;
  private final @Nullable Cutoff cutoff;
  private final int firstKey;
  private RowBuffer kept;
  private RowBuffer spare;
  private @Nullable Chunk threshold;
  private long thresholdPrefix;

  TopRows(SortSpace space, @Nullable Cutoff cutoff, TaskContext task, Stage next) {
    this.cutoff = cutoff;
    firstKey = cutoff == null ? -1 : space.columns().indexOf(space.keys().getFirst().column());
    order = RowOrder.of(space.keys(), space.columns());
    limit = (int) space.limit();
    types = space.types();
    allowance = new Allowance(space.area().grant(), space.threads());
    this.task = task;
    this.next = next;
    lease = task.query().newLease();
    kept = new RowBuffer(types, lease, 1);
    spare = new RowBuffer(types, lease, 1);
  }

  @Override
  public void push(Chunk chunk) {
    kept.append(threshold == null ? chunk : rowsBefore(threshold, chunk));
    boolean isCovered = allowance.covers(lease.heldBytes());
    // A scan gains from each new threshold, so it gets them sooner.
    int slack = isCovered && cutoff == null ? Chunk.MAX_ROWS / 2 : 0;
    if (kept.rowCount() >= limit + Math.max(limit, slack)) {
      prune();
    }
    if (!isCovered) {
      passOn();
      kept = new RowBuffer(types, lease, 1);
      spare = new RowBuffer(types, lease, 1);
    }
  }

  @Override
  public void finish() {
    passOn();
    next.finish();
  }

  private void passOn() {
    allowance.release();
    if (kept.rowCount() > 0) {
      next.push(kept.view());
    }
    lease.close();
  }

  private Chunk rowsBefore(Chunk last, Chunk chunk) {
    long[] prefixes = order.prefixes(chunk, task.scratch());
    int[] selected = task.scratch().ints(chunk.rowCount());
    int candidates = 0;
    for (int row = 0; row < chunk.rowCount(); row++) {
      if (prefixes[row] <= thresholdPrefix) {
        selected[candidates++] = row;
      }
    }
    if (candidates > chunk.rowCount() / ROWS_PER_CHEAP_TIE
        && order.prefixesTellTies(chunk)
        && order.prefixesTellTies(last)) {
      candidates = dropLaterTies(last, chunk, prefixes, selected, candidates);
    }
    int count = 0;
    for (int i = 0; i < candidates; i++) {
      int row = selected[i];
      if (prefixes[row] < thresholdPrefix || order.compare(chunk, row, last, 0, 0) < 0) {
        selected[count++] = row;
      }
    }
    if (count > 2 * limit) {
      count = dropLaggards(prefixes, selected, count);
    }
    return chunk.gather(selected, count, task.scratch());
  }

  /// Of the rows that tie with the last on the first key, most lose on the prefix of the second.
  private int dropLaterTies(Chunk last, Chunk chunk, long[] prefixes, int[] selected, int count) {
    SortColumn second = order.keys().get(1);
    long bound = second.prefixes(last, task.scratch())[0];
    long[] seconds = second.prefixes(chunk, task.scratch());
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = selected[i];
      if (prefixes[row] < thresholdPrefix || seconds[row] <= bound) {
        selected[kept++] = row;
      }
    }
    return kept;
  }

  /// Input in reverse order beats every threshold, so rows also compete within their chunk. They
  /// are dealt into `limit` hands; a row that is behind the best of every hand cannot be needed.
  private int dropLaggards(long[] prefixes, int[] selected, int count) {
    long bound = Long.MIN_VALUE;
    for (int hand = 0; hand < limit; hand++) {
      long best = Long.MAX_VALUE;
      for (int i = hand; i < count; i += limit) {
        best = Math.min(best, prefixes[selected[i]]);
      }
      bound = Math.max(bound, best);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      selected[kept] = selected[i];
      kept += prefixes[selected[i]] <= bound ? 1 : 0;
    }
    return kept;
  }

  private void prune() {
    Chunk rows = kept.view();
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    spare.clear();
    spare.append(rows.gather(RadixSort.sort(order, rows, 1, task, scratch), limit, scratch));
    threshold = spare.view().copy(limit - 1, 1, Allocator.HEAP);
    thresholdPrefix = order.prefixes(threshold, scratch)[0];
    if (cutoff != null
        && threshold.column(firstKey) instanceof LongVector last
        && !last.isNull(0)) {
      cutoff.tighten(last.values()[0]);
    }
    scratch.release(mark);
    RowBuffer pruned = spare;
    spare = kept;
    kept = pruned;
  }
}
