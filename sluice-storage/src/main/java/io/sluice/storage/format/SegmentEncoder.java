package io.sluice.storage.format;

import io.sluice.storage.ColumnSummary;
import io.sluice.storage.block.Block;
import io.sluice.storage.block.SegmentBlocks;
import java.lang.foreign.MemorySegment;
import java.util.function.IntFunction;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/// Lays a segment out: a header, its sections, a [Footer] that lists them, and a trailer.
public final class SegmentEncoder {
  private SegmentEncoder() {}

  /// @param summaries gives that of each column, or null to leave it out
  public static EncodedSegment encode(
      SegmentBlocks segment, IntFunction<@Nullable ColumnSummary> summaries) {
    FieldWriter header = new FieldWriter();
    header.putInt(Layout.MAGIC);

    Pieces pieces = new Pieces();
    pieces.add(header.buffer());

    FieldWriter footer = new FieldWriter();
    footer.putCount(Layout.VERSION);
    putShape(segment, footer);
    pieces.endSection(footer);
    Block[][] columns = segment.columns();
    for (Block[] column : columns) {
      pieces.add(ColumnEncoder.encode(column, pieces, footer));
      pieces.endSection(footer);
    }
    // Summaries lie together, so that planning reads few pages.
    for (int ordinal = 0; ordinal < columns.length; ordinal++) {
      ColumnSummary summary = summaries.apply(ordinal);
      if (summary != null) {
        pieces.add(SummaryCodec.encode(summary));
      }
      pieces.endSection(footer);
    }
    for (MemorySegment keyBlock : segment.keyBlocks().values()) {
      pieces.addData(keyBlock);
      pieces.endSection(footer);
    }

    footer.putInt(footer.length());
    CRC32C checksum = new CRC32C();
    checksum.update(footer.buffer());
    footer.putInt((int) checksum.getValue());
    pieces.add(footer.buffer());
    return pieces.finish((int) checksum.getValue());
  }

  private static void putShape(SegmentBlocks segment, FieldWriter footer) {
    int[] starts = segment.blockStarts();
    footer.putCount(starts.length - 1);
    for (int block = 1; block < starts.length; block++) {
      footer.putCount(starts[block] - starts[block - 1]);
    }
    footer.putCount(segment.columns().length);
    for (int ordinal = 0; ordinal < segment.columns().length; ordinal++) {
      footer.putSigned(segment.bounds()[2 * ordinal]);
      footer.putCount(segment.bounds()[2 * ordinal + 1] - segment.bounds()[2 * ordinal]);
    }
    footer.putCount(segment.keyBlocks().size());
    segment
        .keyBlocks()
        .forEach(
            (ordinals, block) -> {
              footer.putCount(ordinals.size());
              ordinals.forEach(footer::putCount);
              footer.putCount(block.byteSize());
            });
  }
}
