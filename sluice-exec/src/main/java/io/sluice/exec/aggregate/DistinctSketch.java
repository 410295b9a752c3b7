package io.sluice.exec.aggregate;

/// HyperLogLog over 4,096 one-byte registers, which has a standard error of 1.6%. A sketch lies at
/// an offset in an array, and is empty while all its bytes are zero.
public final class DistinctSketch {
  private static final int INDEX_BITS = 12;
  public static final int BYTES = 1 << INDEX_BITS;

  private DistinctSketch() {}

  /// The register comes from the low bits, since the high ones are alike within a shard.
  public static void add(byte[] sketch, int offset, long hash) {
    int index = offset + ((int) hash & BYTES - 1);
    int rank = Long.numberOfTrailingZeros(hash >>> INDEX_BITS | 1L << -INDEX_BITS) + 1;
    if (rank > sketch[index]) {
      sketch[index] = (byte) rank;
    }
  }

  public static void addAll(byte[] sketch, int offset, byte[] other, int otherOffset) {
    for (int i = 0; i < BYTES; i++) {
      sketch[offset + i] = (byte) Math.max(sketch[offset + i], other[otherOffset + i]);
    }
  }

  /// Ertl's estimator (2017), which needs no correction for small counts. Its term for full
  /// registers is left out: those take 2^52 values.
  public static double estimate(byte[] sketch, int offset) {
    int[] countsOfRanks = new int[Long.SIZE];
    for (int i = 0; i < BYTES; i++) {
      countsOfRanks[sketch[offset + i]]++;
    }
    if (countsOfRanks[0] == BYTES) {
      return 0;
    }
    double sum = 0;
    for (int rank = Long.SIZE - 1; rank > 0; rank--) {
      sum = (sum + countsOfRanks[rank]) / 2;
    }
    double power = (double) countsOfRanks[0] / BYTES;
    double sigma = power;
    for (double weight = 1; power > 0; weight *= 2) {
      power *= power;
      sigma += power * weight;
    }
    return (double) BYTES * BYTES / (2 * Math.log(2) * (BYTES * sigma + sum));
  }
}
