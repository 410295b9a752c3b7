package io.sluice.files.parquet;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.data.memory.Scratch;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.rows.Rows;
import io.sluice.files.format.InputFile;
import java.util.Arrays;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// Reads one column of one row group into vectors, whatever the sizes of its pages. For a leaf of a
/// nested column, its rows are [Slots].
final class ColumnReader implements VectorReader, AutoCloseable {

  private final Leaf column;
  private final boolean isNested;
  private final Conversion conversion;
  private final PageReader pages;
  private final Scratch scratch;
  private final Lease chunkArrays;
  private final Lease pageArrays;
  private long rowsInLaterPages;
  private @Nullable Vector dictionary;
  private int dictionarySize;

  private int rowsInPage;
  private @Nullable RleDecoder levels;
  private @Nullable RleDecoder repetitionLevels;

  /// If it is nested, the levels of the rows last read.
  private int[] definitions = {};

  private int[] repetitions = {};
  private Encoding encoding = Encoding.PLAIN;
  private @Nullable ByteCursor body;

  /// These wait for the first value, since a page of NULLs may lack even their headers.
  private @Nullable RleDecoder codeDecoder;

  private @Nullable ValueDecoder valueDecoder;

  /// Joins the values of several pages.
  private @Nullable VectorBuilder joined;

  ColumnReader(
      InputFile file,
      Leaf column,
      boolean isNested,
      ColumnMetaData chunk,
      MemoryAccount memory,
      Scratch scratch) {
    Damage.check(chunk.type == column.element().type, "a column's type differs from the schema");
    this.column = column;
    this.isNested = isNested;
    this.scratch = scratch;
    conversion = column.requireConversion();
    rowsInLaterPages = chunk.num_values;
    chunkArrays = memory.newLease();
    pageArrays = memory.newLease();
    pages = new PageReader(file, chunk, memory);
  }

  @Override
  public Vector read(int rowCount) {
    return read(rowCount, Rows.all(), rowCount, scratch);
  }

  /// A whole page is passed without being unpacked.
  @Override
  public long skipSome(long rowCount) {
    if (rowsInPage == 0) {
      return readPage(rowCount);
    }
    int skipped = (int) Math.min(Math.min(rowCount, rowsInPage), Chunk.MAX_ROWS);
    var _ = read(skipped, Rows.all(), 1, scratch);
    return skipped;
  }

  @Override
  public Vector read(int rowCount, int[] selected, int count, Scratch unused) {
    if (isNested) {
      definitions = scratch.ints(rowCount);
      repetitions = scratch.ints(rowCount);
    }
    int[] flags = scratch.ints(rowCount);
    int[] codes = scratch.ints(rowCount);
    int valueCount = 0;
    // Null while every value so far is a code.
    Vector values = null;
    for (int row = 0; row < rowCount; ) {
      while (rowsInPage == 0) {
        readPage(0);
      }
      int rows = Math.min(rowsInPage, rowCount - row);
      int present = isNested ? readNestedLevels(flags, row, rows) : readLevels(flags, row, rows);
      if (present > 0) {
        if (usesDictionary() && values == null) {
          readCodes(codes, valueCount, present);
        } else if (present == rowCount && count < rowCount && hasPlainStrings()) {
          rowsInPage -= rows;
          return conversion
              .kernel()
              .apply(
                  PlainDecoder.readStrings(
                      requireNonNull(body), rowCount, selected, count, scratch),
                  count,
                  scratch);
        } else if (rows == rowCount) {
          values = readValues(present);
        } else {
          values = join(values == null, codes, valueCount, present);
        }
      }
      valueCount += present;
      rowsInPage -= rows;
      row += rows;
    }
    if (valueCount < rowCount) {
      values = spread(values, codes, valueCount, flags, rowCount);
    }
    if (values != null) {
      return count == rowCount ? values : values.gather(selected, count, scratch);
    }
    for (int i = 0; count < rowCount && i < count; i++) {
      codes[i] = codes[selected[i]];
    }
    return lookUp(codes, count);
  }

  int definition(int row) {
    return definitions[row];
  }

  int repetition(int row) {
    return repetitions[row];
  }

  @Override
  public void close() {
    pages.close();
    pageArrays.close();
    chunkArrays.close();
  }

  /// Writes 1 for each row that has a value and 0 for the others, and returns the values' number.
  private int readLevels(int[] flags, int from, int count) {
    if (levels == null || levels.skipRepeated(1, count)) {
      Arrays.fill(flags, from, from + count, 1);
      return count;
    }
    levels.read(flags, from, count);
    int present = 0;
    int allBits = 0;
    for (int row = from; row < from + count; row++) {
      present += flags[row];
      allBits |= flags[row];
    }
    Damage.check(allBits <= 1, "a definition level is too large");
    return present;
  }

  private int readNestedLevels(int[] flags, int from, int count) {
    readOrZero(repetitionLevels, repetitions, from, count);
    readOrZero(levels, definitions, from, count);
    int valueLevel = column.valueLevel();

    int present = 0;
    boolean areValid = true;
    for (int row = from; row < from + count; row++) {
      flags[row] = definitions[row] == valueLevel ? 1 : 0;
      present += flags[row];
      areValid &=
          definitions[row] <= valueLevel
              && repetitions[row] <= Math.min(column.repeats(), definitions[row]);
    }
    Damage.check(areValid, "a level is too large");
    return present;
  }

  private static void readOrZero(@Nullable RleDecoder decoder, int[] out, int from, int count) {
    if (decoder == null) {
      Arrays.fill(out, from, from + count, 0);
    } else {
      decoder.read(out, from, count);
    }
  }

  /// Puts values, or codes if there are no values, at the rows that are not NULL.
  private Vector spread(
      @Nullable Vector values, int[] codes, int valueCount, int[] flags, int rowCount) {
    boolean[] nulls = scratch.booleans(rowCount);
    int[] positions = scratch.ints(rowCount);
    for (int row = 0, next = 0; row < rowCount; row++) {
      nulls[row] = flags[row] == 0;
      positions[row] = (values == null ? codes[next] : next) & -flags[row];
      next += flags[row];
    }
    Vector source = values != null ? values : dictionary;
    if (source == null || valueCount == 0) {
      source = Values.repeat(conversion.type(), null, 1);
    }
    return source.gather(positions, rowCount, scratch).withNulls(nulls);
  }

  private Vector join(boolean isFirst, int[] codes, int earlierCount, int count) {
    if (joined == null) {
      joined = VectorBuilder.of(conversion.type(), chunkArrays, Chunk.MAX_ROWS);
    }
    int mark = scratch.mark();
    if (isFirst) {
      joined.clear();
      if (earlierCount > 0) {
        joined.append(lookUp(codes, earlierCount), 0, earlierCount);
      }
    }
    joined.append(readValues(count), 0, count);
    scratch.release(mark);
    return joined.build();
  }

  private Vector readValues(int count) {
    if (usesDictionary()) {
      int[] codes = scratch.ints(count);
      readCodes(codes, 0, count);
      return lookUp(codes, count);
    }
    if (valueDecoder == null) {
      valueDecoder = ValueDecoders.of(encoding, column.element(), requireNonNull(body), pageArrays);
    }
    return conversion.kernel().apply(valueDecoder.read(count, scratch), count, scratch);
  }

  private void readCodes(int[] codes, int from, int count) {
    if (codeDecoder == null) {
      ByteCursor input = requireNonNull(body);
      codeDecoder = new RleDecoder(input, input.readByte());
    }
    codeDecoder.read(codes, from, count);
    int last = dictionarySize - 1;
    int signs = 0;
    for (int i = from; i < from + count; i++) {
      signs |= codes[i] | last - codes[i];
    }
    Damage.check(signs >= 0, "a code is not in the dictionary");
  }

  private Vector lookUp(int[] codes, int count) {
    return requireNonNull(dictionary).gather(codes, count, scratch);
  }

  private boolean hasPlainStrings() {
    return encoding == Encoding.PLAIN && column.element().type == Type.BYTE_ARRAY;
  }

  private boolean usesDictionary() {
    return encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
  }

  /// Passes the page instead if it has at most so many rows, and returns the rows passed.
  private int readPage(long maxRowsToPass) {
    pageArrays.close();
    PageHeader header = pages.readHeader();
    int rows =
        header.type == PageType.DATA_PAGE
            ? Damage.present(header.data_page_header).num_values
            : header.type == PageType.DATA_PAGE_V2
                ? Damage.present(header.data_page_header_v2).num_values
                : 0;
    ByteCursor stored = pages.readBody(header);
    if (rows > 0 && rows <= maxRowsToPass) {
      rowsInLaterPages -= rows;
      return rows;
    }
    switch (Damage.present(header.type)) {
      case DICTIONARY_PAGE -> readDictionary(header, stored);
      case DATA_PAGE -> startPageV1(header, stored);
      case DATA_PAGE_V2 -> startPageV2(header, stored);
      case INDEX_PAGE -> {}
    }
    return 0;
  }

  private void startPageV1(PageHeader header, ByteCursor stored) {
    DataPageHeader page = Damage.present(header.data_page_header);
    ByteCursor input = pages.decompress(stored, header.uncompressed_page_size, pageArrays);
    repetitionLevels =
        Levels.ofPageV1(
            page.repetition_level_encoding, input, column.repeats(), page.num_values, pageArrays);
    levels =
        Levels.ofPageV1(
            page.definition_level_encoding,
            input,
            column.valueLevel(),
            page.num_values,
            pageArrays);
    startValues(page.num_values, page.encoding, input);
  }

  private void startPageV2(PageHeader header, ByteCursor stored) {
    DataPageHeaderV2 page = Damage.present(header.data_page_header_v2);
    int start = stored.position();
    repetitionLevels =
        Levels.of(stored.slice(page.repetition_levels_byte_length), column.repeats());
    levels = Levels.of(stored.slice(page.definition_levels_byte_length), column.valueLevel());
    long length = (long) header.uncompressed_page_size - (stored.position() - start);
    startValues(
        page.num_values,
        page.encoding,
        page.is_compressed ? pages.decompress(stored, length, pageArrays) : stored);
  }

  private void startValues(int rowCount, @Nullable Encoding valueEncoding, ByteCursor input) {
    Damage.check(rowCount >= 0 && rowCount <= rowsInLaterPages, "a page has too many rows");
    rowsInLaterPages -= rowCount;
    rowsInPage = rowCount;
    encoding = Damage.present(valueEncoding);
    body = input;
    codeDecoder = null;
    valueDecoder = null;
  }

  private void readDictionary(PageHeader header, ByteCursor stored) {
    Damage.check(dictionary == null, "a dictionary is misplaced");
    DictionaryPageHeader page = Damage.present(header.dictionary_page_header);
    if (page.encoding != Encoding.PLAIN && page.encoding != Encoding.PLAIN_DICTIONARY) {
      throw SluiceException.unsupported("Parquet encoding " + page.encoding + " for a dictionary");
    }
    ByteCursor input = pages.decompress(stored, header.uncompressed_page_size, pageArrays);
    dictionarySize = page.num_values;
    Damage.check(dictionarySize >= 0, "a dictionary's size is negative");
    Vector entries = new PlainDecoder(column.element(), input).read(dictionarySize, chunkArrays);
    entries = conversion.kernel().apply(entries, dictionarySize, chunkArrays);
    dictionary =
        entries instanceof TextVector text
            ? SharedEntries.of(text, dictionarySize, scratch)
            : entries;
  }
}
