package io.sluice.cluster.coordination;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.engine.catalog.Delta;
import io.sluice.plan.catalog.CatalogEdit;
import io.sluice.plan.catalog.ColumnDefinition;
import io.sluice.plan.catalog.Distribution;
import io.sluice.plan.catalog.TableDefinition;
import io.sluice.storage.ManifestEdit;
import io.sluice.storage.PlacedSegment;
import io.sluice.storage.SegmentInfo;
import java.util.BitSet;
import java.util.List;
import java.util.Random;

/// Commits that each make a table, with one segment whose bytes travel in the log.
final class Commits {
  private Commits() {}

  static byte[] image(int id, int bytes) {
    byte[] image = new byte[bytes];
    new Random(id).nextBytes(image);
    return image;
  }

  static void commit(Term term, int id, int bytes) {
    TableDefinition table =
        new TableDefinition(
            id,
            "t" + id,
            List.of(new ColumnDefinition("a", SqlType.BIGINT, false)),
            new Distribution.RoundRobin());
    SegmentInfo segment =
        new SegmentInfo(0, id, 0, -1, 1, bytes, List.of(), new SegmentInfo.Image(image(id, bytes)));
    PlacedSegment placed =
        new PlacedSegment(segment, List.of(new PlacedSegment.Extent(0, 0, 1)), new BitSet());
    Delta delta =
        new Delta(
            id,
            List.of(new CatalogEdit.Create(table)),
            List.of(new Delta.Rows(id, new ManifestEdit(List.of(), List.of(placed)))));
    term.journal().write(List.of(delta), term.contents().version());
  }

  /// The ids of the commits that are there, once their bytes have been checked.
  static List<Integer> found(Term term) {
    return term.contents().version().segments().stream()
        .map(
            segment -> {
              assertThat(
                      segment
                          .home()
                          .equals(
                              new SegmentInfo.Image(
                                  image((int) segment.id(), (int) segment.bytes()))))
                  .isTrue();
              return (int) segment.id();
            })
        .toList();
  }
}
