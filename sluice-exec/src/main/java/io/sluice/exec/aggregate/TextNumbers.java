package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Numbers the distinct values of one text key, alike for all tasks. Zero stands for NULL.
///
/// Text that comes with codes is read once for each entry rather than for each row, so the lock is
/// seldom taken.
final class TextNumbers implements StandIn {
  /// Bounds what forgetting a task's numbers can cost for each row, should every chunk need it.
  private static final int MAX_ENTRIES_PER_ROW = 128;

  private static final int UNKNOWN = -1;
  private static final int ASKED = -2;

  private final Lease lease;
  private final GroupKeys values;

  /// The first entries that came. After a join all tasks meet these, so they share the numbers. A
  /// task that reads a negative one, stale or not, looks again under the lock.
  private final TextEntries sharedEntries;

  private final int[] sharedNumbers;
  private volatile boolean hasNulls;
  private volatile long peakBytes;

  /// The value of each number. Once it is made, no more are given out.
  private @Nullable Vector texts;

  TextNumbers(SqlType type, TextEntries firstEntries, TaskContext task) {
    lease = task.query().newLease();
    values = new GroupKeys(List.of(type), lease);
    values.assign(new Chunk(new Vector[] {Values.repeat(type, null, 1)}, 1), task.scratch());
    sharedEntries = firstEntries;
    sharedNumbers = lease.ints(firstEntries.count());
    Arrays.fill(sharedNumbers, 0, firstEntries.count(), UNKNOWN);
    measure();
  }

  @Override
  public SqlType type() {
    return SqlType.INTEGER;
  }

  @Override
  public Encoder newEncoder(Lease ownLease) {
    return new OwnNumbers(ownLease);
  }

  @Override
  public long peakBytes() {
    return peakBytes;
  }

  @Override
  public boolean stopsOnceDecoded() {
    return true;
  }

  @Override
  public Vector decode(Vector numbers, int count, Scratch scratch) {
    long[] values = ((LongVector) numbers).values();
    int[] rows = scratch.ints(count);
    for (int row = 0; row < count; row++) {
      rows[row] = (int) values[row];
    }
    return texts().gather(rows, count, scratch);
  }

  @Override
  public void close() {
    lease.close();
  }

  private synchronized Vector texts() {
    if (texts == null) {
      texts = values.keys().view().column(0);
    }
    return hasNulls ? texts : texts.withNulls(null);
  }

  private void measure() {
    peakBytes = 2 * lease.heldBytes() - (long) sharedNumbers.length * Integer.BYTES;
  }

  /// Fills in the numbers that are negative, and reads each of their entries once. Returns false if
  /// no more numbers are given out.
  private synchronized boolean learn(
      TextVector text, int count, long[] numbers, int @Nullable [] known, Scratch scratch) {
    if (texts != null) {
      return false;
    }
    int[] rows = scratch.ints(count);
    int askedCount = 0;
    for (int row = 0; row < count; row++) {
      if (numbers[row] < 0 && (known == null || known[text.entry(row)] == UNKNOWN)) {
        rows[askedCount++] = row;
        if (known != null) {
          known[text.entry(row)] = ASKED;
        }
      }
    }
    Vector asked = text.withNulls(null).gather(rows, askedCount, scratch);
    int[] found = values.assign(new Chunk(new Vector[] {asked}, askedCount), scratch);
    for (int i = 0; i < askedCount; i++) {
      if (known == null) {
        numbers[rows[i]] = found[i];
      } else {
        known[text.entry(rows[i])] = found[i];
      }
    }
    for (int row = 0; known != null && row < count; row++) {
      numbers[row] = numbers[row] < 0 ? known[text.entry(row)] : numbers[row];
    }
    measure();
    return true;
  }

  private final class OwnNumbers implements Encoder {
    private final Lease ownLease;
    private @Nullable TextEntries ownEntries;
    private int[] ownNumbers;

    OwnNumbers(Lease ownLease) {
      this.ownLease = ownLease;
      ownNumbers = ownLease.ints(0);
    }

    @Override
    public @Nullable Vector encode(TextVector text, int count, Scratch scratch) {
      long[] numbers = scratch.longs(count);
      int[] codes = text.codes();
      int[] known = codes == null ? null : numbersOfEntries(text.entries(), count);
      boolean[] nulls = text.nulls();
      int signs = UNKNOWN;
      if (codes == null || known == null) {
        Arrays.fill(numbers, 0, count, UNKNOWN);
      } else {
        signs = recall(known, codes, count, numbers);
      }
      if (nulls != null && !hasNulls) {
        hasNulls = true;
      }
      if (nulls != null) {
        signs = 0;
        for (int row = 0; row < count; row++) {
          numbers[row] &= nulls[row] ? 0 : -1;
          signs |= (int) numbers[row];
        }
      }
      int mark = scratch.mark();
      boolean areKnown = signs >= 0 || learn(text, count, numbers, known, scratch);
      scratch.release(mark);
      return areKnown ? Accumulator.bounded(numbers, count) : null;
    }

    /// Returns a negative number if any is.
    private static int recall(int[] known, int[] codes, int count, long[] numbers) {
      int signs = 0;
      for (int row = 0; row < count; row++) {
        int number = known[codes[row]];
        numbers[row] = number;
        signs |= number;
      }
      return signs;
    }

    /// Entries do not change once they are handed on, so their identity tells what they hold.
    @SuppressWarnings("ReferenceEquality")
    private int @Nullable [] numbersOfEntries(TextEntries entries, int rowCount) {
      if (entries == sharedEntries) {
        return sharedNumbers;
      }
      if (entries != ownEntries) {
        if (entries.count() > Math.max(MAX_ENTRIES_PER_ROW * rowCount, Chunk.MAX_ROWS)) {
          return null;
        }
        if (ownNumbers.length < entries.count()) {
          int[] grown = ownLease.ints(entries.count());
          ownLease.free(ownNumbers);
          ownNumbers = grown;
        }
        Arrays.fill(ownNumbers, 0, entries.count(), UNKNOWN);
        ownEntries = entries;
      }
      return ownNumbers;
    }
  }
}
