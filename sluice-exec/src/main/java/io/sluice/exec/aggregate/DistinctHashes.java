package io.sluice.exec.aggregate;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.Lease;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Bytes;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongConsumer;

/// The hashes of each group's values: all of them while they are few, and then a [DistinctSketch].
/// Which it is depends on the set alone, so the order of merges cannot change an estimate.
///
/// A state is one of the hashes and, if there are more, bytes that hold the others or the sketch.
final class DistinctHashes extends Accumulator {
  private static final int MAX_EXACT = 256;
  private static final int MIN_SLOTS = 4;
  private static final int PAGE_BITS = 16;
  private static final long SKETCHED = -1;

  private final List<byte[]> pages = new ArrayList<>();
  private int pageUsed;
  private long[] firstHashes = {};

  /// How many hashes a group has, or [#SKETCHED].
  private long[] sizes = {};

  /// The page and offset of a group's sketch or, before that, of an open-addressed table of its
  /// other hashes. There they are XORed with the first, which leaves zero to mean a free slot.
  private long[] addresses = {};

  DistinctHashes(Slot slot, Lease lease) {
    super(slot, lease);
  }

  /// How many distinct values each state has seen.
  static Vector estimates(Chunk states, Allocator allocator) {
    TextVector others = (TextVector) states.column(1);
    LaneVectorBuilder counts = new LaneVectorBuilder(SqlType.BIGINT, allocator, states.rowCount());
    for (int row = 0; row < states.rowCount(); row++) {
      int length = others.end(row) - others.start(row);
      if (length == DistinctSketch.BYTES) {
        long estimate = Math.round(DistinctSketch.estimate(others.bytes(), others.start(row)));
        counts.appendLong(Math.max(estimate, MAX_EXACT + 1));
      } else {
        counts.appendLong(states.column(0).isNull(row) ? 0 : 1 + length / Long.BYTES);
      }
    }
    return counts.build();
  }

  @Override
  void addGroups(int from) {
    firstHashes = extend(firstHashes, from, 0);
    sizes = extend(sizes, from, 0);
    addresses = extend(addresses, from, 0);
  }

  @Override
  void merge(Chunk states, RowGroups groups) {
    long[] hashes = ((LongVector) states.column(0)).values();
    int[] ids = groups.ids();
    for (int row = 0; row < states.rowCount(); row++) {
      addHash(ids[row], hashes[row]);
    }
    TextVector others = (TextVector) states.column(1);
    for (int row = 0; row < states.rowCount(); row++) {
      if (!others.isNull(row)) {
        addOthers(ids[row], others.bytes(), others.start(row), others.end(row));
      }
    }
  }

  @Override
  Vector[] copyStates(int from, int count, Allocator allocator) {
    TextVectorBuilder others = new TextVectorBuilder(SqlType.BYTEA, allocator, count);
    ByteBuilder out = others.bytes();
    for (int group = from; group < from + count; group++) {
      long address = addresses[group];
      if (sizes[group] == SKETCHED) {
        others.appendBytes(page(address), offset(address), offset(address) + DistinctSketch.BYTES);
      } else if (sizes[group] <= 1) {
        others.appendNull();
      } else {
        forEachOther(
            group,
            hash -> {
              Bytes.LONGS.set(out.reserve(Long.BYTES), out.length(), hash);
              out.setLength(out.length() + Long.BYTES);
            });
        others.endValue();
      }
    }
    return new Vector[] {
      new LongVector(firstHashes, null).copy(from, count, allocator), others.build()
    };
  }

  @Override
  long textBytes() {
    return (long) pages.size() << PAGE_BITS;
  }

  @Override
  void clear() {
    super.clear();
    pages.reversed().forEach(lease::free);
    pages.clear();
  }

  private void addOthers(int group, byte[] bytes, int start, int end) {
    if (end - start != DistinctSketch.BYTES) {
      for (int at = start; at < end; at += Long.BYTES) {
        addHash(group, (long) Bytes.LONGS.get(bytes, at));
      }
      return;
    }
    if (sizes[group] != SKETCHED) {
      moveToSketch(group);
    }
    DistinctSketch.addAll(page(addresses[group]), offset(addresses[group]), bytes, start);
  }

  private void addHash(int group, long hash) {
    long size = sizes[group];
    if (size == SKETCHED) {
      DistinctSketch.add(page(addresses[group]), offset(addresses[group]), hash);
    } else if (size == 0) {
      firstHashes[group] = hash;
      sizes[group] = 1;
    } else if (hash != firstHashes[group]) {
      addToTable(group, hash ^ firstHashes[group], size);
    }
  }

  private void addToTable(int group, long word, long size) {
    if (size == 1) {
      addresses[group] = allocate(MIN_SLOTS * Long.BYTES);
    }
    int slots = slotCount(size);
    if (!insert(addresses[group], slots, word)) {
      return;
    }
    if (size == MAX_EXACT) {
      moveToSketch(group);
      return;
    }
    int neededSlots = slotCount(size + 1);
    if (neededSlots > slots) {
      long grown = allocate(neededSlots * Long.BYTES);
      forEachOther(group, hash -> insert(grown, neededSlots, hash ^ firstHashes[group]));
      addresses[group] = grown;
    }
    sizes[group] = size + 1;
  }

  private void moveToSketch(int group) {
    long sketch = allocate(DistinctSketch.BYTES);
    LongConsumer add = hash -> DistinctSketch.add(page(sketch), offset(sketch), hash);
    add.accept(firstHashes[group]);
    forEachOther(group, add);
    addresses[group] = sketch;
    sizes[group] = SKETCHED;
  }

  /// Returns whether the word is new.
  private boolean insert(long address, int slots, long word) {
    byte[] page = page(address);
    for (int slot = (int) word & slots - 1; ; slot = slot + 1 & slots - 1) {
      int at = offset(address) + slot * Long.BYTES;
      long found = (long) Bytes.LONGS.get(page, at);
      if (found == 0 || found == word) {
        Bytes.LONGS.set(page, at, word);
        return found == 0;
      }
    }
  }

  private void forEachOther(int group, LongConsumer consumer) {
    long address = addresses[group];
    int slots = sizes[group] <= 1 ? 0 : slotCount(sizes[group]);
    for (int slot = 0; slot < slots; slot++) {
      long word = (long) Bytes.LONGS.get(page(address), offset(address) + slot * Long.BYTES);
      if (word != 0) {
        consumer.accept(word ^ firstHashes[group]);
      }
    }
  }

  /// A table is at most half full.
  private static int slotCount(long size) {
    return Math.max(MIN_SLOTS, (int) Long.highestOneBit(size - 1) << 2);
  }

  /// The address of that many zero bytes.
  private long allocate(int bytes) {
    if (pages.isEmpty() || pageUsed + bytes > 1 << PAGE_BITS) {
      pages.add(lease.bytes(1 << PAGE_BITS));
      pageUsed = 0;
    }
    long address = ((long) (pages.size() - 1) << PAGE_BITS) + pageUsed;
    Arrays.fill(pages.getLast(), pageUsed, pageUsed + bytes, (byte) 0);
    pageUsed += bytes;
    return address;
  }

  private byte[] page(long address) {
    return pages.get((int) (address >>> PAGE_BITS));
  }

  private static int offset(long address) {
    return (int) address & (1 << PAGE_BITS) - 1;
  }
}
