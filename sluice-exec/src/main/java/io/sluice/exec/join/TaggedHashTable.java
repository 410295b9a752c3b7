package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.Jobs;
import io.sluice.exec.rows.KeyHashes;
import io.sluice.exec.rows.Rows;
import io.sluice.exec.spi.TaskContext;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Open addressing, under half full, behind a Bloom filter.
///
/// The leading bits of a hash choose its slot. An entry has all the other bits, then one that says
/// whether it had to move on to a later slot, and then one more than the first row of its chain. So
/// an entry that has not moved proves a match by itself. An empty slot is zero.
final class TaggedHashTable implements WordTable {
  private static final int MIN_SLOTS = 256;
  private static final int NO_SLOT = -1;
  private static final int SLOTS_PER_PART = 1 << 15;
  private static final int MAX_PARTS = 256;

  /// So many rows are ordered at a time even without spare bytes.
  private static final int MIN_ORDERED_ROWS = 1 << 13;

  /// Each build row's hash, which stands for its word, since mixing loses nothing.
  private final long[] hashes;

  private final long[] slots;
  private final int slotBits;
  private final int mask;
  private final BloomFilter bloom;
  private final int @Nullable [] nextRows;

  TaggedHashTable(BuildWords words, long spareBytes, TaskContext task, Lease lease) {
    BuildWords build = words.hashed(task, lease);
    hashes = build.words().values();
    int rowCount = build.rowCount();
    slotBits = Long.SIZE - Long.numberOfLeadingZeros(Math.max(MIN_SLOTS - 1, 2L * rowCount));
    mask = (1 << slotBits) - 1;
    slots = lease.longs(mask + 1);
    bloom = new BloomFilter(rowCount, lease);
    int[] next = lease.ints(rowCount);
    Arrays.fill(next, 0, rowCount, NO_ROW);
    boolean hasDuplicates = fill(build, next, spareBytes, task);
    if (!hasDuplicates) {
      lease.free(next);
    }
    nextRows = hasDuplicates ? next : null;
  }

  @Override
  public int find(
      LongVector words,
      int count,
      int[] probeRows,
      int[] heads,
      boolean expectsMisses,
      Scratch scratch) {
    long[] sought = scratch.longs(count);
    KeyHashes.mix(words.values(), 0, count, sought);
    int candidates = expectsMisses ? bloom.selectHashes(sought, count, probeRows) : count;
    for (int i = 0; expectsMisses && i < candidates; i++) {
      sought[i] = sought[probeRows[i]];
    }
    int[] doubtful = scratch.ints(candidates);
    int doubtfulCount = findUnmoved(sought, candidates, heads, doubtful, scratch);
    findMoved(sought, doubtful, doubtfulCount, heads);
    return WordTable.dropMisses(
        expectsMisses ? probeRows : Rows.all(), candidates, probeRows, heads);
  }

  @Override
  public int @Nullable [] nextRows() {
    return nextRows;
  }

  @Override
  public WordFilter filter() {
    return bloom;
  }

  /// Lists the hashes whose slot has another. It has no branches, so that cache misses overlap.
  private int findUnmoved(long[] sought, int count, int[] heads, int[] doubtful, Scratch scratch) {
    long[] entries = scratch.longs(count);
    for (int i = 0; i < count; i++) {
      entries[i] = slots[firstSlot(sought[i])];
    }
    int found = 0;
    for (int i = 0; i < count; i++) {
      long entry = entries[i];
      heads[i] = head(entry);
      doubtful[found] = i;
      found +=
          (int) ((-((entry ^ sought[i] << slotBits) >>> slotBits - 1) & (entry | -entry)) >>> 63);
    }
    return found;
  }

  private void findMoved(long[] sought, int[] doubtful, int count, int[] heads) {
    for (int i = 0; i < count; i++) {
      long hash = sought[doubtful[i]];
      int slot = firstSlot(hash);
      long entry;
      do {
        slot = slot + 1 & mask;
        entry = slots[slot];
      } while (entry != 0 & !hasTag(entry, hash));
      heads[doubtful[i]] = head(entry);
    }
    // A tag all but never misleads, so these loads overlap too.
    for (int i = 0; i < count; i++) {
      int head = heads[doubtful[i]];
      long hash = sought[doubtful[i]];
      if (((hashes[head & ~(head >> 31)] ^ hash) & ~(head >> 31)) != 0) {
        heads[doubtful[i]] = head(slots[slotOf(hash, NO_SLOT)]);
      }
    }
  }

  /// Returns whether any rows have the same hash.
  private boolean fill(BuildWords build, int[] next, long spareBytes, TaskContext task) {
    Part[] parts = new Part[Math.clamp((mask + 1) / SLOTS_PER_PART, 1, MAX_PARTS)];
    int share = (mask + 1) / parts.length;
    Arrays.setAll(parts, index -> new Part(next, index * share, (index + 1) * share - 1));
    long affordable = Long.highestOneBit(Math.max(0, spareBytes) / HashRuns.BYTES_PER_ROW);
    int step = (int) Math.min(build.rowCount(), Math.max(MIN_ORDERED_ROWS, affordable));
    try (Lease work = task.query().memory().newLease()) {
      HashRuns runs = new HashRuns(build, parts.length, step, work);
      int to = build.rowCount();
      do {
        task.checkpoint();
        runs.load(Math.max(0, to - step), to, task);
        Jobs.run(task, parts.length, parts.length > 2, (index, _) -> parts[index].add(runs, index));
        to -= step;
      } while (to > 0);
    }
    boolean hasDuplicates = false;
    for (Part part : parts) {
      part.insertOverflow();
      hasDuplicates |= part.hasDuplicates;
    }
    return hasDuplicates;
  }

  private int firstSlot(long hash) {
    return (int) (hash >>> -slotBits);
  }

  /// The slot that has the hash or the empty one where it belongs, unless that lies past the last.
  private int slotOf(long hash, int lastSlot) {
    int slot = firstSlot(hash);
    while (slots[slot] != 0 && !(hasTag(slots[slot], hash) && hashes[head(slots[slot])] == hash)) {
      if (slot == lastSlot) {
        return NO_SLOT;
      }
      slot = slot + 1 & mask;
    }
    return slot;
  }

  private boolean hasTag(long entry, long hash) {
    return (entry ^ hash << slotBits) >>> slotBits == 0;
  }

  private int head(long entry) {
    return ((int) entry & mask >>> 1) - 1;
  }

  /// One range of slots. Rows that would run past its end wait until all parts are filled.
  private final class Part {
    private final int[] next;
    private final int firstSlot;
    private int lastSlot;
    private boolean isCleared;
    private int overflow = NO_ROW;
    private boolean hasDuplicates;

    Part(int[] next, int firstSlot, int lastSlot) {
      this.next = next;
      this.firstSlot = firstSlot;
      this.lastSlot = lastSlot;
    }

    void add(HashRuns runs, int run) {
      if (!isCleared) {
        Arrays.fill(slots, firstSlot, lastSlot + 1, 0);
        isCleared = true;
      }
      int end = runs.start(run + 1);
      bloom.add(runs.hashes(), runs.start(run), end);
      for (int i = runs.start(run); i < end; i++) {
        insert(runs.hashes()[i], runs.rows()[i]);
      }
    }

    void insertOverflow() {
      lastSlot = NO_SLOT;
      while (overflow != NO_ROW) {
        int row = overflow;
        overflow = next[row];
        next[row] = NO_ROW;
        insert(hashes[row], row);
      }
    }

    private void insert(long hash, int row) {
      int slot = slotOf(hash, lastSlot);
      if (slot == NO_SLOT) {
        next[row] = overflow;
        overflow = row;
        return;
      }
      if (slots[slot] != 0) {
        hasDuplicates = true;
        next[row] = head(slots[slot]);
      }
      long hasMoved = -(slot ^ firstSlot(hash)) >>> 31;
      slots[slot] = hash << slotBits | hasMoved << slotBits - 1 | row + 1;
    }
  }
}
