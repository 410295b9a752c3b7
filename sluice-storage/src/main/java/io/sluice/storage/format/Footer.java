package io.sluice.storage.format;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/// The shape of a stored segment, and the place and checksum of each of its sections. The sections
/// leave no gaps, so every byte is under one checksum.
public final class Footer {
  /// Makes the error for a segment whose bytes are not those that were written.
  public interface Damage {
    SluiceException found(String symptom);
  }

  private static final int HEADER_SECTION = 0;
  private static final int CHECKED_BYTES_AT_ONCE = 32 << 10;

  private record KeyBlock(int section, long bytes) {}

  private final int[] blockStarts;
  private final long[] bounds;
  private final Map<List<Integer>, KeyBlock> keyBlocks = new HashMap<>();
  private final long[] sectionStarts;
  private final int[] checksums;

  private Footer(FieldReader in) {
    blockStarts = new int[in.getSmallCount() + 1];
    for (int block = 1; block < blockStarts.length; block++) {
      blockStarts[block] = blockStarts[block - 1] + in.getSmallCount();
    }
    bounds = new long[2 * in.getSmallCount()];
    for (int at = 0; at < bounds.length; at += 2) {
      bounds[at] = in.getSigned();
      bounds[at + 1] = bounds[at] + in.getCount();
    }
    int sectionCount = summarySection(columnCount());
    for (int left = in.getSmallCount(); left > 0; left--) {
      List<Integer> ordinals = Stream.generate(in::getSmallCount).limit(in.getCount()).toList();
      keyBlocks.put(ordinals, new KeyBlock(sectionCount++, in.getCount()));
    }
    sectionStarts = new long[sectionCount + 1];
    checksums = new int[sectionCount];
    for (int section = 0; section < sectionCount; section++) {
      long bytes = in.getCount();
      sectionStarts[section + 1] = sectionStarts[section] + bytes;
      checksums[section] = bytes == 0 ? 0 : in.getInt();
    }
  }

  /// Verifies the footer and the header, and reads nothing else.
  ///
  /// @param checksum what the segment must have, if that is known
  public static Footer read(MemorySegment segment, OptionalInt checksum, Damage damage) {
    long end = segment.byteSize() - Layout.TRAILER_BYTES;
    if (end < Layout.HEADER_BYTES) {
      throw damage.found("it is too short for a segment");
    }
    FieldReader trailer = new FieldReader(segment.asSlice(end));
    long length = Integer.toUnsignedLong(trailer.getInt());
    int stated = trailer.getInt();
    if (length > end
        || checksumOf(segment.asSlice(end - length, length + Integer.BYTES)) != stated) {
      throw damage.found("its footer does not match its checksum");
    }
    if (stated != checksum.orElse(stated)) {
      throw damage.found("it holds another segment than the database expects");
    }
    FieldReader in = new FieldReader(segment.asSlice(end - length, length));
    long version = in.getCount();
    if (version != Layout.VERSION) {
      throw damage.found(
          "it has segment format %d, and this version of Sluice reads format %d"
              .formatted(version, Layout.VERSION));
    }
    Footer footer = new Footer(in);
    if (footer.start(footer.sectionCount()) != end - length) {
      throw damage.found("its sections do not fill it");
    }
    footer.verify(segment, HEADER_SECTION, damage);
    return footer;
  }

  /// Reads the whole section.
  public void verify(MemorySegment segment, int section, Damage damage) {
    if (checksumOf(slice(segment, section)) != checksums[section]) {
      throw damage.found(
          "bytes %d to %d do not match their checksum"
              .formatted(start(section), start(section + 1) - 1));
    }
  }

  /// The first row of each block, and then the row count.
  public int[] blockStarts() {
    return blockStarts;
  }

  /// As `SegmentBlocks.bounds`.
  public long[] bounds() {
    return bounds;
  }

  public int columnCount() {
    return bounds.length / 2;
  }

  public int sectionCount() {
    return checksums.length;
  }

  public int dataSection(int ordinal) {
    return 1 + 2 * ordinal;
  }

  public int directorySection(int ordinal) {
    return 2 + 2 * ordinal;
  }

  /// It is empty when the summary was left out.
  public int summarySection(int ordinal) {
    return 1 + 2 * columnCount() + ordinal;
  }

  public int keySection(List<Integer> ordinals) {
    return keyBlock(ordinals).section();
  }

  /// The block without the padding before it.
  public MemorySegment keyBlock(MemorySegment segment, List<Integer> ordinals) {
    KeyBlock block = keyBlock(ordinals);
    return segment.asSlice(start(block.section() + 1) - block.bytes(), block.bytes());
  }

  public MemorySegment slice(MemorySegment segment, int section) {
    return segment.asSlice(start(section), start(section + 1) - start(section));
  }

  /// About what this object takes.
  public long heapBytes() {
    return 256 + 4L * blockStarts.length + 8L * bounds.length + 12L * checksums.length;
  }

  long start(int section) {
    return sectionStarts[section];
  }

  private KeyBlock keyBlock(List<Integer> ordinals) {
    return requireNonNull(keyBlocks.get(ordinals), "the segment has no such key");
  }

  /// The bytes are copied first: the JVM survives an unreadable page of a mapping in a copy, but
  /// not in its checksum routine.
  private static int checksumOf(MemorySegment bytes) {
    CRC32C checksum = new CRC32C();
    byte[] copy = new byte[(int) Math.min(bytes.byteSize(), CHECKED_BYTES_AT_ONCE)];
    for (long offset = 0; offset < bytes.byteSize(); offset += copy.length) {
      int count = (int) Math.min(copy.length, bytes.byteSize() - offset);
      MemorySegment.copy(bytes, ValueLayout.JAVA_BYTE, offset, copy, 0, count);
      checksum.update(copy, 0, count);
    }
    return (int) checksum.getValue();
  }
}
