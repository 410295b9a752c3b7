package io.sluice.storage;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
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
          page = page(number);
        }
        long bit = 1L << id;
        return ((long) WORDS.getAndBitwiseOr(page, (int) (id % PAGE_ROWS) / Long.SIZE, bit) & bit)
            == 0;
      }
    };
  }

  /// The ids, in a form that can cross between nodes. No thread may be adding any.
  public Map<Long, BitSet> toPages() {
    Map<Long, BitSet> copies = new HashMap<>();
    pages.forEach((number, words) -> copies.put(number, BitSet.valueOf(words)));
    return copies;
  }

  /// For one thread: adds another set's [#toPages].
  public void addAll(Map<Long, BitSet> others) {
    others.forEach(
        (number, bits) -> {
          long[] page = page(number);
          long[] words = bits.toLongArray();
          for (int i = 0; i < words.length; i++) {
            page[i] |= words[i];
          }
        });
  }

  /// Names a few ranges, each by its first and last id, outside which it has none.
  void forEachRange(BiConsumer<Long, Long> action) {
    pages.forEach(
        (number, words) -> {
          BitSet bits = BitSet.valueOf(words);
          if (!bits.isEmpty()) {
            action.accept(
                (number << PAGE_BITS) + bits.nextSetBit(0),
                (number << PAGE_BITS) + bits.length() - 1);
          }
        });
  }

  /// Sets a bit for each id among `count` from `first` on. That of `first` is `firstBit`.
  void copyTo(long first, int count, BitSet target, int firstBit) {
    long end = first + count;
    for (long id = first; id < end; ) {
      long[] page = pages.get(id >>> PAGE_BITS);
      long pageEnd = Math.min(end, (id | (PAGE_ROWS - 1)) + 1);
      while (page != null && id < pageEnd) {
        long word = page[(int) (id % PAGE_ROWS) / Long.SIZE] >>> id;
        long wordEnd = Math.min(pageEnd, (id | (Long.SIZE - 1)) + 1);
        int alike = Long.numberOfTrailingZeros((word & 1) == 0 ? word : ~word);
        long next = Math.min(id + alike, wordEnd);
        if ((word & 1) != 0) {
          target.set(firstBit + (int) (id - first), firstBit + (int) (next - first));
        }
        id = next;
      }
      id = pageEnd;
    }
  }

  private long[] page(long number) {
    return pages.computeIfAbsent(number, _ -> new long[PAGE_ROWS / Long.SIZE]);
  }
}
