package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// One bit for each word of a bounded range. As a table it tells only which words are present, and
/// gives no build rows.
final class KeyBitmap implements WordTable, WordFilter {
  /// Bits that cost little to clear, whatever the number of rows.
  private static final long FREE_BITS = 1 << 23;

  /// With its ranks, a bitmap then takes about as much memory as a hash table.
  private static final long BITS_PER_ROW = 256;

  private static final long MAX_BITS = Integer.MAX_VALUE;

  private final KeyRange range;

  /// Its length is a power of two, like that of every leased array.
  private final long[] blocks;

  private final int blockCount;
  private final int distinctCount;

  KeyBitmap(BuildWords build, KeyRange range, TaskContext task, Lease lease) {
    this.range = range;
    blockCount = blockCount(range);
    blocks = lease.longs(blockCount);
    Arrays.fill(blocks, 0);
    forEachOwned(build, task, (rows, count) -> set(build.words().values(), rows, count));
    distinctCount = countBits();
  }

  /// Over a leased array whose bits are set already.
  KeyBitmap(KeyRange range, long[] blocks) {
    this.range = range;
    this.blocks = blocks;
    blockCount = blockCount(range);
    distinctCount = countBits();
  }

  static int blockCount(KeyRange range) {
    return (int) ((range.max() - range.min()) >>> 6) + 1;
  }

  static boolean suits(KeyRange range, long rowCount) {
    return range.size() <= Math.min(MAX_BITS, FREE_BITS + BITS_PER_ROW * rowCount);
  }

  long min() {
    return range.min();
  }

  long[] blocks() {
    return blocks;
  }

  int blockCount() {
    return blockCount;
  }

  int distinctCount() {
    return distinctCount;
  }

  /// How many words the range has.
  long wordCount() {
    return range.max() - range.min() + 1;
  }

  /// Whether every word of the range is present.
  boolean isFull() {
    return distinctCount == wordCount();
  }

  /// Hands over the build's rows in parallel, such that only one thread meets the words of a block.
  void forEachOwned(BuildWords build, TaskContext task, BuildWords.BlockAction action) {
    int owners = build.ownerCount(task);
    long share = (long) Math.ceilDiv(blockCount, owners) * Long.SIZE;
    Jobs.run(
        task,
        owners,
        true,
        (owner, worker) -> build.forEachOwned(min() + owner * share, share - 1, worker, action));
  }

  @Override
  public int select(LongVector words, int count, int[] selected, Scratch scratch) {
    if (isFull() && words.nulls() == null && range.covers(KeyRange.declared(words))) {
      System.arraycopy(Rows.all(), 0, selected, 0, count);
      return count;
    }
    long[] values = words.values();
    int found = selectWrapping(values, count, selected);
    return range.covers(KeyRange.declared(words)) && words.nulls() == null
        ? found
        : dropOutside(values, selected, found);
  }

  /// A word outside the range wraps around into the bitmap, which is cheaper than a bounds check
  /// for each.
  private int selectWrapping(long[] values, int count, int[] selected) {
    long[] bits = blocks;
    long min = range.min();
    int found = 0;
    for (int row = 0; row < count; row++) {
      long offset = values[row] - min;
      selected[found] = row;
      found += (int) (bits[(int) (offset >>> 6) & bits.length - 1] >>> offset) & 1;
    }
    return found;
  }

  private int dropOutside(long[] values, int[] selected, int count) {
    long min = range.min();
    long max = range.max();
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = selected[i];
      selected[kept] = row;
      kept += values[row] >= min & values[row] <= max ? 1 : 0;
    }
    return kept;
  }

  @Override
  public int find(
      LongVector words,
      int count,
      int[] probeRows,
      int[] heads,
      boolean expectsMisses,
      Scratch scratch) {
    return select(words, count, probeRows, scratch);
  }

  @Override
  public int @Nullable [] nextRows() {
    return null;
  }

  @Override
  public WordFilter filter() {
    return this;
  }

  private int countBits() {
    int count = 0;
    for (int block = 0; block < blockCount; block++) {
      count += Long.bitCount(blocks[block]);
    }
    return count;
  }

  private void set(long[] words, int[] rows, int count) {
    long min = range.min();
    for (int i = 0; i < count; i++) {
      long offset = words[rows[i]] - min;
      blocks[(int) (offset >>> 6)] |= 1L << offset;
    }
  }
}
