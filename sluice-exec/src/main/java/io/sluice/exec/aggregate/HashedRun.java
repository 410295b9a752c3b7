package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.join.BloomFilter;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.TaskContext;
import io.sluice.exec.spill.SpilledRows;
import io.sluice.exec.spill.WorkArea;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/// Rows on disk in small buckets, by the leading bits of their hashes, so that one can be found
/// with a single read.
final class HashedRun implements AutoCloseable {
  private static final int MAX_BUCKET_ROWS = 1 << 9;
  private static final int MAX_BUCKET_BYTES = 16 << 10;

  private final List<SqlType> types;
  private final int level;
  private final int bits;
  private final SpilledRows chunks;

  /// Each bucket's first chunk, and last the number of chunks.
  private final int[] starts;

  private int writtenBuckets;

  /// The hashes to look for, sorted.
  record Wanted(long[] hashes, int count, BloomFilter filter) {
    static Wanted of(long[] hashes, int count, Lease lease) {
      Arrays.sort(hashes, 0, count);
      BloomFilter filter = new BloomFilter(count, lease);
      filter.add(hashes, 0, count);
      return new Wanted(hashes, count, filter);
    }
  }

  private HashedRun(List<SqlType> types, int level, long rowCount, long sizeBytes, WorkArea area) {
    this.types = types;
    this.level = level;
    long buckets =
        Math.max(rowCount / MAX_BUCKET_ROWS, Math.min(rowCount, sizeBytes / MAX_BUCKET_BYTES));
    bits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(buckets, 1));
    chunks = area.newRows();
    starts = new int[(1 << bits) + 1];
  }

  /// Writes the rows that are not left out, and adds their hashes to the filter.
  static HashedRun of(
      List<SqlType> types,
      RowBuffer rows,
      BitSet leftOut,
      BloomFilter filter,
      WorkArea area,
      TaskContext task) {
    long sizeBytes = rows.rowCount() * Pieces.fixedBytes(types) + rows.textBytes();
    HashedRun run = new HashedRun(types, 0, rows.rowCount(), sizeBytes, area);
    run.write(rows.view(), leftOut, 1 << run.bits, filter, task);
    return run;
  }

  static HashedRun merge(List<HashedRun> runs, WorkArea area, TaskContext task) {
    HashedRun first = runs.getFirst();
    HashedRun merged =
        new HashedRun(
            first.types,
            first.level + 1,
            runs.stream().mapToLong(run -> run.chunks.rowCount()).sum(),
            runs.stream().mapToLong(run -> run.chunks.sizeBytes()).sum(),
            area);
    int commonBits = runs.stream().mapToInt(run -> run.bits).reduce(merged.bits, Math::min);
    try (Lease lease = task.query().memory().newLease()) {
      RowBuffer rows = new RowBuffer(first.types, lease, Chunk.MAX_ROWS);
      for (int prefix = 0; prefix < 1 << commonBits; prefix++) {
        for (HashedRun run : runs) {
          int shift = run.bits - commonBits;
          run.chunks.forEach(
              run.starts[prefix << shift], run.starts[(prefix + 1) << shift], task, rows::append);
        }
        merged.write(rows.view(), new BitSet(), 1 << (merged.bits - commonBits), null, task);
        rows.clear();
      }
    }
    return merged;
  }

  /// How often its rows have been merged.
  int level() {
    return level;
  }

  /// Hands over the rows that have one of the hashes.
  void find(Wanted wanted, TaskContext task, Consumer<Chunk> action) {
    long[] hashes = wanted.hashes();
    for (int from = 0, to = 0; from < wanted.count(); from = to) {
      int bucket = bucketOf(hashes[from]);
      while (to < wanted.count() && bucketOf(hashes[to]) == bucket) {
        to++;
      }
      int first = from;
      int end = to;
      chunks.forEach(
          starts[bucket],
          starts[bucket + 1],
          task,
          chunk -> {
            long[] own = KeyHashes.of(types, chunk, task.scratch());
            int[] rows = task.scratch().ints(chunk.rowCount());
            int likely = wanted.filter().selectHashes(own, chunk.rowCount(), rows);
            int count = 0;
            for (int i = 0; i < likely; i++) {
              rows[count] = rows[i];
              count += Arrays.binarySearch(hashes, first, end, own[rows[i]]) >= 0 ? 1 : 0;
            }
            if (count > 0) {
              action.accept(chunk.gather(rows, count, task.scratch()));
            }
          });
    }
  }

  @Override
  public void close() {
    chunks.close();
  }

  private int bucketOf(long hash) {
    return (int) (hash >>> (Long.SIZE - bits));
  }

  /// Takes all rows of the next so many buckets.
  private void write(
      Chunk rows, BitSet leftOut, int bucketCount, @Nullable BloomFilter filter, TaskContext task) {
    try (Lease lease = task.query().memory().newLease()) {
      long[] hashes = KeyHashes.of(types, rows, lease);
      int[] ends = new int[bucketCount + 1];
      for (int row = leftOut.nextClearBit(0);
          row < rows.rowCount();
          row = leftOut.nextClearBit(row + 1)) {
        ends[bucketOf(hashes[row]) - writtenBuckets + 1]++;
      }
      Arrays.parallelPrefix(ends, Integer::sum);
      int[] order = lease.ints(rows.rowCount());
      for (int row = leftOut.nextClearBit(0);
          row < rows.rowCount();
          row = leftOut.nextClearBit(row + 1)) {
        order[ends[bucketOf(hashes[row]) - writtenBuckets]++] = row;
        if (filter != null) {
          filter.add(hashes, row, row + 1);
        }
      }
      for (int bucket = 0; bucket < bucketCount; bucket++) {
        writeBucket(rows, order, bucket == 0 ? 0 : ends[bucket - 1], ends[bucket], task);
      }
    }
  }

  private void writeBucket(Chunk rows, int[] order, int from, int to, TaskContext task) {
    Scratch scratch = task.scratch();
    task.checkpoint();
    for (; from < to; from += Chunk.MAX_ROWS) {
      int mark = scratch.mark();
      int count = Math.min(Chunk.MAX_ROWS, to - from);
      int[] members = scratch.ints(count);
      System.arraycopy(order, from, members, 0, count);
      chunks.add(rows.gather(members, count, scratch));
      scratch.release(mark);
    }
    starts[++writtenBuckets] = chunks.chunkCount();
  }
}
