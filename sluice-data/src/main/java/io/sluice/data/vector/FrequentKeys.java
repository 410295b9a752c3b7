package io.sluice.data.vector;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Finds the frequent ones among many hashes, in fixed space.
///
/// Each slot holds a majority vote of the hashes that fall into it. So a count is never too high,
/// and is too low by at most the number of other hashes in its slot.
public final class FrequentKeys {
  public record Count(long hash, long count) {
    /// A total order, so that every node ranks keys alike.
    public static final Comparator<Count> MOST_FREQUENT_FIRST =
        Comparator.comparingLong(Count::count).reversed().thenComparingLong(Count::hash);
  }

  private final long[] hashes;
  private final int[] votes;

  /// @param slotCount rounded down to a power of two
  public FrequentKeys(int slotCount) {
    hashes = new long[Integer.highestOneBit(slotCount)];
    votes = new int[hashes.length];
  }

  /// Returns the hash's count so far, or zero if another holds its slot.
  public int add(long hash) {
    int slot = slotOf(hash);
    if (votes[slot] == 0) {
      hashes[slot] = hash;
    }
    if (hashes[slot] == hash) {
      return ++votes[slot];
    }
    votes[slot]--;
    return 0;
  }

  /// Leaves the hash's slot to others.
  public void forget(long hash) {
    votes[slotOf(hash)] = 0;
  }

  public List<Count> atLeast(long count) {
    return IntStream.range(0, hashes.length)
        .filter(slot -> votes[slot] >= count)
        .mapToObj(slot -> new Count(hashes[slot], votes[slot]))
        .toList();
  }

  /// Adds up the counts of equal hashes, and puts the most frequent first.
  public static List<Count> totals(Stream<Count> counts) {
    return counts
        .collect(Collectors.groupingBy(Count::hash, Collectors.summingLong(Count::count)))
        .entrySet()
        .stream()
        .map(total -> new Count(total.getKey(), total.getValue()))
        .sorted(Count.MOST_FREQUENT_FIRST)
        .toList();
  }

  /// One row of the `stride` rows from `first` on. Its place varies, so that no period in the rows
  /// can hide a key.
  public static int sampledRow(int first, int stride, long sampleNumber) {
    return first + (int) Math.unsignedMultiplyHigh(Hashes.ofLong(sampleNumber), stride);
  }

  /// The low bits, since the high ones are alike within a shard.
  private int slotOf(long hash) {
    return (int) hash & hashes.length - 1;
  }
}
