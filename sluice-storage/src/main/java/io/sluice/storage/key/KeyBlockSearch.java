package io.sluice.storage.key;

import io.sluice.storage.SegmentStore;
import io.sluice.storage.segment.HeldSegments;
import io.sluice.storage.segment.SegmentView;
import java.util.Arrays;

/// Answers one [KeySearch] from a node's key blocks.
public final class KeyBlockSearch {
  private final KeySearch search;
  private long[] found = new long[8];
  private int count;
  private boolean isCut;

  private KeyBlockSearch(KeySearch search) {
    this.search = search;
  }

  public static KeyEntries run(SegmentStore store, KeySearch search) {
    return new KeyBlockSearch(search).run(store);
  }

  private KeyEntries run(SegmentStore store) {
    long[] ends = new long[search.segments().size()];
    Leads seen = Leads.NONE;
    try (HeldSegments held = store.hold(search.segments())) {
      for (int i = 0; i < ends.length; i++) {
        try (SegmentView segment = held.open(search.segments().get(i))) {
          int first = search.ordinals().getFirst();
          Leads leads = new Leads(segment.min(first), segment.max(first));
          if (search.leads().mayMeet(leads)) {
            seen = seen.cover(leads);
            try {
              collect(new KeyBlock(segment.keyBlock(search.ordinals())));
            } catch (InternalError fault) {
              throw segment.unreadable(fault);
            }
          }
        }
        ends[i] = count;
      }
    }
    return new KeyEntries(found, ends, seen, isCut);
  }

  /// Goes through the entries or through the tags, whichever are fewer.
  private void collect(KeyBlock block) {
    long[] tags = search.tags();
    if (tags.length == 0) {
      return;
    }
    int from = block.firstFrom(tags[0]);
    int to =
        from < block.size()
                && KeyBlock.tagOf(block.entryAt(from)) <= tags[tags.length - 1] + search.span()
            ? block.firstFrom(tags[tags.length - 1] + search.span() + 1)
            : from;
    if (tags.length == 1) {
      add(block, from, to);
    } else if (search.span() == 0 && to - from < tags.length) {
      for (int index = from, next = 0; index < to; index++) {
        long tag = KeyBlock.tagOf(block.entryAt(index));
        next = firstFrom(tags, next, tag);
        if (tags[next] == tag) {
          add(block, index, index + 1);
        }
      }
    } else {
      for (long tag : tags) {
        int start = block.firstFrom(tag);
        int end = start;
        while (end < to && KeyBlock.tagOf(block.entryAt(end)) <= tag + search.span()) {
          end++;
        }
        add(block, start, end);
      }
    }
  }

  /// The last tag is at least as great as the one to find.
  private static int firstFrom(long[] tags, int from, long tag) {
    int low = from;
    int high = from;
    for (int step = 1; tags[high] < tag; step *= 2) {
      low = high + 1;
      high = Math.min(high + step, tags.length - 1);
    }
    int index = Arrays.binarySearch(tags, low, high + 1, tag);
    return index < 0 ? -index - 1 : index;
  }

  private void add(KeyBlock block, int from, int to) {
    int taken = Math.min(to - from, search.limit() - count);
    isCut |= taken < to - from;
    if (count + taken > found.length) {
      found = Arrays.copyOf(found, Math.min(Math.max(count + taken, 4 * count), search.limit()));
    }
    block.copy(from, taken, found, count);
    count += taken;
  }
}
