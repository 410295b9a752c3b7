package io.sluice.storage;

import static java.util.Objects.requireNonNull;

import io.sluice.exchange.BatchIndex;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Gives the runs that one statement wrote their positions in the table.
final class RunOrder {
  /// Runs are ordered by batch, then shard. One task writes all of a batch in a shard, so the
  /// segment's id and the row settle the rest.
  private static final Comparator<Part> ORDER =
      Comparator.<Part, BatchIndex>comparing(part -> part.run().batch())
          .thenComparing(part -> part.segment().firstHash(), Long::compareUnsigned)
          .thenComparingLong(part -> part.segment().id())
          .thenComparingInt(part -> part.run().firstRow());

  private record Part(SegmentInfo segment, SegmentInfo.Run run) {}

  private RunOrder() {}

  /// @param areReplicas whether each shard has all the rows, in one order
  static List<PlacedSegment> place(
      List<SegmentInfo> segments, long firstPosition, boolean areReplicas) {
    List<Part> parts = new ArrayList<>();
    segments.forEach(segment -> segment.runs().forEach(run -> parts.add(new Part(segment, run))));
    parts.sort(ORDER);
    Map<Long, List<PlacedSegment.Extent>> extents = new HashMap<>();
    Map<Integer, Long> rowsBefore = new HashMap<>();
    for (Part part : tearsBatches(parts) ? inTurns(parts) : parts) {
      SegmentInfo.Run run = part.run();
      long end =
          firstPosition
              + rowsBefore.merge(
                  areReplicas ? part.segment().shard() : 0, (long) run.rowCount(), Long::sum);
      extend(
          extents.computeIfAbsent(part.segment().id(), _ -> new ArrayList<>()),
          new PlacedSegment.Extent(end - run.rowCount(), run.firstRow(), run.rowCount()));
    }
    return segments.stream()
        .map(each -> new PlacedSegment(each, requireNonNull(extents.get(each.id())), new BitSet(0)))
        .toList();
  }

  private static void extend(List<PlacedSegment.Extent> extents, PlacedSegment.Extent next) {
    PlacedSegment.Extent last = extents.isEmpty() ? null : extents.getLast();
    if (last != null
        && last.end() == next.position()
        && last.firstRow() + last.rowCount() == next.firstRow()) {
      extents.set(
          extents.size() - 1,
          new PlacedSegment.Extent(
              last.position(), last.firstRow(), last.rowCount() + next.rowCount()));
    } else {
      extents.add(next);
    }
  }

  private static boolean tearsBatches(List<Part> parts) {
    return IntStream.range(1, parts.size())
        .anyMatch(
            i ->
                parts.get(i).run().batch().equals(parts.get(i - 1).run().batch())
                    && parts.get(i).segment().firstHash()
                        != parts.get(i - 1).segment().firstHash());
  }

  /// Batches that were split by hash order the rows only within each shard, and where they were cut
  /// may depend on timing. So the shards take turns with a morsel's worth of rows each.
  private static List<Part> inTurns(List<Part> parts) {
    record Piece(long turn, Part part) {}
    List<Piece> pieces = new ArrayList<>();
    Map<Long, Long> rowsOfShard = new HashMap<>();
    for (Part part : parts) {
      SegmentInfo.Run run = part.run();
      long place =
          rowsOfShard.merge(part.segment().firstHash(), (long) run.rowCount(), Long::sum)
              - run.rowCount();
      for (int done = 0; done < run.rowCount(); ) {
        long turn = (place + done) / MorselCutter.MORSEL_ROWS;
        int end = (int) Math.min((turn + 1) * MorselCutter.MORSEL_ROWS - place, run.rowCount());
        SegmentInfo.Run cut = new SegmentInfo.Run(run.batch(), run.firstRow() + done, end - done);
        pieces.add(new Piece(turn, new Part(part.segment(), cut)));
        done = end;
      }
    }
    return pieces.stream()
        .sorted(
            Comparator.comparingLong(Piece::turn)
                .thenComparing(piece -> piece.part().segment().firstHash(), Long::compareUnsigned))
        .map(Piece::part)
        .toList();
  }
}
