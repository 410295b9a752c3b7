package io.sluice.storage;

/// HyperLogLog over 4,096 one-byte registers, which has a standard error of 1.6%.
final class DistinctSketch {
  private static final int INDEX_BITS = 12;
  private static final int REGISTERS = 1 << INDEX_BITS;

  private DistinctSketch() {}

  static byte[] empty() {
    return new byte[REGISTERS];
  }

  /// The register comes from the low bits, since the high ones are alike within a shard.
  static void add(byte[] sketch, long hash) {
    int index = (int) hash & REGISTERS - 1;
    int rank = Long.numberOfTrailingZeros(hash >>> INDEX_BITS | 1L << -INDEX_BITS) + 1;
    if (rank > sketch[index]) {
      sketch[index] = (byte) rank;
    }
  }

  static byte[] union(byte[] left, byte[] right) {
    byte[] union = empty();
    for (int i = 0; i < REGISTERS; i++) {
      union[i] = (byte) Math.max(left[i], right[i]);
    }
    return union;
  }

  /// Ertl's estimator (2017), which needs no correction for small counts. Its term for full
  /// registers is left out: those take 2^52 values.
  static double estimate(byte[] sketch) {
    int emptyCount = 0;
    double sum = 0;
    for (byte rank : sketch) {
      emptyCount += rank == 0 ? 1 : 0;
      sum += rank == 0 ? 0 : Math.scalb(1.0, -rank);
    }
    if (emptyCount == REGISTERS) {
      return 0;
    }
    double power = (double) emptyCount / REGISTERS;
    double sigma = power;
    for (double weight = 1; power > 0; weight *= 2) {
      power *= power;
      sigma += power * weight;
    }
    return (double) REGISTERS * REGISTERS / (2 * Math.log(2) * (REGISTERS * sigma + sum));
  }
}
