package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.QueryContext;
import io.sluice.exec.spill.Claim;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Turns one task's states into [StatePage]s.
final class PageWriter {
  private static final int MIN_PAGE_ROWS = 2 * Chunk.MAX_ROWS;
  private static final long MAX_PAGE_TEXT_BYTES = 1 << 23;

  /// A page is made of staged rows by way of a third copy, so it is a small part of the claim.
  private static final int PAGES_PER_CLAIM = 16;

  /// The memory of pages that are read in the order of their partitions comes back in so many
  /// steps.
  private static final int SECTIONS = 4;

  private final StateLayout layout;
  private final Grouping grouping;
  private final Claim claim;
  private final List<Lease> sectionLeases;
  private final int[] endPartitions = new int[SECTIONS];
  private final Lease commonLease;
  private final Lease stagingLease;
  private final Lease work;
  private final List<StatePage> pages = new ArrayList<>();
  private @Nullable RowBuffer staged;
  private int maxRows;
  private long maxTextBytes;
  private long rowCount;

  PageWriter(Grouping grouping, Claim claim, QueryContext query) {
    this.grouping = grouping;
    layout = grouping.layout();
    this.claim = claim;
    sectionLeases = Stream.generate(query::newLease).limit(SECTIONS).toList();
    commonLease = query.newLease();
    stagingLease = query.newLease();
    work = query.newLease();
  }

  long rowCount() {
    return rowCount;
  }

  /// With the page that the staged rows will become.
  long heldBytes() {
    long bytes = commonLease.heldBytes() + 2 * stagingLease.heldBytes();
    for (Lease lease : sectionLeases) {
      bytes += lease.heldBytes();
    }
    return bytes;
  }

  void add(Chunk states) {
    RowBuffer buffer = staged;
    if (buffer == null) {
      buffer = startStaging();
    } else if (buffer.rowCount() + states.rowCount() > maxRows
        || buffer.textBytes() > maxTextBytes) {
      seal(buffer);
    }
    buffer.append(states);
    rowCount += states.rowCount();
  }

  /// The pages of all rows so far, good until [#close].
  List<StatePage> pages() {
    if (staged != null) {
      seal(staged);
      staged = null;
      stagingLease.close();
    }
    return pages;
  }

  /// Frees pages that have only rows of earlier partitions, which nobody may read again.
  void freeBefore(int partition) {
    for (int section = 0; section < SECTIONS; section++) {
      if (endPartitions[section] <= partition) {
        sectionLeases.get(section).close();
      }
    }
  }

  /// Forgets all rows. More may follow.
  void close() {
    freeBefore(StatePage.PARTITIONS);
    Arrays.fill(endPartitions, 0);
    commonLease.close();
    stagingLease.close();
    pages.clear();
    staged = null;
    rowCount = 0;
  }

  private RowBuffer startStaging() {
    long pageBytes = claim.fairBytes() / PAGES_PER_CLAIM;
    int rows =
        Math.clamp(
            pageBytes / Pieces.fixedBytes(layout.types()), MIN_PAGE_ROWS, StatePage.MAX_ROWS);
    // One short of a power of two, since text has one more offset than rows.
    maxRows = Integer.highestOneBit(rows) - 1;
    maxTextBytes = Math.min(pageBytes, MAX_PAGE_TEXT_BYTES);
    staged = new RowBuffer(layout.types(), stagingLease, maxRows);
    return staged;
  }

  private void seal(RowBuffer buffer) {
    List<StatePage> sections =
        StatePage.of(buffer.view(), grouping, sectionLeases, commonLease, work);
    for (int section = 0; section < sections.size(); section++) {
      endPartitions[section] =
          Math.max(endPartitions[section], sections.get(section).endPartition());
    }
    pages.addAll(sections);
    work.close();
    buffer.clear();
  }
}
