package io.sluice.exec.join;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.LongVector;
import io.sluice.exec.rows.KeyHashes;
import java.util.Arrays;

/// A Bloom filter that sets four bits in one `long` for each hash, chosen by its leading bits.
public final class BloomFilter implements WordFilter {
  private static final int MAX_KEYS_PER_BLOCK = 4;
  private static final int MIN_BLOCKS = 64;

  private final long[] blocks;
  private final int shift;

  public BloomFilter(int keyCount, Lease lease) {
    int needed = Math.max(MIN_BLOCKS, keyCount / MAX_KEYS_PER_BLOCK);
    shift = Long.numberOfLeadingZeros(needed - 1);
    int blockCount = 1 << Long.SIZE - shift;
    blocks = lease.longs(blockCount);
    Arrays.fill(blocks, 0, blockCount, 0);
  }

  /// Threads that own different ranges of hashes may add at once.
  public void add(long[] hashes, int from, int to) {
    for (int i = from; i < to; i++) {
      blocks[(int) (hashes[i] >>> shift)] |= bits(hashes[i]);
    }
  }

  @Override
  public int select(LongVector words, int count, int[] selected, Scratch scratch) {
    long[] hashes = scratch.longs(count);
    KeyHashes.mix(words.values(), 0, count, hashes);
    return selectHashes(hashes, count, selected);
  }

  public int selectHashes(long[] hashes, int count, int[] selected) {
    int found = 0;
    for (int row = 0; row < count; row++) {
      long hash = hashes[row];
      long missing = bits(hash) & ~blocks[(int) (hash >>> shift)];
      selected[found] = row;
      found += (int) (~(missing | -missing) >>> 63);
    }
    return found;
  }

  private static long bits(long hash) {
    return 1L << hash | 1L << (hash >>> 6) | 1L << (hash >>> 12) | 1L << (hash >>> 18);
  }
}
