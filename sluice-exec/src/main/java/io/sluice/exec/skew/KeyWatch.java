package io.sluice.exec.skew;

import io.sluice.data.vector.FrequentKeys;
import io.sluice.data.vector.FrequentKeys.Count;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Samples the keys that one node sends, from first to last, and suspects the frequent ones of
/// being hot. It also adds up where the node's rows went. Thread-safe.
public final class KeyWatch {
  /// A key is suspect once it has this much of one node's fair share of the rows.
  private static final double SUSPECT_SHARE = 0.1;

  private static final int MAX_SUSPECTS_PER_NODE = 32;
  private static final int SLOTS_PER_NODE = 512;
  private static final int MIN_HITS = 6;

  /// The sample starts dense, to catch a hot key before much of it has left.
  private static final int DENSE_SAMPLES = 512;

  private static final int DENSE_STRIDE = 4;
  private static final int STRIDE = 32;

  private final int nodeCount;
  private final FrequentKeys sample;
  private final long[] sentRows;
  private final long[] asideRows;
  private long nullRows;
  private long sampleCount;
  private HotKeys suspects;

  /// @param known keys that are suspect from the start
  public KeyWatch(int nodeCount, List<Long> known) {
    this.nodeCount = nodeCount;
    sample = new FrequentKeys(SLOTS_PER_NODE * Math.min(nodeCount, 16));
    suspects = HotKeys.of(known);
    sentRows = new long[nodeCount];
    asideRows = new long[suspects.size() + MAX_SUSPECTS_PER_NODE * nodeCount];
  }

  /// The most keys that it will ever suspect.
  int capacity() {
    return asideRows.length;
  }

  /// Returns the suspects so far.
  ///
  /// @param ignored rows whose keys cannot be hot
  synchronized HotKeys observe(long[] hashes, boolean @Nullable [] ignored, int count) {
    int stride = sampleCount < DENSE_SAMPLES ? DENSE_STRIDE : STRIDE;
    long samplesAfter = sampleCount + Math.ceilDiv(count, stride);
    double minHits = Math.max(MIN_HITS, SUSPECT_SHARE * (double) samplesAfter / nodeCount);
    for (int first = 0; first < count; first += stride) {
      int row = FrequentKeys.sampledRow(first, Math.min(stride, count - first), sampleCount++);
      long hash = hashes[row];
      if ((ignored == null || !ignored[row])
          && !suspects.contains(hash)
          && sample.add(hash) >= minHits
          && suspects.size() < capacity()) {
        sample.forget(hash);
        suspects = suspects.with(hash);
      }
    }
    return suspects;
  }

  /// Takes one task's counts: by destination, by suspect, and of rows with NULL keys.
  synchronized void add(long[] sent, long[] aside, long nulls) {
    Arrays.setAll(sentRows, node -> sentRows[node] + sent[node]);
    Arrays.setAll(asideRows, key -> asideRows[key] + aside[key]);
    nullRows += nulls;
  }

  /// Once every task has added its counts.
  public synchronized Tally tally() {
    return new Tally(
        Arrays.stream(sentRows).boxed().toList(),
        nullRows,
        IntStream.range(0, suspects.size())
            .filter(key -> asideRows[key] > 0)
            .mapToObj(key -> new Count(suspects.hash(key), asideRows[key]))
            .toList());
  }
}
