package io.sluice.files.parquet;

import io.sluice.data.memory.Allocator;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.InputFile;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.jspecify.annotations.Nullable;

/// Steps through the pages of a column chunk, holding one at a time.
final class PageReader implements AutoCloseable {
  private static final int WINDOW_BYTES = 128 << 10;
  private static final int MAX_PAGE_BYTES = (1 << 30) - FileWindow.PADDING;

  /// A page may unpack to more than this only if the footer agrees.
  private static final int TRUSTED_PAGE_BYTES = 8 << 20;

  private final FileWindow window;
  private final Codec.@Nullable Unpacker unpacker;
  private final long maxUnpackedBytes;

  PageReader(InputFile file, ColumnMetaData chunk, MemoryAccount memory) {
    long start = startOf(chunk);
    long length = chunk.total_compressed_size;
    Damage.check(
        start > 0 && length > 0 && length <= file.size() - start, "a column lies outside the file");
    unpacker = Codec.of(Damage.present(chunk.codec)).newUnpacker();
    maxUnpackedBytes =
        Math.clamp(chunk.total_uncompressed_size, TRUSTED_PAGE_BYTES, MAX_PAGE_BYTES);
    window = new FileWindow(file, start, start + length, WINDOW_BYTES, memory);
  }

  static long startOf(ColumnMetaData chunk) {
    return chunk.dictionary_page_offset > 0
        ? Math.min(chunk.data_page_offset, chunk.dictionary_page_offset)
        : chunk.data_page_offset;
  }

  PageHeader readHeader() {
    Damage.check(window.remaining() > 0, "a column ends before its rows do");
    return Thrift.read(new PageHeader(), window, "a page header");
  }

  /// The page as it is stored, good until the next header is read.
  ByteCursor readBody(PageHeader header) {
    int length = header.compressed_page_size;
    Damage.check(
        length >= 0 && length <= MAX_PAGE_BYTES && window.require(length),
        "a page runs past the end of its column");
    int start = window.position();
    window.setPosition(start + length);
    if (header.isSetCrc()) {
      Damage.check(checksum(window.bytes(), start, length) == header.crc, "a checksum is wrong");
    }
    return new ByteCursor(window.bytes(), start, start + length);
  }

  ByteCursor decompress(ByteCursor packed, long length, Allocator allocator) {
    if (unpacker == null || length == 0) {
      return packed.slice(length);
    }
    Damage.check(length > 0 && length <= maxUnpackedBytes, "a page's size is wrong");
    byte[] bytes = allocator.bytes((int) length + FileWindow.PADDING);
    int produced;
    try {
      produced =
          unpacker.decompress(
              packed.bytes(), packed.position(), packed.remaining(), bytes, (int) length);
    } catch (IOException | RuntimeException failure) {
      throw Damage.of("a page cannot be decompressed").causedBy(failure);
    }
    Damage.check(produced == length, "a page's size is wrong");
    return new ByteCursor(bytes, 0, produced);
  }

  static int checksum(byte[] bytes, int start, int length) {
    CRC32 crc = new CRC32();
    crc.update(bytes, start, length);
    return (int) crc.getValue();
  }

  @Override
  public void close() {
    window.close();
  }
}
