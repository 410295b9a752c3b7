package io.sluice.storage.format;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;

/// The bytes of a segment in order, as views of the memory where they lie, cut into sections.
final class Pieces {
  private static final byte[] PADDING = new byte[Layout.ALIGNMENT];

  private final List<ByteBuffer> buffers = new ArrayList<>();
  private final CRC32C checksum = new CRC32C();
  private long size;
  private long sectionStart;

  void add(ByteBuffer piece) {
    buffers.add(piece);
    size += piece.remaining();
    checksum.update(piece.duplicate());
  }

  /// Adds what readers will use where it lies.
  void addData(MemorySegment data) {
    int padding = (int) (Layout.startOf(size, data.byteSize()) - size);
    if (padding > 0) {
      add(ByteBuffer.wrap(PADDING, 0, padding));
    }
    if (data.byteSize() > 0) {
      add(data.asByteBuffer());
    }
  }

  /// Lists what was added since the last section.
  void endSection(FieldWriter footer) {
    footer.putCount(size - sectionStart);
    if (size > sectionStart) {
      footer.putInt((int) checksum.getValue());
    }
    checksum.reset();
    sectionStart = size;
  }

  EncodedSegment finish(int segmentChecksum) {
    return new EncodedSegment(buffers, size, segmentChecksum);
  }
}
