package io.sluice.storage.memory;

import io.sluice.storage.memory.NativePool.Extent;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The memory of one column of one segment. Its blocks follow each other, so that a scan reads
/// memory in order. Not thread-safe.
public final class BlockSpace {
  private static final int BLOCKS_PER_EXTENT = 32;

  private final NativePool pool;
  private final long maxExtentBytes;
  private final List<Extent> filled = new ArrayList<>();
  private @Nullable Extent open;
  private long openUsedBytes;
  private long nativeBytes;
  private long heapBytes;

  /// The space claims up to `maxExtentBytes` ahead of its needs.
  public BlockSpace(NativePool pool, long maxExtentBytes) {
    this.pool = pool;
    this.maxExtentBytes = maxExtentBytes;
  }

  /// Memory with arbitrary contents.
  public MemorySegment allocate(long bytes) {
    if (bytes == 0) {
      return MemorySegment.NULL;
    }
    long aligned = align(bytes);
    Extent extent = open;
    if (extent == null || openUsedBytes + aligned > extent.size()) {
      trim();
      long most = Math.max(aligned, align(Math.min(aligned * BLOCKS_PER_EXTENT, maxExtentBytes)));
      extent = pool.allocate(Math.max(aligned, align(most / 8)), most);
      open = extent;
    }
    MemorySegment memory = extent.slab().memory().asSlice(extent.offset() + openUsedBytes, bytes);
    openUsedBytes += aligned;
    nativeBytes += aligned;
    return memory;
  }

  /// Charges for heap objects that live as long as the blocks.
  public void chargeHeap(long bytes) {
    pool.charge(bytes);
    heapBytes += bytes;
  }

  public long usedBytes() {
    return nativeBytes + heapBytes;
  }

  public static long usedBytes(BlockSpace[] spaces) {
    long total = 0;
    for (BlockSpace space : spaces) {
      total += space.usedBytes();
    }
    return total;
  }

  /// Gives back what was claimed ahead.
  public void trim() {
    Extent extent = open;
    if (extent != null) {
      filled.add(extent.head(openUsedBytes));
      pool.free(extent.tail(openUsedBytes));
      open = null;
      openUsedBytes = 0;
    }
  }

  /// Gives back everything. Nothing may read the blocks after that.
  public void free() {
    trim();
    filled.forEach(pool::free);
    filled.clear();
    pool.refund(heapBytes);
    nativeBytes = 0;
    heapBytes = 0;
  }

  private static long align(long bytes) {
    return bytes + NativePool.ALIGNMENT - 1 & -NativePool.ALIGNMENT;
  }
}
