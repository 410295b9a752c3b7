package io.sluice.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.data.type.SqlType;
import io.sluice.exchange.BatchIndex;
import io.sluice.plan.catalog.Distribution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// What compaction costs and leaves over many commits. The segments have no data, only sizes.
class CompactionPolicyTest {
  private static final long MAX_BYTES = 64 << 20;

  private TableManifest manifest =
      TableManifest.empty(TestTable.define(new Distribution.RoundRobin(), SqlType.BIGINT));
  private long segmentCount;
  private long copiedRows;

  @ParameterizedTest
  @CsvSource({"1,1,60000", "1,3,20000", "300,1,10000", "5000,3,2000"})
  void aRowIsCopiedAFewTimesAndFewSegmentsStay(int rowsPerCommit, int nodes, int commits) {
    for (int commit = 1; commit <= commits; commit++) {
      manifest = manifest.append(List.of(segment(commit % nodes, rowsPerCommit, commit)));
      if (commit % 32 == 0) {
        compactAllThatIsDue();
      }
    }
    long rows = (long) rowsPerCommit * commits;
    assertThat(manifest.rowCount()).isEqualTo(rows);
    assertThat(copiedRows).isLessThan(8 * rows);
    assertThat((long) manifest.segments().size()).isLessThan(100L * nodes + rows / 30_000);
  }

  @Test
  void deletesCopyNoMoreThanAFewRowsEach() {
    IntStream.range(0, 8)
        .forEach(i -> manifest = manifest.append(List.of(segment(0, MorselCutter.MORSEL_ROWS, i))));
    long before = manifest.rowCount();
    Random random = new Random(3);
    for (int round = 0; round < 60; round++) {
      List<Deletion> deletions = new ArrayList<>();
      for (PlacedSegment segment : manifest.placedSegments()) {
        BitSet rows = new BitSet();
        random
            .ints(1 + segment.info().rowCount() / 20, 0, segment.info().rowCount())
            .forEach(rows::set);
        rows.andNot(segment.deleted());
        deletions.add(new Deletion(segment.id(), rows));
      }
      manifest = manifest.with(new ManifestEdit(deletions, List.of()));
      compactAllThatIsDue();
      assertThat(manifest.share(0).scannedRows()).isLessThan(manifest.rowCount() * 8 / 5);
    }
    assertThat(copiedRows).isLessThan(3 * (before - manifest.rowCount()));
  }

  private void compactAllThatIsDue() {
    while (true) {
      Optional<Stretch> due = new CompactionPolicy(manifest, 0, MAX_BYTES).due();
      if (due.isEmpty()) {
        return;
      }
      Rewrite rewrite = new Rewrite(manifest, due.get(), copy(due.get()));
      assertThat(rewrite.isGain()).isTrue();
      manifest = manifest.with(rewrite.editOf(manifest));
    }
  }

  /// As one task on each node would write it.
  private List<SegmentInfo> copy(Stretch stretch) {
    Map<Integer, List<SegmentInfo.Run>> open = new TreeMap<>();
    List<SegmentInfo> sealed = new ArrayList<>();
    int lane = 0;
    for (Span whole : manifest.spans(stretch.from(), stretch.to())) {
      int node = stretch.isScattered() ? 0 : whole.shard();
      int live = whole.clip(stretch.from(), stretch.to()).liveRows().cardinality();
      copiedRows += live;
      while (live > 0) {
        List<SegmentInfo.Run> runs = open.computeIfAbsent(node, _ -> new ArrayList<>());
        int filled = runs.isEmpty() ? 0 : runs.getLast().firstRow() + runs.getLast().rowCount();
        int taken = Math.min(live, MorselCutter.MORSEL_ROWS - filled);
        runs.add(new SegmentInfo.Run(new BatchIndex(lane++, 0), filled, taken));
        live -= taken;
        if (filled + taken == MorselCutter.MORSEL_ROWS) {
          sealed.add(segment(node, runs));
          open.remove(node);
        }
      }
    }
    open.forEach((node, runs) -> sealed.add(segment(node, runs)));
    return sealed;
  }

  private SegmentInfo segment(int node, int rows, int lane) {
    return segment(node, List.of(new SegmentInfo.Run(new BatchIndex(lane, 0), 0, rows)));
  }

  private SegmentInfo segment(int node, List<SegmentInfo.Run> runs) {
    int rows = runs.stream().mapToInt(SegmentInfo.Run::rowCount).sum();
    return new SegmentInfo(
        node, segmentCount++, 0, -1, rows, 8L * rows, runs, new SegmentInfo.InProcess());
  }
}
