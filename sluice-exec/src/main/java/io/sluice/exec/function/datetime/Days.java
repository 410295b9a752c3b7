package io.sluice.exec.function.datetime;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Dates;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Sequences;
import io.sluice.exec.function.kernel.Loops;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;

/// The calendar for vectors. Rows that were added together mostly have few days between them, and
/// then each day is worked out once.
final class Days {
  private static final int MIN_ROWS_PER_DAY = 2;

  private Days() {}

  /// The days of finite timestamps.
  static LongVector of(LongVector timestamps, int count, Allocator allocator) {
    LongVector tight = Loops.tighten(timestamps, count);
    long first = Dates.dayOf(tight.min());
    long last = Dates.dayOf(tight.max());
    long[] days =
        first == last
            ? filled(first, count, allocator)
            : Loops.map(Dates::dayOf, timestamps, count, allocator).values();
    return new LongVector(days, timestamps.nulls(), first, last);
  }

  /// The days have exact bounds. The operation may raise for a day only if it does for all earlier
  /// or all later ones.
  static LongVector map(
      LongUnaryOperator operation, LongVector days, int count, Allocator allocator) {
    long first = days.min();
    long span = days.max() - first;
    if (Long.compareUnsigned(span, count / MIN_ROWS_PER_DAY) >= 0) {
      return Loops.tighten(Loops.map(operation, days, count, allocator), count);
    }
    int size = (int) span + 1;
    long[] each = allocator.longs(size);
    Sequences.fill(first, 1, size, each);
    LongVector table =
        Loops.tighten(Loops.map(operation, new LongVector(each, null), size, allocator), size);
    long[] results =
        table.min() == table.max()
            ? filled(table.min(), count, allocator)
            : lookUp(table.values(), days, count, allocator);
    return new LongVector(results, days.nulls(), table.min(), table.max());
  }

  private static long[] lookUp(long[] table, LongVector days, int count, Allocator allocator) {
    long[] values = days.values();
    long first = days.min();
    int last = (int) (days.max() - first);
    long[] results = allocator.longs(count);
    for (int row = 0; row < count; row++) {
      // A NULL row may hold any number.
      results[row] = table[Math.min((int) (values[row] - first) & Integer.MAX_VALUE, last)];
    }
    return results;
  }

  private static long[] filled(long value, int count, Allocator allocator) {
    long[] values = allocator.longs(count);
    Arrays.fill(values, 0, count, value);
    return values;
  }
}
