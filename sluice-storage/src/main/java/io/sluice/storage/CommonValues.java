package io.sluice.storage;

import io.sluice.data.memory.Scratch;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.FrequentKeys;
import io.sluice.data.vector.FrequentKeys.Count;
import io.sluice.data.vector.Hashes;
import io.sluice.data.vector.Vector;
import io.sluice.plan.catalog.Statistics;
import java.util.List;
import java.util.stream.Stream;

/// Estimates the most common values in one column of a segment, from a sample of its rows.
final class CommonValues {
  private static final int SAMPLE_ROWS = 8192;
  private static final int MAX_KEPT = 128;

  /// A rarer value unbalances no cluster.
  private static final double MIN_FRACTION = 1.0 / 1024;

  /// Fewer could be chance.
  private static final int MIN_SAMPLED_HITS = 4;

  private final SqlType type;
  private final int stride;
  private final FrequentKeys sample;
  private long sampledRows;

  CommonValues(SqlType type, long rowCount) {
    this.type = type;
    stride = Math.clamp(rowCount / SAMPLE_ROWS, 1, Chunk.MAX_ROWS);
    sample = new FrequentKeys(Math.clamp(16 * rowCount, 16, SAMPLE_ROWS));
  }

  /// None of the values is NULL.
  void sample(Vector values, int count, Scratch scratch) {
    int size = count / stride;
    int[] rows = scratch.ints(size);
    for (int i = 0; i < size; i++) {
      rows[i] = FrequentKeys.sampledRow(i * stride, stride, sampledRows++);
    }
    long[] hashes = Hashes.ofColumn(type, values.gather(rows, size, scratch), size, scratch);
    for (int i = 0; i < size; i++) {
      sample.add(hashes[i]);
    }
  }

  List<Count> counts() {
    long minHits = (long) Math.ceil((double) sampledRows * MIN_FRACTION);
    return commonest(
        sample.atLeast(Math.max(minHits, stride == 1 ? 1 : MIN_SAMPLED_HITS)).stream()
            .map(hits -> new Count(hits.hash(), hits.count() * stride)));
  }

  static List<Count> merge(List<Count> left, List<Count> right) {
    return commonest(Stream.concat(left.stream(), right.stream()));
  }

  static List<Statistics.CommonValue> toStatistics(List<Count> counts, long rowCount) {
    return counts.stream()
        .filter(each -> each.count() > Math.max(1, (double) rowCount * MIN_FRACTION))
        .map(each -> new Statistics.CommonValue(each.hash(), (double) each.count() / rowCount))
        .toList();
  }

  private static List<Count> commonest(Stream<Count> counts) {
    return FrequentKeys.totals(counts).stream().limit(MAX_KEPT).toList();
  }
}
