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

/// Open addressing, at most half full, behind a Bloom filter. A slot has the low half of a hash
/// above one more than the first row of its chain, and is zero when empty.
final class TaggedHashTable implements WordTable {
  private static final int MIN_SLOTS = 256;
  private static final int NO_SLOT = -1;

  /// Each build row's hash, which stands for its word, since mixing loses nothing.
  private final long[] hashes;

  private final long[] slots;
  private final int shift;
  private final int mask;
  private final BloomFilter bloom;
  private final int @Nullable [] nextRows;

  TaggedHashTable(BuildWords words, TaskContext task, Lease lease) {
    BuildWords build = words.hashed(lease);
    hashes = build.words().values();
    shift = Long.numberOfLeadingZeros(Math.max(MIN_SLOTS, 2L * build.rowCount()) - 1);
    mask = (1 << Long.SIZE - shift) - 1;
    slots = lease.longs(mask + 1);
    bloom = new BloomFilter(build.rowCount(), lease);
    int[] next = lease.ints(build.rowCount());
    Owner[] owners = new Owner[build.ownerCount(task)];
    int share = (mask + 1) / owners.length;
    Jobs.run(
        task,
        owners.length,
        true,
        (index, worker) -> {
          Arrays.fill(slots, index * share, (index + 1) * share, 0);
          owners[index] = new Owner(next, (index + 1) * share - 1);
          build.forEachOwnedHash(index, owners.length, worker, owners[index]::insertAll);
        });
    boolean hasDuplicates = false;
    for (Owner owner : owners) {
      owner.insertOverflow();
      hasDuplicates |= owner.hasDuplicates;
    }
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
    long[] probeHashes = scratch.longs(count);
    KeyHashes.mix(words.values(), 0, count, probeHashes);
    int[] rows = expectsMisses ? probeRows : Rows.all();
    int candidates = expectsMisses ? bloom.selectHashes(probeHashes, count, probeRows) : count;

    // Slots, then hashes, are loaded in loops without branches, so that cache misses overlap.
    long[] loaded = scratch.longs(candidates);
    for (int i = 0; i < candidates; i++) {
      loaded[i] = slots[(int) (probeHashes[rows[i]] >>> shift)];
    }
    int tagged = 0;
    for (int i = 0; i < candidates; i++) {
      int row = rows[i];
      long hash = probeHashes[row];
      int slot = (int) (hash >>> shift);
      long entry = loaded[i];
      while (entry != 0 && !hasTag(entry, hash)) {
        slot = slot + 1 & mask;
        entry = slots[slot];
      }
      probeRows[tagged] = row;
      heads[tagged] = head(entry);
      tagged += entry != 0 ? 1 : 0;
    }
    long differences = 0;
    for (int i = 0; i < tagged; i++) {
      differences |= hashes[heads[i]] ^ probeHashes[probeRows[i]];
    }
    return differences == 0 ? tagged : findExactly(probeHashes, tagged, probeRows, heads);
  }

  /// Looks again, for the rare chunk in which a tag has misled.
  private int findExactly(long[] probeHashes, int count, int[] probeRows, int[] heads) {
    int found = 0;
    for (int i = 0; i < count; i++) {
      long entry = slots[slotOf(probeHashes[probeRows[i]], NO_SLOT)];
      probeRows[found] = probeRows[i];
      heads[found] = head(entry);
      found += entry != 0 ? 1 : 0;
    }
    return found;
  }

  @Override
  public int @Nullable [] nextRows() {
    return nextRows;
  }

  @Override
  public WordFilter filter() {
    return bloom;
  }

  /// The slot that has the hash or the empty one where it belongs, unless that lies past the last.
  private int slotOf(long hash, int lastSlot) {
    int slot = (int) (hash >>> shift);
    while (slots[slot] != 0 && !(hasTag(slots[slot], hash) && hashes[head(slots[slot])] == hash)) {
      if (slot == lastSlot) {
        return NO_SLOT;
      }
      slot = slot + 1 & mask;
    }
    return slot;
  }

  private static boolean hasTag(long entry, long hash) {
    return (int) (entry >>> 32) == (int) hash;
  }

  private static int head(long entry) {
    return (int) entry - 1;
  }

  /// Fills one range of slots. Rows that would run past its end wait until all owners are done.
  private final class Owner {
    private final int[] next;

    private int lastSlot;
    private int overflow = NO_ROW;
    private boolean hasDuplicates;

    Owner(int[] next, int lastSlot) {
      this.next = next;
      this.lastSlot = lastSlot;
    }

    void insertAll(int[] rows, int count) {
      bloom.add(hashes, rows, count);

      for (int i = 0; i < count; i++) {
        insert(rows[i]);
      }
    }

    void insertOverflow() {
      lastSlot = NO_SLOT;
      while (overflow != NO_ROW) {
        int row = overflow;
        overflow = next[row];
        insert(row);
      }
    }

    private void insert(int row) {
      long hash = hashes[row];
      int slot = slotOf(hash, lastSlot);
      if (slot == NO_SLOT) {
        next[row] = overflow;
        overflow = row;
        return;
      }
      hasDuplicates |= slots[slot] != 0;
      next[row] = head(slots[slot]);
      slots[slot] = hash << 32 | row + 1;
    }
  }
}
