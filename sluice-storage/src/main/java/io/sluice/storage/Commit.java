package io.sluice.storage;

import io.sluice.exchange.BatchIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// The segments that one statement wrote, with the order of their runs and the rows that have been
/// deleted since.
record Commit(List<SegmentInfo> segments, List<PlacedRun> runs, Map<Long, BitSet> deleted) {
  /// Runs are ordered by batch, then shard. One task writes all of a batch in a shard, so the
  /// segment's id and the row settle the rest.
  private static final Comparator<PlacedRun> ORDER =
      Comparator.<PlacedRun, BatchIndex>comparing(placed -> placed.run().batch())
          .thenComparing(placed -> placed.segment().firstHash(), Long::compareUnsigned)
          .thenComparingLong(placed -> placed.segment().id())
          .thenComparingInt(placed -> placed.run().firstRow());

  record PlacedRun(SegmentInfo segment, SegmentInfo.Run run) {}

  static Commit of(List<SegmentInfo> segments) {
    List<PlacedRun> runs =
        segments.stream()
            .flatMap(segment -> segment.runs().stream().map(run -> new PlacedRun(segment, run)))
            .sorted(ORDER)
            .toList();
    return new Commit(List.copyOf(segments), tearsBatches(runs) ? inTurns(runs) : runs, Map.of());
  }

  private static boolean tearsBatches(List<PlacedRun> runs) {
    return IntStream.range(1, runs.size())
        .anyMatch(
            i ->
                runs.get(i).run().batch().equals(runs.get(i - 1).run().batch())
                    && runs.get(i).segment().firstHash() != runs.get(i - 1).segment().firstHash());
  }

  /// Batches that were split by hash order the rows only within each shard, and where they were cut
  /// may depend on timing. So the shards take turns with a morsel's worth of rows each.
  private static List<PlacedRun> inTurns(List<PlacedRun> runs) {
    record Piece(long turn, PlacedRun placed) {}
    List<Piece> pieces = new ArrayList<>();
    Map<Long, Long> rowsOfShard = new HashMap<>();
    for (PlacedRun placed : runs) {
      SegmentInfo.Run run = placed.run();
      long place =
          rowsOfShard.merge(placed.segment().firstHash(), (long) run.rowCount(), Long::sum)
              - run.rowCount();
      for (int done = 0; done < run.rowCount(); ) {
        long turn = (place + done) / MorselCutter.MORSEL_ROWS;
        int end = (int) Math.min((turn + 1) * MorselCutter.MORSEL_ROWS - place, run.rowCount());
        SegmentInfo.Run part = new SegmentInfo.Run(run.batch(), run.firstRow() + done, end - done);
        pieces.add(new Piece(turn, new PlacedRun(placed.segment(), part)));
        done = end;
      }
    }
    return pieces.stream()
        .sorted(
            Comparator.comparingLong(Piece::turn)
                .thenComparing(
                    piece -> piece.placed().segment().firstHash(), Long::compareUnsigned))
        .map(Piece::placed)
        .toList();
  }

  int liveRows(SegmentInfo segment) {
    BitSet gone = deleted.get(segment.id());
    return segment.rowCount() - (gone == null ? 0 : gone.cardinality());
  }

  Deletion allRows(SegmentInfo segment) {
    BitSet rows = new BitSet();
    rows.set(0, segment.rowCount());
    rows.andNot(deleted.getOrDefault(segment.id(), new BitSet(0)));
    return new Deletion(segment.id(), rows);
  }

  /// Carries out the deletions that concern this commit, and takes them out of the map. One with a
  /// row that is gone already stays in it.
  Commit without(Map<Long, BitSet> deletions) {
    Map<Long, BitSet> changed = null;
    for (SegmentInfo segment : segments) {
      BitSet rows = deletions.get(segment.id());
      BitSet earlier = deleted.get(segment.id());
      if (rows != null && (earlier == null || !earlier.intersects(rows))) {
        BitSet all = (BitSet) rows.clone();
        if (earlier != null) {
          all.or(earlier);
        }
        changed = changed == null ? new HashMap<>(deleted) : changed;
        changed.put(segment.id(), all);
        deletions.remove(segment.id());
      }
    }
    return changed == null ? this : new Commit(segments, runs, changed);
  }
}
