package io.sluice.storage;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Sequences;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.RowTest;
import io.sluice.storage.block.Block;
import io.sluice.storage.lane.Lane;
import io.sluice.storage.lane.LaneReader;
import io.sluice.storage.lane.RangeMatcher;
import io.sluice.storage.lane.Selection;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// What a total test says of every value in a small domain: the codes of a dictionary, or a range
/// of numbers. Blocks are then filtered without decoding them or calling the test. One task's.
final class Verdicts {
  private static final int MAX_NUMBERS = 1 << 16;

  /// Each range takes a pass over the packed words.
  private static final int MAX_RANGES = 3;

  /// Testing a number costs about as much as looking its verdict up, so it has to recur.
  private static final int ROWS_PER_NUMBER = 8;

  private final int ordinal;
  private final SqlType type;
  private final RowTest test;
  private final Scratch scratch;
  private final Allocator allocator;

  private @Nullable TextEntries dictionary;
  private long first;
  private int count;

  /// One for each value that passes, from `first` on.
  private byte[] passes;

  private boolean passesNull;

  /// The least and the greatest value of each range that passes, if those are few.
  private long @Nullable [] ranges;

  /// Rows that have been tested and have not yet paid for a domain, which bounds the waste.
  private long credit;

  Verdicts(int ordinal, SqlType type, RowTest test, Scratch scratch, Allocator allocator) {
    this.ordinal = ordinal;
    this.type = type;
    this.test = test;
    this.scratch = scratch;
    this.allocator = allocator;
    passes = allocator.bytes(0);
  }

  /// Whether the last domain could be applied to packed words. The next one mostly can too.
  boolean formRanges() {
    return ranges != null;
  }

  /// Narrows the matcher, or returns false if the block needs [#tryApply].
  boolean tryNarrow(ScanBlocks blocks, RangeMatcher matcher) {
    if (!cover(blocks) || ranges == null) {
      return false;
    }
    credit += matcher.count();
    Block block = blocks.of(ordinal);
    matcher.retainAny(block.mainLane(), ranges, block.nulls(), passesNull);
    return true;
  }

  /// Narrows the selection, or returns false if the block needs the test itself.
  boolean tryApply(ScanBlocks blocks, Selection selection, LaneReader lanes, int[] passed) {
    credit += selection.count();
    Block block = blocks.of(ordinal);
    Lane nulls = block.nulls();
    if (!cover(blocks) || nulls != null && passesNull) {
      return false;
    }
    long[] values = lanes.read(block.mainLane(), selection);
    selection.retain(passed, select(values, selection.count(), passed));
    if (nulls != null && selection.count() > 0) {
      long[] flags = lanes.read(nulls, selection);
      int found = 0;
      for (int row = 0; row < selection.count(); row++) {
        passed[found] = row;
        found += (int) flags[row] ^ 1;
      }
      selection.retain(passed, found);
    }
    return true;
  }

  private int select(long[] values, int rowCount, int[] passed) {
    byte[] verdicts = passes;
    int least = (int) first;
    int found = 0;
    for (int row = 0; row < rowCount; row++) {
      passed[found] = row;
      found += verdicts[(int) values[row] - least];
    }
    return found;
  }

  /// Whether it has verdicts for the block, or can afford them now.
  @SuppressWarnings("ReferenceEquality") // A dictionary never changes.
  private boolean cover(ScanBlocks blocks) {
    return switch (blocks.of(ordinal)) {
      case Block.Dictionary coded ->
          coded.entries() == dictionary || tryJudge(coded.entries(), 0, coded.entries().count());
      case Block.Lanes block when type.comparesAsLong() ->
          count > 0 && block.mainLane().min() >= first && block.mainLane().max() <= last()
              || tryJudgeNumbers(blocks.segment().min(ordinal), blocks.segment().max(ordinal));
      default -> false;
    };
  }

  private long last() {
    return first + count - 1;
  }

  /// Keeps the numbers that it has if there is room, since segments differ a little in their
  /// bounds.
  private boolean tryJudgeNumbers(long min, long max) {
    long low = count == 0 ? min : Math.min(min, first);
    long high = count == 0 ? max : Math.max(max, last());
    if (Long.compareUnsigned(high - low, MAX_NUMBERS) < 0) {
      return tryJudge(null, low, (int) (high - low) + 1);
    }
    return Long.compareUnsigned(max - min, MAX_NUMBERS) < 0
        && tryJudge(null, min, (int) (max - min) + 1);
  }

  private boolean tryJudge(@Nullable TextEntries entries, long least, int valueCount) {
    long cost = (long) valueCount * (entries == null ? ROWS_PER_NUMBER : 1);
    if (credit < cost) {
      return false;
    }
    credit -= cost;
    dictionary = entries;
    first = least;
    count = valueCount;
    if (passes.length < count) {
      allocator.free(passes);
      passes = allocator.bytes(count);
    }
    judge();
    ranges = findRanges();
    return true;
  }

  private void judge() {
    Arrays.fill(passes, 0, count, (byte) 0);
    int outerMark = scratch.mark();
    int[] passed = scratch.ints(Chunk.MAX_ROWS);
    int mark = scratch.mark();
    for (int from = 0; from < count; from += Chunk.MAX_ROWS, scratch.release(mark)) {
      int size = Math.min(Chunk.MAX_ROWS, count - from);
      int found = test.select(values(from, size), size, passed);
      for (int i = 0; i < found; i++) {
        passes[from + passed[i]] = 1;
      }
    }
    passesNull = test.select(values(0, 1).withNulls(new boolean[] {true}), 1, passed) > 0;
    scratch.release(outerMark);
  }

  private Vector values(int from, int size) {
    if (dictionary == null) {
      long[] numbers = scratch.longs(size);
      Sequences.fill(first + from, 1, size, numbers);
      return new LongVector(numbers, null, first + from, first + from + size - 1);
    }
    int[] offsets = scratch.ints(size + 1);
    System.arraycopy(dictionary.offsets(), from, offsets, 0, size + 1);
    // A dictionary of nothing but NULLs has an empty entry, which some types cannot read.
    boolean isPlaceholder = count == 1 && offsets[1] == offsets[0] && !type.mayBeEmpty();
    return new TextVector(
        new TextEntries(dictionary.bytes(), offsets, size, false),
        null,
        isPlaceholder ? new boolean[] {true} : null);
  }

  private long @Nullable [] findRanges() {
    long[] found = new long[2 * MAX_RANGES];
    int size = 0;
    for (int from = next(1, 0); from < count; ) {
      if (size == found.length) {
        return null;
      }
      int to = next(0, from);
      found[size++] = first + from;
      found[size++] = first + to - 1;
      from = next(1, to);
    }
    return Arrays.copyOf(found, size);
  }

  private int next(int verdict, int from) {
    while (from < count && passes[from] != verdict) {
      from++;
    }
    return from;
  }
}
