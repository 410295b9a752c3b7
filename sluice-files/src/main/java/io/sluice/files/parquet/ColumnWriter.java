package io.sluice.files.parquet;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.files.format.OutputFile;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// Collects one column of one row group, and encodes it as pages. For a list, a row here is a slot:
/// one element, or a whole list that is empty or NULL.
final class ColumnWriter {
  private static final int MAX_PAGE_ROWS = 10 * Chunk.MAX_ROWS;

  /// A page with more text than this gets fewer rows.
  private static final int PAGE_BYTES = 1 << 20;

  /// The definition levels of a list's slots. That of a NULL list is zero.
  private static final int EMPTY_LIST = 1;

  private static final int NULL_ELEMENT = 2;
  private static final int ELEMENT = 3;

  /// Added to the level of a slot that does not begin its list.
  private static final int CONTINUES = 4;

  private final StoredColumn column;
  private final Codec codec;
  private final Lease lease;

  /// Only the values that are not NULL.
  private final VectorBuilder values;

  /// Each row's definition level, from the first NULL on.
  private @Nullable ByteBuilder levels;

  private @Nullable VectorBuilder elements;
  private int rowCount;
  private @Nullable ByteBuilder encoded;
  private final Statistics statistics = new Statistics();
  private long unpackedBytes;
  private int dictionaryBytes;

  ColumnWriter(StoredColumn column, Codec codec, Lease lease, int expectedRows) {
    this.column = column;
    this.codec = codec;
    this.lease = lease;
    values = VectorBuilder.of(column.type(), lease, expectedRows);
  }

  void add(Vector vector, int count) {
    if (column.isList()) {
      addLists((TextVector) vector, count);
      return;
    }
    boolean[] nulls = vector.nulls();
    if (nulls == null) {
      values.append(vector, 0, count);
      appendLevels(1, count);
      return;
    }
    if (levels == null) {
      levels = new ByteBuilder(lease, rowCount + count);
      int earlierRows = rowCount;
      rowCount = 0;
      appendLevels(1, earlierRows);
    }
    Vector present = vector.withNulls(null);
    for (int start = 0, end = 0; start < count; start = end) {
      while (end < count && nulls[end] == nulls[start]) {
        end++;
      }
      appendLevels(nulls[start] ? 0 : 1, end - start);
      if (!nulls[start]) {
        values.append(present, start, end - start);
      }
    }
  }

  private void addLists(TextVector arrays, int count) {
    if (elements == null) {
      elements = VectorBuilder.of(column.type(), lease, Chunk.MAX_ROWS);
      levels = new ByteBuilder(lease, count);
    }
    ArrayCodec arrayCodec = ArrayCodec.of(SqlType.arrayOf(column.type()));
    for (int row = 0; row < count; row++) {
      elements.clear();
      if (arrays.isNull(row) || arrayCodec.read(arrays, row, elements) == 0) {
        appendLevels(arrays.isNull(row) ? 0 : EMPTY_LIST, 1);
      }
      Vector list = elements.build();
      Vector present = list.withNulls(null);
      for (int i = 0; i < elements.size(); i++) {
        appendLevels((list.isNull(i) ? NULL_ELEMENT : ELEMENT) + (i > 0 ? CONTINUES : 0), 1);
        if (!list.isNull(i)) {
          values.append(present, i, 1);
        }
      }
    }
  }

  /// Waits for [#writeTo] where the result depends on which row group comes first.
  void encode(MemoryAccount memory) {
    if (!column.isScaleUndecided()) {
      encodePages(memory);
    }
  }

  ColumnMetaData writeTo(OutputFile file, MemoryAccount memory) {
    ByteBuilder bytes = encoded != null ? encoded : encodePages(memory);
    long start = file.size();
    file.write(bytes);
    ColumnMetaData metadata =
        new ColumnMetaData(
            column.physicalType(),
            dictionaryBytes == 0
                ? List.of(Encoding.PLAIN, Encoding.RLE)
                : List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY),
            column.path(),
            codec.stored(),
            rowCount,
            unpackedBytes,
            bytes.length(),
            start + dictionaryBytes);
    metadata.setStatistics(statistics);
    return dictionaryBytes == 0 ? metadata : metadata.setDictionary_page_offset(start);
  }

  private void appendLevels(int level, int count) {
    if (levels != null) {
      Arrays.fill(levels.reserve(count), rowCount, rowCount + count, (byte) level);
      levels.setLength(rowCount + count);
    }
    rowCount += count;
  }

  private ByteBuilder encodePages(MemoryAccount memory) {
    ByteBuilder out = new ByteBuilder(lease, values.size());
    try (Lease work = memory.newLease()) {
      new Pages(work, out).writeAll();
    }
    encoded = out;
    return out;
  }

  /// What is needed only while the pages are made.
  private final class Pages {
    private final Type type = column.physicalType();
    private final Codec.Packer packer = codec.newPacker();
    private final ByteBuilder out;
    private final ByteBuilder page;
    private final ByteBuilder packed;
    private final Lease work;
    private int[] pageLevels;
    private final Vector stored;
    private final @Nullable Dictionary dictionary;

    Pages(Lease work, ByteBuilder out) {
      this.work = work;
      this.out = out;
      int pageRows = Math.min(rowCount, MAX_PAGE_ROWS);
      page = new ByteBuilder(work, pageRows * Long.BYTES);
      packed = new ByteBuilder(work, pageRows * Long.BYTES);
      pageLevels = work.ints(pageRows);
      stored = column.store(values.build(), values.size(), work);
      dictionary = type == Type.BOOLEAN ? null : Dictionary.of(stored, values.size(), work);
    }

    void writeAll() {
      statistics.setNull_count(rowCount - values.size());
      if (dictionary == null) {
        ColumnBounds.record(column, stored, values.size(), statistics);
      } else {
        ColumnBounds.record(column, dictionary.entries(), dictionary.size(), statistics);
        PlainEncoder.write(type, dictionary.entries(), 0, dictionary.size(), page);
        flush(
            new PageHeader()
                .setType(PageType.DICTIONARY_PAGE)
                .setDictionary_page_header(
                    new DictionaryPageHeader(dictionary.size(), Encoding.PLAIN)));
        dictionaryBytes = out.length();
      }
      for (int row = 0, value = 0; row < rowCount; ) {
        int rows = Math.min(rowCount - row, MAX_PAGE_ROWS);
        if (dictionary == null && stored instanceof TextVector text) {
          while (rows > 1
              && text.byteCount(value, Math.min(rows, values.size() - value)) > PAGE_BYTES) {
            rows /= 2;
          }
        }
        // A page ends where a list does.
        while (levels != null && row + rows < rowCount && levels.bytes()[row + rows] >= CONTINUES) {
          rows++;
        }
        int present = writeLevels(row, rows);
        writeValues(rows, value, value + present);
        row += rows;
        value += present;
      }
    }

    /// Returns how many of the rows have a value.
    private int writeLevels(int from, int count) {
      if (levels == null) {
        int start = startLevels();
        RleEncoder.writeRepeated(1, count, 1, page);
        endLevels(start);
        return count;
      }
      if (pageLevels.length < count) {
        work.free(pageLevels);
        pageLevels = work.ints(count);
      }
      byte[] bytes = levels.bytes();
      if (column.isList()) {
        for (int i = 0; i < count; i++) {
          pageLevels[i] = bytes[from + i] / CONTINUES;
        }
        writePageLevels(count, 1);
      }
      int valueLevel = column.isList() ? ELEMENT : 1;
      int present = 0;
      for (int i = 0; i < count; i++) {
        pageLevels[i] = bytes[from + i] % CONTINUES;
        present += pageLevels[i] == valueLevel ? 1 : 0;
      }
      writePageLevels(count, column.isList() ? 2 : 1);
      return present;
    }

    private void writePageLevels(int count, int bitWidth) {
      int start = startLevels();
      RleEncoder.write(pageLevels, 0, count, bitWidth, page);
      endLevels(start);
    }

    /// Leaves room for the length that goes before them.
    private int startLevels() {
      LittleEndian.appendInt(page, 0);
      return page.length();
    }

    private void endLevels(int start) {
      LittleEndian.putInt(page.bytes(), start - Integer.BYTES, page.length() - start);
    }

    private void writeValues(int rows, int from, int to) {
      if (dictionary == null) {
        PlainEncoder.write(type, stored, from, to, page);
      } else {
        int bitWidth = Integer.SIZE - Integer.numberOfLeadingZeros(dictionary.size() - 1 | 1);
        page.append(bitWidth);
        RleEncoder.write(dictionary.codes(), from, to, bitWidth, page);
      }
      Encoding encoding = dictionary == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
      flush(
          new PageHeader()
              .setType(PageType.DATA_PAGE)
              .setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE)));
    }

    private void flush(PageHeader header) {
      packer.compress(page, packed);
      header
          .setUncompressed_page_size(page.length())
          .setCompressed_page_size(packed.length())
          .setCrc(PageReader.checksum(packed.bytes(), 0, packed.length()));
      int start = out.length();
      Thrift.write(header, out);
      unpackedBytes += out.length() - start + page.length();
      out.append(packed.bytes(), 0, packed.length());
      page.setLength(0);
      packed.setLength(0);
    }
  }
}
