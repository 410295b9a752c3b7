package io.sluice.storage.segment;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Machine;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.TextEntries;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/// Bounds what the open [StoredSegment]s of one database hold: their mappings, and the memory of
/// their decoded directories. Its nodes share it, as they share their memory. Thread-safe.
public final class SegmentCache {
  /// A quarter of what Linux allows a process by default.
  private static final int MAX_MAPPINGS_IN_JVM = 16_384;

  /// What a database may map however many the others have.
  private static final int LEAST_MAPPINGS = 256;

  private static final int MEMORY_SHARE_DIVISOR = 16;
  private static final int DICTIONARY_SLOTS = 1024;
  private static final AtomicInteger MAPPINGS_IN_JVM = new AtomicInteger();

  private final MemoryAccount memory;
  private final int maxMappings;

  /// In the order that they age.
  private final SequencedSet<StoredSegment> open = new LinkedHashSet<>();

  private final AtomicInteger mappings = new AtomicInteger();
  private final AtomicLong heldBytes = new AtomicLong();
  private final AtomicReferenceArray<@Nullable WeakReference<TextEntries>> dictionaries =
      new AtomicReferenceArray<>(DICTIONARY_SLOTS);

  /// @param memory the database's account
  public SegmentCache(MemoryAccount memory) {
    this(memory, MAX_MAPPINGS_IN_JVM);
  }

  public SegmentCache(MemoryAccount memory, int maxMappings) {
    this.memory = memory;
    this.maxMappings = maxMappings;
  }

  public int mappingCount() {
    return mappings.get();
  }

  /// Ages segments until the bounds hold, or those in use are all that is left. The caller holds no
  /// segment's lock.
  public void trim() {
    if (!isOverBounds()) {
      return;
    }
    for (int turns = 3 * openCount(); turns > 0 && isOverBounds(); turns--) {
      StoredSegment oldest = rotate();
      if (oldest != null) {
        oldest.age(isShortOfMappings());
      }
    }
  }

  /// What cannot be charged is not kept, so that a cache never fails a query.
  boolean tryCharge(long bytes) {
    if (memory.availableBytes() < bytes) {
      return false;
    }
    try {
      memory.reserve(bytes);
    } catch (SluiceException _) {
      return false;
    }
    heldBytes.addAndGet(bytes);
    return true;
  }

  void refund(long bytes) {
    memory.release(bytes);
    heldBytes.addAndGet(-bytes);
  }

  synchronized void add(StoredSegment segment, SegmentBytes source) {
    open.add(segment);
    count(source, 1);
  }

  synchronized void remove(StoredSegment segment, SegmentBytes source) {
    open.remove(segment);
    count(source, -1);
  }

  /// Operators cache results by a dictionary's identity, so segments share equal ones.
  TextEntries intern(TextEntries entries) {
    int slot =
        (int) Hashes.ofBytes(entries.bytes(), 0, entries.bytes().length) & DICTIONARY_SLOTS - 1;
    WeakReference<TextEntries> reference = dictionaries.get(slot);
    TextEntries known = reference == null ? null : reference.get();
    if (known != null
        && Arrays.equals(known.offsets(), entries.offsets())
        && Arrays.equals(known.bytes(), entries.bytes())) {
      return known;
    }
    dictionaries.set(slot, new WeakReference<>(entries));
    return entries;
  }

  private void count(SegmentBytes source, int change) {
    heldBytes.addAndGet(change * source.copiedBytes());
    if (source instanceof FileBytes) {
      mappings.addAndGet(change);
      MAPPINGS_IN_JVM.addAndGet(change);
    }
  }

  private boolean isOverBounds() {
    return isShortOfMappings()
        || heldBytes.get()
            > Math.min(memory.limitBytes(), Machine.heapShareBytes()) / MEMORY_SHARE_DIVISOR;
  }

  private boolean isShortOfMappings() {
    int own = mappings.get();
    return own >= maxMappings
        || own >= LEAST_MAPPINGS && MAPPINGS_IN_JVM.get() >= MAX_MAPPINGS_IN_JVM;
  }

  private synchronized int openCount() {
    return open.size();
  }

  private synchronized @Nullable StoredSegment rotate() {
    if (open.isEmpty()) {
      return null;
    }
    StoredSegment oldest = open.getFirst();
    open.addLast(oldest);
    return oldest;
  }
}
