package io.sluice.exec.sort;

import static java.util.Objects.requireNonNull;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.exec.rows.KeyRange;
import io.sluice.exec.rows.ValueOrder;
import io.sluice.exec.spi.TaskContext;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A sort key as a small number that ascends in the key's order, NULL included.
///
/// @param range of the integers, or of the dictionary's codes
/// @param ranks for a dictionary, each entry's place among the entries
record KeyBits(SortColumn key, Vector values, KeyRange range, int @Nullable [] ranks) {
  /// A word of this many bits is never negative.
  static final int MAX_BITS = Long.SIZE - 1;

  /// Null unless the key is a narrow range of integers, or has a dictionary.
  static @Nullable KeyBits of(SortColumn key, Chunk table, TaskContext task, Allocator allocator) {
    Vector values = table.column(key.position());
    if (values instanceof LongVector longs && key.order() != ValueOrder.FLOAT) {
      KeyRange range = KeyRange.measure(longs, table.rowCount());
      return range.size() == Long.MAX_VALUE ? null : new KeyBits(key, values, range, null);
    }
    if (values instanceof TextVector text
        && text.codes() != null
        && text.entries().isDictionary()) {
      return new KeyBits(
          key, text, KeyRange.declared(text), rank(key.order(), text.entries(), task, allocator));
    }
    return null;
  }

  int bits() {
    return Long.SIZE - Long.numberOfLeadingZeros(range.size() - 1);
  }

  /// Shifts the rows' words left, and puts their numbers into the room that makes.
  void appendTo(long[] words, int from, int count, Scratch scratch) {
    long[] numbers = scratch.longs(count);
    if (ranks == null) {
      System.arraycopy(((LongVector) values).values(), from, numbers, 0, count);
    } else {
      int[] codes = requireNonNull(((TextVector) values).codes());
      for (int i = 0; i < count; i++) {
        numbers[i] = ranks[codes[from + i]];
      }
    }
    long flip = key.descending() ? -1 : 0;
    long first = (key.descending() ? range.max() : range.min()) ^ flip;
    long base = first - (range.hasNulls() && key.nullsFirst() ? 1 : 0);
    for (int i = 0; i < count; i++) {
      numbers[i] = (numbers[i] ^ flip) - base;
    }
    boolean[] nulls = values.nulls();
    long ofNull = key.nullsFirst() ? 0 : range.size() - 1;
    for (int i = 0; nulls != null && i < count; i++) {
      numbers[i] = nulls[from + i] ? ofNull : numbers[i];
    }
    int bits = bits();
    for (int i = 0; i < count; i++) {
      words[from + i] = words[from + i] << bits | numbers[i];
    }
  }

  private static int[] rank(
      ValueOrder valueOrder, TextEntries entries, TaskContext task, Allocator allocator) {
    Vector texts = new TextVector(entries, null, null);
    Chunk table = new Chunk(new Vector[] {texts}, entries.count());
    RowOrder order = new RowOrder(List.of(new SortColumn(0, valueOrder, false, false)));
    int[] sorted = RadixSort.sort(order, table, 1, task, allocator);
    int[] ranks = allocator.ints(entries.count());
    for (int i = 0; i < entries.count(); i++) {
      boolean repeats = i > 0 && valueOrder.compare(texts, sorted[i - 1], texts, sorted[i]) == 0;
      ranks[sorted[i]] = repeats ? ranks[sorted[i - 1]] : i;
    }
    return ranks;
  }
}
