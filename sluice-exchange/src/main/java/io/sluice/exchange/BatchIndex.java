package io.sluice.exchange;

/// A batch's place in an ordered stream. Lanes are numbered before execution, and the sequences of
/// a lane count from zero without gaps.
public record BatchIndex(int lane, long sequence) implements Comparable<BatchIndex> {
  public static final BatchIndex FIRST = new BatchIndex(0, 0);

  /// After every batch.
  public static final BatchIndex END = new BatchIndex(Integer.MAX_VALUE, 0);

  @Override
  public int compareTo(BatchIndex other) {
    return lane != other.lane
        ? Integer.compare(lane, other.lane)
        : Long.compare(sequence, other.sequence);
  }

  public boolean isBefore(BatchIndex other) {
    return compareTo(other) < 0;
  }
}
