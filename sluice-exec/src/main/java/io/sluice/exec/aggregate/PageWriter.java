package io.sluice.exec.aggregate;

import io.sluice.data.memory.Lease;
import io.sluice.data.vector.Chunk;
import io.sluice.exec.rows.RowBuffer;
import io.sluice.exec.spi.QueryContext;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Turns one task's states into [StatePage]s.
final class PageWriter {
  private static final long MAX_PAGE_TEXT_BYTES = 1 << 23;

  private final StateLayout layout;
  private final Lease pageLease;
  private final Lease stagingLease;
  private final Lease work;
  private final List<StatePage> pages = new ArrayList<>();
  private @Nullable RowBuffer staged;
  private long rowCount;

  PageWriter(StateLayout layout, QueryContext query) {
    this.layout = layout;
    pageLease = query.newLease();
    stagingLease = query.newLease();
    work = query.newLease();
  }

  long rowCount() {
    return rowCount;
  }

  void add(Chunk states) {
    RowBuffer buffer = staged;
    if (buffer == null) {
      buffer = new RowBuffer(layout.types(), stagingLease, StatePage.MAX_ROWS);
      staged = buffer;
    } else if (buffer.rowCount() + states.rowCount() > StatePage.MAX_ROWS
        || buffer.textBytes() > MAX_PAGE_TEXT_BYTES) {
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

  void close() {
    pageLease.close();
    stagingLease.close();
  }

  private void seal(RowBuffer buffer) {
    pages.add(StatePage.of(buffer.view(), layout.keyTypes(), pageLease, work));
    work.close();
    buffer.clear();
  }
}
