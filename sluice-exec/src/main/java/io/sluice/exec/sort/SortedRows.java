package io.sluice.exec.sort;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyEquality;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.spi.TaskContext;
import io.sluice.plan.Column;
import io.sluice.plan.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The order of a table's rows, and where their keys change.
///
/// Neighbouring keys of few bits are first packed into one word. Mostly that word holds all keys,
/// and neither the sort nor the search for changes then reads the table out of order.
public final class SortedRows implements AutoCloseable {
  /// The keys from `firstKey` on that are sorted as one: several packed into words, or one as it
  /// is.
  private record Part(int firstKey, List<KeyBits> packed, Vector values) {
    int endKey() {
      return firstKey + Math.max(1, packed.size());
    }
  }

  private final List<SortKey> keys;
  private final Lease work;
  private final List<Part> parts = new ArrayList<>();
  private final boolean areWordsInOrder;
  private final int[] rows;

  /// Sorts a table that `CollectedRows` made. The row numbers lie in the lease, and outlive
  /// [#close].
  public SortedRows(
      List<SortKey> keys, List<Column> columns, Chunk table, TaskContext task, Lease lease) {
    this.keys = keys;
    work = task.query().newLease();
    List<SortColumn> given = RowOrder.of(keys, columns).keys();
    List<@Nullable KeyBits> bits = new ArrayList<>();
    given.forEach(key -> bits.add(KeyBits.of(key, table, task, work)));
    List<SortColumn> order = new ArrayList<>();
    for (int first = 0; first < keys.size(); first = parts.getLast().endKey()) {
      List<KeyBits> packed = fillWord(bits.subList(first, bits.size()));
      SortColumn key = given.get(first);
      if (packed.isEmpty()) {
        order.add(new SortColumn(parts.size(), key.order(), key.descending(), key.nullsFirst()));
        parts.add(new Part(first, packed, table.column(key.position())));
      } else {
        order.add(new SortColumn(parts.size(), ValueOrder.LONG, false, false));
        parts.add(new Part(first, packed, pack(packed, table.rowCount(), task)));
      }
    }
    Chunk sorted =
        new Chunk(parts.stream().map(Part::values).toArray(Vector[]::new), table.rowCount());
    areWordsInOrder = parts.size() == 1 && !parts.getFirst().packed().isEmpty();
    int threads = task.query().threads();
    rows =
        areWordsInOrder
            ? RadixSort.sortInPlace(new RowOrder(order), sorted, threads, task, lease)
            : RadixSort.sort(new RowOrder(order), sorted, threads, task, lease);
  }

  /// The table's row at each position of the order.
  public int[] rows() {
    return rows;
  }

  /// Sets `changes[i]` if the row at position `from + i` differs from the one before it in a key
  /// from `firstKey` up to `endKey`, and perhaps if it does in an earlier key.
  public void markChanges(
      int firstKey, int endKey, int from, int count, boolean[] changes, Scratch scratch) {
    for (Part part : parts) {
      if (part.firstKey() >= endKey || part.endKey() <= firstKey) {
        continue;
      }
      if (part.packed().isEmpty()) {
        SqlType type = keys.get(part.firstKey()).column().type();
        markChanges(type, part.values(), from, count, changes, scratch);
      } else {
        int laterBits =
            part.packed().stream().skip(endKey - part.firstKey()).mapToInt(KeyBits::bits).sum();
        long[] words = wordsFromPrevious((LongVector) part.values(), from, count, scratch);
        for (int i = 0; i < count; i++) {
          changes[i] |= (words[i] ^ words[i + 1]) >>> laterBits != 0;
        }
      }
    }
  }

  /// The same for any column of the table.
  public void markChanges(
      SqlType type, Vector column, int from, int count, boolean[] changes, Scratch scratch) {
    int[] previous = scratch.ints(count);
    int[] current = scratch.ints(count);
    System.arraycopy(rows, from, current, 0, count);
    System.arraycopy(rows, from, previous, 1, count - 1);
    previous[0] = rows[Math.max(0, from - 1)];
    // A gather's loads overlap, as those of a loop that branches on each value do not.
    Vector before = column.gather(previous, count, scratch);
    Vector values = column.gather(current, count, scratch);
    KeyEquality.markDifferent(type, before, Rows.all(), values, Rows.all(), count, changes);
  }

  @Override
  public void close() {
    work.close();
  }

  private long[] wordsFromPrevious(LongVector packed, int from, int count, Scratch scratch) {
    long[] all = packed.values();
    long[] words = scratch.longs(count + 1);
    int previous = Math.max(0, from - 1);
    if (areWordsInOrder) {
      words[0] = all[previous];
      System.arraycopy(all, from, words, 1, count);
      return words;
    }
    words[0] = all[rows[previous]];
    for (int i = 0; i < count; i++) {
      words[i + 1] = all[rows[from + i]];
    }
    return words;
  }

  /// As many of the first keys as one word holds.
  private static List<KeyBits> fillWord(List<@Nullable KeyBits> keys) {
    List<KeyBits> taken = new ArrayList<>();
    int room = KeyBits.MAX_BITS;
    for (KeyBits key : keys) {
      if (key == null || key.bits() > room) {
        break;
      }
      taken.add(key);
      room -= key.bits();
    }
    return taken;
  }

  private LongVector pack(List<KeyBits> packed, int rowCount, TaskContext task) {
    long[] words = work.longs(rowCount);
    Passes.over(
        rowCount,
        task,
        (from, count, worker) -> {
          Arrays.fill(words, from, from + count, 0);
          packed.forEach(key -> key.appendTo(words, from, count, worker.scratch()));
        });
    return new LongVector(words, null);
  }
}
