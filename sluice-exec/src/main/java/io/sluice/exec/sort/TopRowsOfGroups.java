package io.sluice.exec.sort;

import io.sluice.data.memory.Grant;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Sequences;
import io.sluice.data.vector.Vector;
import io.sluice.exec.aggregate.GroupKeys;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Drops one task's rows that have `limit` rows of their group strictly before them, as far as one
/// word of the first sort key tells. Without sort keys, rows count in the order in which they come.
///
/// Each group has a heap of its smallest words. Rows wait in a buffer that is sifted whenever it
/// has doubled, since later rows may beat them.
public final class TopRowsOfGroups implements Stage {
  private static final int MAX_GROUPS = 1 << 19;
  private static final int MAX_CELLS = 1 << 21;
  private static final int MAX_KEPT_ROWS = 1 << 21;
  private static final long MAX_KEPT_TEXT_BYTES = 1 << 26;

  private final int[] groupColumns;
  private final int[] inputColumns;
  private final RowOrder order;
  private final int limit;
  private final boolean countsTiesOnce;
  private final TaskContext task;
  private final Stage next;
  private final Lease lease;
  private final List<SqlType> groupTypes;
  private final Lease groupLease;
  private final List<SqlType> keptTypes;
  private final Allowance allowance;
  private GroupKeys groups;

  /// For each group `limit` words, the greatest first; `Long.MAX_VALUE` where none has come yet.
  private long[] heaps;

  private int heapCount;

  /// The input's columns, and then each row's group and word.
  private RowBuffer kept;

  private RowBuffer spare;
  private int siftedRows;
  private long seenRows;
  private boolean hasGivenUp;

  /// With `countsTiesOnce`, rows with equal keys count as one. `next` takes chunks of any length.
  public TopRowsOfGroups(
      List<Column> groupKeys,
      List<SortKey> keys,
      int limit,
      boolean countsTiesOnce,
      List<Column> input,
      Grant grant,
      TaskContext task,
      Stage next) {
    allowance = new Allowance(grant, task.query().threads());
    groupColumns = Rows.positions(groupKeys, input);
    inputColumns = IntStream.range(0, input.size()).toArray();
    order = RowOrder.of(keys, input);
    this.limit = limit;
    this.countsTiesOnce = countsTiesOnce;
    this.task = task;
    this.next = next;
    lease = task.query().newLease();
    groupTypes = Column.types(groupKeys);
    groupLease = task.query().newLease();

    keptTypes =
        Stream.concat(Column.types(input).stream(), Stream.of(SqlType.BIGINT, SqlType.BIGINT))
            .toList();
    begin();
  }

  /// Beyond it, one chunk's new groups would take too much room, or the search for a tie too long.
  public static int maxLimit(boolean countsTiesOnce) {
    return countsTiesOnce ? 32 : MAX_CELLS / Chunk.MAX_ROWS;
  }

  @Override
  public void push(Chunk chunk) {
    if (hasGivenUp) {
      next.push(chunk);
      return;
    }
    Scratch scratch = task.scratch();
    int count = chunk.rowCount();
    int[] assigned = groups.assign(chunk.select(groupColumns), scratch);
    if (!allowance.covers(
        heldBytes() + (groups.groupCount() - (long) heapCount) * limit * Long.BYTES)) {
      makeRoom();
      push(chunk);
      return;
    }
    addHeaps(groups.groupCount());
    long[] words = words(chunk, scratch);
    offerAll(assigned, words, count);
    long[] groupOfRow = scratch.longs(count);
    for (int row = 0; row < count; row++) {
      groupOfRow[row] = assigned[row];
    }
    Vector[] columns = Arrays.copyOf(chunk.columns(), inputColumns.length + 2);
    columns[inputColumns.length] = new LongVector(groupOfRow, null);
    columns[inputColumns.length + 1] = new LongVector(words, null);
    sift(new Chunk(columns, count), 0, count, kept);
    seenRows += count;
    if (isFull()) {
      makeRoom();
    } else if (kept.rowCount() > 2 * siftedRows + 2 * Chunk.MAX_ROWS) {
      siftKept();
    }
  }

  @Override
  public void finish() {
    if (!hasGivenUp) {
      flush();
    }
    next.finish();
  }

  private void begin() {
    groups = new GroupKeys(groupTypes, groupLease);
    heaps = lease.longs(limit);
    kept = new RowBuffer(keptTypes, lease, 1);
    spare = new RowBuffer(keptTypes, lease, 1);
  }

  /// Begins anew, unless it has dropped too few rows to be worth it.
  private void makeRoom() {
    hasGivenUp = flush() >= seenRows / 2;
    seenRows = 0;
    if (!hasGivenUp) {
      begin();
    }
  }

  private long heldBytes() {
    return lease.heldBytes() + groupLease.heldBytes();
  }

  private boolean isFull() {
    return heapCount >= Math.min(MAX_GROUPS, MAX_CELLS / limit)
        || siftedRows >= MAX_KEPT_ROWS
        || kept.textBytes() >= MAX_KEPT_TEXT_BYTES;
  }

  private long[] words(Chunk chunk, Scratch scratch) {
    if (!order.keys().isEmpty()) {
      return order.prefixes(chunk, scratch);
    }
    long[] arrivals = scratch.longs(chunk.rowCount());
    Sequences.fill(seenRows, 1, chunk.rowCount(), arrivals);
    return arrivals;
  }

  private void addHeaps(int groupCount) {
    if (groupCount * limit > heaps.length) {
      long[] grown = lease.longs(groupCount * limit);
      System.arraycopy(heaps, 0, grown, 0, heapCount * limit);
      lease.free(heaps);
      heaps = grown;
    }
    Arrays.fill(heaps, heapCount * limit, groupCount * limit, Long.MAX_VALUE);
    heapCount = groupCount;
  }

  private void offerAll(int[] assigned, long[] words, int count) {
    if (limit == 1) {
      for (int row = 0; row < count; row++) {
        heaps[assigned[row]] = Math.min(heaps[assigned[row]], words[row]);
      }
      return;
    }
    for (int row = 0; row < count; row++) {
      if (words[row] < heaps[assigned[row] * limit]) {
        offer(assigned[row] * limit, words[row]);
      }
    }
  }

  /// Puts the word in place of the greatest in the heap that starts at `root`.
  private void offer(int root, long word) {
    for (int cell = 1; countsTiesOnce && cell < limit; cell++) {
      if (heaps[root + cell] == word) {
        return;
      }
    }
    int hole = 0;
    for (int child = 1; child < limit; child = 2 * hole + 1) {
      child += child + 1 < limit && heaps[root + child + 1] > heaps[root + child] ? 1 : 0;
      if (heaps[root + child] <= word) {
        break;
      }
      heaps[root + hole] = heaps[root + child];
      hole = child;
    }
    heaps[root + hole] = word;
  }

  private void sift(Chunk rows, int from, int count, RowBuffer target) {
    long[] groupOfRow = ((LongVector) rows.column(inputColumns.length)).values();
    long[] words = ((LongVector) rows.column(inputColumns.length + 1)).values();
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    int[] selected = scratch.ints(count);
    int found = 0;
    for (int row = from; row < from + count; row++) {
      selected[found] = row;
      found += words[row] <= heaps[(int) groupOfRow[row] * limit] ? 1 : 0;
    }
    if (found > 0) {
      target.append(rows.gather(selected, found, scratch));
    }
    scratch.release(mark);
  }

  private void siftKept() {
    Chunk rows = kept.view();
    for (int from = 0; from < rows.rowCount(); from += Chunk.MAX_ROWS) {
      task.checkpoint();
      sift(rows, from, Math.min(Chunk.MAX_ROWS, rows.rowCount() - from), spare);
    }
    RowBuffer sifted = spare;
    spare = kept;
    spare.clear();
    kept = sifted;
    siftedRows = kept.rowCount();
  }

  /// Passes the kept rows on, forgets all groups, and returns the number of rows.
  private int flush() {
    siftKept();
    int passed = siftedRows;
    allowance.release();
    if (passed > 0) {
      next.push(kept.view().select(inputColumns));
    }
    lease.close();
    groupLease.close();
    heapCount = 0;
    siftedRows = 0;
    return passed;
  }
}
