package io.sluice.exec.window;

import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;

/// The functions that depend on a row's place among its partition and its peers alone.
final class Ranking {
  private Ranking() {}

  static Vector rowNumber(Slice slice) {
    return placeInPartition(slice, Slice.ascending(slice.from(), slice.count(), slice.scratch()));
  }

  static Vector rank(Slice slice) {
    return placeInPartition(slice, slice.peers().starts());
  }

  static Vector denseRank(Slice slice) {
    int[] groups = slice.peers().runs();
    int[] starts = slice.partitions().starts();
    long[] ranks = slice.scratch().longs(slice.count());
    int firstGroup = slice.table().peers().runOf(starts[0]);
    for (int i = 0; i < slice.count(); i++) {
      firstGroup = starts[i] == slice.from() + i ? groups[i] : firstGroup;
      ranks[i] = groups[i] - firstGroup + 1L;
    }
    return new LongVector(ranks, null, 1, slice.table().rowCount());
  }

  static Vector percentRank(Slice slice) {
    return shareOfPartition(slice, slice.peers().starts(), 1);
  }

  static Vector cumulativeDistribution(Slice slice) {
    return shareOfPartition(slice, slice.peers().ends(), 0);
  }

  private static Vector placeInPartition(Slice slice, int[] positions) {
    int[] starts = slice.partitions().starts();
    long[] places = slice.scratch().longs(slice.count());
    for (int i = 0; i < slice.count(); i++) {
      places[i] = positions[i] - starts[i] + 1L;
    }
    return new LongVector(places, null, 1, slice.table().rowCount());
  }

  /// The rows before each position, as a share of its partition's rows but for `uncounted`.
  private static Vector shareOfPartition(Slice slice, int[] positions, int uncounted) {
    int[] starts = slice.partitions().starts();
    int[] ends = slice.partitions().ends();
    long[] shares = slice.scratch().longs(slice.count());
    for (int i = 0; i < slice.count(); i++) {
      double whole = Math.max(1, ends[i] - starts[i] - uncounted);
      shares[i] = Double.doubleToRawLongBits((positions[i] - starts[i]) / whole);
    }
    return new LongVector(shares, null);
  }
}
