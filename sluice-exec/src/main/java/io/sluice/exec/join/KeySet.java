package io.sluice.exec.join;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.ColumnFilter;
import io.sluice.exec.spi.RowTest;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Plan;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One key's values in the build sides of several nodes, or a few more than those.
///
/// It is a bitmap. Integers in a narrow range have a bit each; other values are hashed to one,
/// which makes it a Bloom filter. Nodes exchange the gaps between their set bits, so the bytes
/// depend on the number of values and hardly on the size of the bitmap.
public final class KeySet {
  private static final long MAX_VALUES = 1 << 23;
  private static final long FREE_EXACT_BITS = 1 << 23;
  private static final long EXACT_BITS_PER_VALUE = 32;

  /// A hashed set has the most bits for each value for as long as it stays in the cache.
  private static final long CACHED_BITS = 1 << 21;

  private static final long MOST_BITS_PER_VALUE = 256;
  private static final long FEWEST_BITS_PER_VALUE = 16;

  /// For a set that stays on its node, only memory counts.
  private static final long LOCAL_EXACT_BITS_PER_VALUE = 256;

  private static final long MAX_LOCAL_BYTES = 1 << 27;

  /// With fewer, a fourth of the absent values would pass.
  private static final long SELECTIVE_BITS_PER_VALUE = 4;

  /// A gap is written seven bits at a time, lowest first. The eighth says that more follow.
  private static final int DIGIT_BITS = 7;

  private static final int MORE_DIGITS = 1 << DIGIT_BITS;

  private final SqlType type;
  private final KeySummary summary;
  private final boolean keepsNull;
  private final boolean isExact;

  /// The values, or the hashes' leading bits, that have a bit.
  private final KeyRange domain;

  private long @Nullable [] blocks;

  /// @param summary of all nodes, which thereby lay out the bits alike
  public KeySet(Plan.JoinKey key, KeySummary summary) {
    this(key, summary, Math.min(summary.count(), MAX_VALUES), EXACT_BITS_PER_VALUE, Long.MAX_VALUE);
  }

  /// A set of one node's values, in so many bytes at most.
  KeySet(Plan.JoinKey key, KeySummary summary, long maxBytes) {
    this(
        key,
        summary,
        summary.count(),
        LOCAL_EXACT_BITS_PER_VALUE,
        Long.highestOneBit(Math.clamp(maxBytes, Long.BYTES, MAX_LOCAL_BYTES)) * Byte.SIZE);
  }

  private KeySet(
      Plan.JoinKey key, KeySummary summary, long count, long exactBitsPerValue, long maxBits) {
    this.summary = summary;
    type = KeyWords.hashedType(key);
    keepsNull = key.nullsEqual() && summary.hasNull();
    KeyRange range = new KeyRange(summary.min(), summary.max(), false);
    isExact =
        type.comparesAsLong()
            && count > 0
            && range.size()
                <= Math.min(Math.max(FREE_EXACT_BITS, exactBitsPerValue * count), maxBits);
    long hashedBits =
        Math.max(
            Math.clamp(count * MOST_BITS_PER_VALUE, Long.SIZE, CACHED_BITS),
            count * FEWEST_BITS_PER_VALUE);
    domain =
        isExact
            ? range
            : new KeyRange(0, Math.min(2 * Long.highestOneBit(hashedBits - 1), maxBits) - 1, false);
  }

  /// About the bytes that so many nodes encode together. Infinite if there are too many values.
  public double encodedBytes(int nodeCount) {
    if (summary.count() > MAX_VALUES) {
      return Double.POSITIVE_INFINITY;
    }
    long meanGap = domain.size() * nodeCount / Math.max(summary.count(), 1);
    int gapBits = Long.SIZE - Long.numberOfLeadingZeros(meanGap);
    return (double) summary.count() * (gapBits / DIGIT_BITS + 1);
  }

  /// The same bounds, for values that are too many to send.
  static KeySummary boundsOnly(KeySummary summary) {
    return new KeySummary(
        Math.max(summary.count(), MAX_VALUES + 1), summary.min(), summary.max(), summary.hasNull());
  }

  /// Whether its bits would rule out most values that are absent.
  boolean isSelective() {
    return isExact || domain.size() >= SELECTIVE_BITS_PER_VALUE * summary.count();
  }

  boolean isAllocated() {
    return blocks != null;
  }

  /// Without this, the set knows only its bounds.
  public void allocate(Lease lease) {
    blocks = lease.longs(KeyBitmap.blockCount(domain));
    Arrays.fill(blocks, 0);
  }

  /// Adds a node's own values.
  public void add(Chunk column, TaskContext task) {
    long[] bits = requireNonNull(blocks);
    Scratch scratch = task.scratch();
    int mark = scratch.mark();
    for (int from = 0; from < column.rowCount(); from += Chunk.MAX_ROWS) {
      int count = Math.min(Chunk.MAX_ROWS, column.rowCount() - from);
      Vector values = column.slice(from, count, scratch).column(0);
      long[] words = words(values, count, scratch).values();
      for (int row = 0; row < count; row++) {
        if (!values.isNull(row)) {
          long position = words[row] - domain.min();
          bits[(int) (position >>> 6)] |= 1L << position;
        }
      }
      scratch.release(mark);
      task.checkpoint();
    }
  }

  /// Writes the values so far. A gap of zero ends them.
  public void write(ByteBuilder out) {
    long[] bits = requireNonNull(blocks);
    int previous = -1;
    for (int block = 0, end = KeyBitmap.blockCount(domain); block < end; block++) {
      for (long rest = bits[block]; rest != 0; rest &= rest - 1) {
        int position = block * Long.SIZE + Long.numberOfTrailingZeros(rest);
        int gap = position - previous;
        for (; gap >= MORE_DIGITS; gap >>>= DIGIT_BITS) {
          out.append(gap | MORE_DIGITS);
        }
        out.append(gap);
        previous = position;
      }
    }
    out.append(0);
  }

  /// Adds the values that another node wrote.
  public void read(ByteBuffer in) {
    long[] bits = requireNonNull(blocks);
    for (int position = -1, gap; (gap = readGap(in)) != 0; ) {
      position += gap;
      bits[position >>> 6] |= 1L << position;
    }
  }

  /// What a probe row must pass to match on some node.
  public List<ColumnFilter> filters(int ordinal) {
    List<ColumnFilter> filters = new ArrayList<>();
    if (hasRange()) {
      filters.add(ColumnFilter.Range.optional(ordinal, summary.min(), summary.max()));
    }
    if (blocks != null) {
      KeyBitmap bitmap = new KeyBitmap(domain, blocks);
      filters.add(
          new ColumnFilter.Test(
              ordinal, task -> newTest(bitmap, task.scratch()), ColumnFilter.Test.Kind.OPTIONAL));
    }
    return filters;
  }

  /// How it tests values, for EXPLAIN, or null if it does not.
  public @Nullable String method() {
    if (blocks != null) {
      return isExact ? "bitmap" : "Bloom";
    }
    return hasRange() ? "range" : null;
  }

  /// A range passes no NULL.
  private boolean hasRange() {
    return !keepsNull && type.comparesAsLong() && summary.count() < KeySummary.UNKNOWN.count();
  }

  private RowTest newTest(KeyBitmap bitmap, Scratch scratch) {
    return (values, rowCount, selected) -> {
      int mark = scratch.mark();
      int found = bitmap.select(words(values, rowCount, scratch), rowCount, selected, scratch);
      boolean[] nulls = values.nulls();
      if (nulls != null) {
        boolean[] passes = Rows.newFlags(rowCount, scratch);
        for (int i = 0; i < found; i++) {
          passes[selected[i]] = true;
        }
        for (int row = 0; row < rowCount; row++) {
          passes[row] = nulls[row] ? keepsNull : passes[row];
        }
        found = Rows.select(passes, true, 0, rowCount, selected);
      }
      scratch.release(mark);
      return found;
    };
  }

  private LongVector words(Vector values, int count, Scratch scratch) {
    if (isExact) {
      return (LongVector) values;
    }
    long[] hashes = KeyHashes.of(List.of(type), new Chunk(new Vector[] {values}, count), scratch);
    int shift = Long.numberOfLeadingZeros(domain.max());
    for (int row = 0; row < count; row++) {
      hashes[row] >>>= shift;
    }
    return new LongVector(hashes, null, 0, domain.max());
  }

  private static int readGap(ByteBuffer in) {
    int gap = 0;
    for (int shift = 0; ; shift += DIGIT_BITS) {
      int digit = in.get();
      gap |= (digit & MORE_DIGITS - 1) << shift;
      if (digit >= 0) {
        return gap;
      }
    }
  }
}
