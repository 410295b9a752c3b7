package io.sluice.storage.segment;

import io.sluice.data.error.SluiceException;
import io.sluice.storage.ColumnSummary;
import io.sluice.storage.block.Block;
import io.sluice.storage.format.ColumnDecoder;
import io.sluice.storage.format.Footer;
import io.sluice.storage.format.SummaryCodec;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A segment in the stored format. It reads nothing until it is opened, and verifies each section
/// once, before its first use. The [SegmentCache] decides how long it stays open.
public final class StoredSegment extends Segment {
  private final SegmentBytes source;
  private final SegmentCache cache;
  private final BitSet verifiedSections = new BitSet(0);
  private @Nullable Opened opened;
  private int viewCount;
  private boolean wasUsed;
  private boolean isClosed;

  /// What the segment has while it is open.
  private static final class Opened {
    final MemorySegment bytes;
    final Footer footer;
    final Block[] @Nullable [] columns;
    final @Nullable ColumnSummary[] summaries;
    long footerCharge;
    long columnCharge;

    Opened(MemorySegment bytes, Footer footer) {
      this.bytes = bytes;
      this.footer = footer;
      columns = new Block[footer.columnCount()][];
      summaries = new ColumnSummary[footer.columnCount()];
    }
  }

  public StoredSegment(SegmentBytes source, SegmentCache cache) {
    this.source = source;
    this.cache = cache;
  }

  /// Reads every byte, and raises XX001 unless all are as they were written.
  public static void verify(MemorySegment bytes, OptionalInt checksum, Footer.Damage damage) {
    try {
      Footer footer = Footer.read(bytes, checksum, damage);
      for (int section = 0; section < footer.sectionCount(); section++) {
        footer.verify(bytes, section, damage);
      }
    } catch (InternalError fault) {
      throw unreadable(fault, damage);
    }
  }

  @Override
  public SegmentView open() {
    cache.trim();
    Footer footer = pin().footer;
    return new SegmentView(
        this, footer.blockStarts(), footer.bounds(), new Block[footer.columnCount()][]);
  }

  @Override
  public ColumnSummary summary(int ordinal, Function<Block[], ColumnSummary> summarizer) {
    try (SegmentView view = open()) {
      ColumnSummary summary = knownSummary(ordinal);
      if (summary == null) {
        summary = summarizer.apply(view.column(ordinal));
        keepSummary(ordinal, summary);
      }
      return summary;
    } catch (InternalError fault) {
      throw unreadable(fault);
    }
  }

  @Override
  synchronized void close() {
    isClosed = true;
    closeSource();
  }

  @Override
  void free() {
    synchronized (this) {
      if (isClosed) {
        return;
      }
      close();
    }
    source.delete();
  }

  @Override
  synchronized Block[] column(int ordinal) {
    Opened open = opened();
    Block[] blocks = open.columns[ordinal];
    if (blocks != null) {
      return blocks;
    }
    verifyOnce(open.footer.directorySection(ordinal));
    verifyOnce(open.footer.dataSection(ordinal));
    ColumnDecoder.Column column =
        ColumnDecoder.decode(open.bytes, open.footer, ordinal, cache::intern);
    if (cache.tryCharge(column.heapBytes())) {
      open.columnCharge += column.heapBytes();
      open.columns[ordinal] = column.blocks();
    }
    return column.blocks();
  }

  @Override
  synchronized MemorySegment keyBlock(List<Integer> ordinals) {
    Opened open = opened();
    verifyOnce(open.footer.keySection(ordinals));
    return open.footer.keyBlock(open.bytes, ordinals);
  }

  @Override
  synchronized void closeView() {
    viewCount--;
  }

  @Override
  SluiceException unreadable(InternalError fault) {
    return unreadable(fault, source::damaged);
  }

  /// Gives up what is cheapest to get back: its mark of recent use, else its decoded columns, else
  /// its mapping.
  synchronized void age(boolean isShortOfMappings) {
    Opened open = opened;
    if (wasUsed || open == null) {
      wasUsed = false;
    } else if (viewCount == 0 && (isShortOfMappings || open.columnCharge == 0)) {
      closeSource();
    } else {
      Arrays.fill(open.columns, null);
      Arrays.fill(open.summaries, null);
      cache.refund(open.columnCharge);
      open.columnCharge = 0;
    }
  }

  private synchronized Opened pin() {
    if (opened == null && !isClosed) {
      openSource();
    }
    Opened open = opened();
    viewCount++;
    wasUsed = true;
    return open;
  }

  private void openSource() {
    try {
      MemorySegment bytes = source.open();
      Opened open = new Opened(bytes, Footer.read(bytes, source.checksum(), source::damaged));
      open.footerCharge = cache.tryCharge(open.footer.heapBytes()) ? open.footer.heapBytes() : 0;
      opened = open;
      cache.add(this, source);
    } catch (InternalError fault) {
      throw unreadable(fault);
    } finally {
      if (opened == null) {
        source.close();
      }
    }
  }

  private void closeSource() {
    if (opened != null) {
      cache.refund(opened.footerCharge + opened.columnCharge);
      cache.remove(this, source);
      opened = null;
      source.close();
    }
  }

  private Opened opened() {
    if (opened == null) {
      throw new IllegalStateException("the store is closed");
    }
    return opened;
  }

  private synchronized @Nullable ColumnSummary knownSummary(int ordinal) {
    Opened open = opened();
    int section = open.footer.summarySection(ordinal);
    MemorySegment stored = open.footer.slice(open.bytes, section);
    if (stored.byteSize() == 0) {
      return open.summaries[ordinal];
    }
    verifyOnce(section);
    return SummaryCodec.decode(stored);
  }

  private synchronized void keepSummary(int ordinal, ColumnSummary summary) {
    Opened open = opened();
    if (summary.rowCount() >= MIN_ROWS_TO_KEEP_SUMMARY
        && cache.tryCharge(summary.sketch().length)) {
      open.columnCharge += summary.sketch().length;
      open.summaries[ordinal] = summary;
    }
  }

  private void verifyOnce(int section) {
    if (!verifiedSections.get(section)) {
      Opened open = opened();
      source.checkLength();
      try {
        open.footer.verify(open.bytes, section, source::damaged);
      } catch (InternalError fault) {
        throw unreadable(fault);
      }
      verifiedSections.set(section);
    }
  }

  private static SluiceException unreadable(InternalError fault, Footer.Damage damage) {
    return damage.found("a part of it cannot be read").causedBy(fault);
  }
}
