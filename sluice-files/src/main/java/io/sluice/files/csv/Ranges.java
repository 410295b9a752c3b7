package io.sluice.files.csv;

import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.Lines;
import io.sluice.files.format.TextFile;
import java.util.Arrays;

/// Cuts a file's data into ranges of whole lines, and knows exactly which start inside quotes.
///
/// At a line's start, quotes are either open or not. So each range is scanned for how it ends in
/// both cases, in parallel, and a walk over those results settles every start. A range is scanned
/// only when the one after it is read. Thread-safe.
final class Ranges {
  private final Lines.Cuts cuts;
  private final Dialect dialect;
  private final MemoryAccount memory;
  private final Range[] ranges;

  Ranges(Lines.Cuts cuts, Dialect dialect, MemoryAccount memory) {
    this.cuts = cuts;
    this.dialect = dialect;
    this.memory = memory;
    ranges = new Range[cuts.count()];
    Arrays.setAll(ranges, Range::new);
  }

  int count() {
    return ranges.length;
  }

  long start(TextFile file, int index) {
    return cuts.start(file, index);
  }

  boolean startsInQuotes(TextFile file, int index) {
    if (index == 0 || !dialect.hasQuotes()) {
      return false;
    }
    // This task's share of the scanning comes first, so that it never waits with work to do.
    ranges[index - 1].scan(file);
    int known = index;
    while (ranges[known].start == Start.UNKNOWN) {
      known--;
    }
    for (; known < index; known++) {
      ranges[known + 1].start = ranges[known].end(file);
    }
    return ranges[index].start == Start.IN_QUOTES;
  }

  private enum Start {
    UNKNOWN,
    AT_RECORD,
    IN_QUOTES
  }

  private final class Range {
    private final int index;
    private volatile Start start;
    private boolean isScanned;
    private boolean opensQuotes;
    private boolean keepsQuotesOpen;

    Range(int index) {
      this.index = index;
      start = index == 0 ? Start.AT_RECORD : Start.UNKNOWN;
    }

    synchronized Start end(TextFile file) {
      scan(file);
      boolean isInQuotes = start == Start.IN_QUOTES ? keepsQuotesOpen : opensQuotes;
      return isInQuotes ? Start.IN_QUOTES : Start.AT_RECORD;
    }

    synchronized void scan(TextFile file) {
      if (isScanned) {
        return;
      }
      long from = start(file, index);
      int length = (int) (start(file, index + 1) - from);
      try (Lease lease = memory.newLease()) {
        byte[] bytes = lease.bytes(length + FileWindow.PADDING);
        file.readUpTo(from, bytes, 0, length);
        opensQuotes = start != Start.IN_QUOTES && dialect.endsInQuotes(bytes, length, false);
        keepsQuotesOpen = start != Start.AT_RECORD && dialect.endsInQuotes(bytes, length, true);
      }
      isScanned = true;
    }
  }
}
