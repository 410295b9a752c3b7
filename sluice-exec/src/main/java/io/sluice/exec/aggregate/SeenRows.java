package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.join.BloomFilter;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.spi.Stage;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.Claim;
import io.sluice.exec.spill.WorkArea;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Remembers rows, to tell which of those that come later are new. For one task.
///
/// The latest rows are in a table. When that outgrows its claim, it becomes a [HashedRun] on disk.
/// A Bloom filter over all runs spares most new rows a look at them.
public final class SeenRows implements AutoCloseable {
  private static final long LEAST_BYTES = 1 << 20;

  /// The next chunk may double the table.
  private static final int PEAK_FACTOR = 2;

  private static final int RUNS_PER_MERGE = 4;

  private final List<SqlType> types;
  private final WorkArea area;
  private final TaskContext task;
  private final Claim claim;
  private final Lease tableLease;
  private final Lease filterLease;
  private final List<HashedRun> runs = new ArrayList<>();
  private GroupKeys table;
  private @Nullable BloomFilter filter;

  /// The table's rows that are in a run too.
  private final BitSet old = new BitSet();

  /// The table's rows before this one have been passed on, or found to be old.
  private int settled;

  public SeenRows(List<SqlType> types, WorkArea area, TaskContext task) {
    this.types = types;
    this.area = area;
    this.task = task;
    claim = new Claim(area, task.query());
    tableLease = task.query().newLease();
    filterLease = task.query().newLease();
    table = newTable();
  }

  /// Passes on the first occurrence of each row that has not come before, in their order. The last
  /// of them wait for its `finish`.
  public Stage newStage(Stage next) {
    return new Stage() {
      @Override
      public void push(Chunk chunk) {
        Pieces.forEach(
            chunk,
            task.scratch(),
            piece -> {
              int mark = task.scratch().mark();
              table.assign(piece, task.scratch());
              task.scratch().release(mark);
              if (!fits()) {
                settle(next);
                spill();
              }
            });
      }

      @Override
      public void finish() {
        settle(next);
        next.finish();
      }
    };
  }

  @Override
  public void close() {
    runs.forEach(HashedRun::close);
    tableLease.close();
    filterLease.close();
    claim.close();
  }

  private GroupKeys newTable() {
    return new GroupKeys(types, tableLease, area.grant().allowedBytes() / 2 / PEAK_FACTOR);
  }

  /// The table leaves half of the grant to the filter and the rows themselves.
  private boolean fits() {
    long peakBytes = PEAK_FACTOR * tableLease.heldBytes();
    long bytes = peakBytes + filterLease.heldBytes();
    return tableLease.heldBytes() <= LEAST_BYTES
        || bytes == claim.heldBytes()
        || peakBytes <= area.grant().allowedBytes() / 2 && claim.tryHold(bytes);
  }

  private void settle(Stage next) {
    if (filter != null && settled < table.groupCount()) {
      markOld(filter);
    }
    Scratch scratch = task.scratch();
    Chunk all = table.keys().view();
    int step =
        Math.min(
            all.rowCount() - settled,
            Pieces.rowsPerPiece(all.rowCount(), table.keys().textBytes()));
    while (settled < all.rowCount()) {
      task.checkpoint();
      int mark = scratch.mark();
      int[] rows = scratch.ints(step);
      int count = 0;
      for (; count < step && settled < all.rowCount(); settled++) {
        rows[count] = settled;
        count += old.get(settled) ? 0 : 1;
      }
      if (count > 0) {
        next.push(all.gather(rows, count, scratch));
      }
      scratch.release(mark);
    }
  }

  private void markOld(BloomFilter ofRuns) {
    Scratch scratch = task.scratch();
    try (Lease lease = task.query().memory().newLease()) {
      long[] suspects = lease.longs(table.groupCount() - settled);
      int suspectCount = 0;
      for (int from = settled; from < table.groupCount(); from += Chunk.MAX_ROWS) {
        int mark = scratch.mark();
        int count = Math.min(Chunk.MAX_ROWS, table.groupCount() - from);
        int[] rows = scratch.ints(count);
        for (int i = 0; i < count; i++) {
          rows[i] = from + i;
        }
        long[] hashes =
            KeyHashes.of(types, table.keys().view().gather(rows, count, scratch), scratch);
        int found = ofRuns.selectHashes(hashes, count, rows);
        for (int i = 0; i < found; i++) {
          suspects[suspectCount++] = hashes[rows[i]];
        }
        scratch.release(mark);
      }
      HashedRun.Wanted wanted = HashedRun.Wanted.of(suspects, suspectCount, lease);
      for (HashedRun run : runs) {
        run.find(
            wanted,
            task,
            matches ->
                Arrays.stream(table.assign(matches, scratch), 0, matches.rowCount())
                    .forEach(old::set));
      }
    }
  }

  private void spill() {
    if (filter == null) {
      // A filter takes two bytes for each key that it is made for, and works on with far more.
      long filterBytes =
          Long.highestOneBit(Math.max(area.grant().allowedBytes() / 3, LEAST_BYTES / 2));
      filter = new BloomFilter((int) Math.min(filterBytes / 2, 1 << 28), filterLease);
    }
    runs.add(HashedRun.of(types, table.keys(), old, filter, area, task));
    tableLease.close();
    table = newTable();
    old.clear();
    settled = 0;
    claim.hold(filterLease.heldBytes());
    while (runs.size() >= RUNS_PER_MERGE
        && runs.get(runs.size() - RUNS_PER_MERGE).level() == runs.getLast().level()) {
      List<HashedRun> alike = runs.subList(runs.size() - RUNS_PER_MERGE, runs.size());
      HashedRun merged = HashedRun.merge(alike, area, task);
      alike.forEach(HashedRun::close);
      alike.clear();
      runs.add(merged);
    }
  }
}
