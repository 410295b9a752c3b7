package io.sluice.exec.window;

import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;

/// The functions that depend on a row's place among its partition and its peers alone.
record Ranking(Surroundings around) {
  Vector rowNumber(Slice slice) {
    int[] positions = Slice.ascending(slice.from(), slice.count(), slice.scratch());
    return places(slice, rowsBefore(slice, positions, 1));
  }

  Vector rank(Slice slice) {
    return places(slice, rowsBeforePeers(slice, 1));
  }

  Vector denseRank(Slice slice) {
    int[] groups = slice.peers().runs();
    int[] starts = slice.partitions().starts();
    long[] ranks = slice.scratch().longs(slice.count());
    long firstRank = around.groupsBefore() + 1;
    int firstGroup = slice.table().peers().runOf(starts[0]);
    for (int i = 0; i < slice.count(); i++) {
      firstGroup = starts[i] == slice.from() + i ? groups[i] : firstGroup;
      ranks[i] = groups[i] - firstGroup + firstRank;
    }
    return places(slice, ranks);
  }

  Vector percentRank(Slice slice) {
    return shareOfPartition(slice, rowsBeforePeers(slice, 0), 1);
  }

  Vector cumulativeDistribution(Slice slice) {
    int[] ends = slice.peers().ends();
    long[] rows = rowsBefore(slice, ends, 0);
    for (int i = slice.count() - 1; i >= 0 && ends[i] == slice.table().rowCount(); i--) {
      rows[i] += around.peersAfter();
    }
    return shareOfPartition(slice, rows, 0);
  }

  private long[] rowsBeforePeers(Slice slice, int added) {
    int[] starts = slice.peers().starts();
    long[] rows = rowsBefore(slice, starts, added);
    for (int i = 0; i < slice.count() && starts[i] == 0; i++) {
      rows[i] -= around.peersBefore();
    }
    return rows;
  }

  /// The rows of its partition before each position, and `added` more.
  private long[] rowsBefore(Slice slice, int[] positions, int added) {
    int[] starts = slice.partitions().starts();
    long[] rows = slice.scratch().longs(slice.count());
    long first = around.rowsBefore() + added;
    for (int i = 0; i < slice.count(); i++) {
      rows[i] = positions[i] - starts[i] + first;
    }
    return rows;
  }

  private Vector places(Slice slice, long[] places) {
    return new LongVector(places, null, 1, around.rowsBefore() + slice.table().rowCount());
  }

  /// Overwrites each count with its share of the partition's rows but for `uncounted`.
  private Vector shareOfPartition(Slice slice, long[] counts, int uncounted) {
    int[] starts = slice.partitions().starts();
    int[] ends = slice.partitions().ends();
    long others = around.rowCount() - uncounted;
    for (int i = 0; i < slice.count(); i++) {
      double whole = (double) Math.max(1, ends[i] - starts[i] + others);
      counts[i] = Double.doubleToRawLongBits((double) counts[i] / whole);
    }
    return new LongVector(counts, null);
  }
}
