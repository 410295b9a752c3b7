package io.sluice.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.function.LongPredicate;

/// A set of the ids that scans of one version of a table give its rows. Any thread may add to it.
public final class RowIds {
  private static final int PAGE_BITS = 16;
  private static final int PAGE_ROWS = 1 << PAGE_BITS;
  private static final VarHandle WORDS = MethodHandles.arrayElementVarHandle(long[].class);

  private final Map<Long, long[]> pages = new ConcurrentHashMap<>();

  /// For one thread: adds an id, and says whether it is new.
  public LongPredicate newAdder() {
    return new LongPredicate() {
      private long number = -1;
      private long[] page = {};

      @Override
      public boolean test(long id) {
        if (id >>> PAGE_BITS != number) {
          number = id >>> PAGE_BITS;
          page = pages.computeIfAbsent(number, _ -> new long[PAGE_ROWS / Long.SIZE]);
        }
        long bit = 1L << id;
        return ((long) WORDS.getAndBitwiseOr(page, (int) (id % PAGE_ROWS) / Long.SIZE, bit) & bit)
            == 0;
      }
    };
  }

  /// Visits the ids among `count` from `first` on, each as its distance from `first`.
  void forEach(long first, int count, IntConsumer action) {
    long end = first + count;
    for (long id = first; id < end; ) {
      long[] page = pages.get(id >>> PAGE_BITS);
      long pageEnd = Math.min(end, (id | (PAGE_ROWS - 1)) + 1);
      for (; page != null && id < pageEnd; id++) {
        if ((page[(int) (id % PAGE_ROWS) / Long.SIZE] & 1L << id) != 0) {
          action.accept((int) (id - first));
        }
      }
      id = pageEnd;
    }
  }
}
