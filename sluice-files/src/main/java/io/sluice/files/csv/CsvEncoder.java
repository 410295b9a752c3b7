package io.sluice.files.csv;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.Compression;
import io.sluice.files.format.LineEncoder;
import io.sluice.files.format.OutputFile;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// Writes rows as PostgreSQL's COPY does. It keeps no state, so files share it.
final class CsvEncoder implements LineEncoder {
  private static final int ROWS_PER_BLOCK = 16 * Chunk.MAX_ROWS;

  private final Dialect dialect;
  private final Compression compression;
  private final List<String> header;
  private final byte[] nullText;
  private final TextForm[] forms;
  private final boolean[] mayNeedQuotes;
  private final boolean[] isSpecialInData;

  /// @param header the names to write first, if any
  CsvEncoder(
      Dialect dialect,
      List<String> header,
      List<SqlType> types,
      ZoneId zone,
      Compression compression) {
    this.compression = compression;
    this.dialect = dialect;
    this.header = header;
    nullText = dialect.nullText().getBytes(StandardCharsets.UTF_8);
    forms = types.stream().map(type -> TextForm.of(type, zone)).toArray(TextForm[]::new);
    boolean isUsual =
        Dialect.USUAL_DELIMITERS.indexOf(dialect.delimiter()) >= 0
            && (dialect.isText() || dialect.quote() == '"' && nullText.length == 0);
    mayNeedQuotes = new boolean[forms.length];
    for (int column = 0; column < forms.length; column++) {
      mayNeedQuotes[column] = !isUsual || types.get(column).lanes() == 0;
    }
    isSpecialInData = specialBytes(forms.length == 1 || header.isEmpty());
  }

  @Override
  public Compression compression() {
    return compression;
  }

  @Override
  public int rowsPerBlock() {
    return ROWS_PER_BLOCK;
  }

  @Override
  public void writeHeaderLine(ByteBuilder out) {
    boolean[] isSpecial = specialBytes(true);
    for (int column = 0; column < header.size(); column++) {
      int start = out.length();
      out.append(header.get(column));
      quoteIfNeeded(out, start, isSpecial);
      out.append(column == header.size() - 1 ? '\n' : dialect.delimiter());
    }
  }

  @Override
  public ByteBuilder newBuffer(Allocator allocator, int lineCount) {
    return new ByteBuilder(allocator, lineCount * Math.min(forms.length, 64) * 8);
  }

  @Override
  public void writeFooter(OutputFile file) {}

  /// Where no header shows a reader the delimiter, text must not suggest another one.
  private boolean[] specialBytes(boolean hidesOtherDelimiters) {
    boolean[] isSpecial = new boolean[256];
    IntStream.concat(
            IntStream.of('\n', '\r', dialect.delimiter(), dialect.quote()),
            (hidesOtherDelimiters ? Dialect.USUAL_DELIMITERS : "").chars())
        .forEach(special -> isSpecial[special] = true);
    return isSpecial;
  }

  @Override
  public void writeLine(Chunk chunk, int row, ByteBuilder out) {
    for (int column = 0; column < forms.length; column++) {
      Vector values = chunk.column(column);
      if (values.isNull(row)) {
        out.append(nullText, 0, nullText.length);
      } else {
        int start = out.length();
        forms[column].format(values, row, out);
        if (mayNeedQuotes[column]) {
          quoteIfNeeded(out, start, isSpecialInData);
        }
      }
      out.append(column == forms.length - 1 ? '\n' : dialect.delimiter());
    }
  }

  private void quoteIfNeeded(ByteBuilder out, int start, boolean[] isSpecial) {
    if (dialect.isText()) {
      Backslashes.escape(out, start, dialect.delimiter());
      return;
    }
    byte[] bytes = out.bytes();
    int end = out.length();
    boolean isNeeded = Arrays.equals(bytes, start, end, nullText, 0, nullText.length);
    for (int next = start; next < end; next++) {
      isNeeded |= isSpecial[bytes[next] & 0xFF];
    }
    // Bare, these could read as PostgreSQL's end of data and as a byte order mark.
    isNeeded |= end - start == 2 && bytes[start] == '\\' && bytes[start + 1] == '.';
    isNeeded |= end - start > 2 && bytes[start] == (byte) 0xEF && bytes[start + 1] == (byte) 0xBB;
    if (isNeeded) {
      quote(out, start);
    }
  }

  /// Quotes the bytes from `start` on, in place, working backwards.
  private void quote(ByteBuilder out, int start) {
    int end = out.length();
    int extra = 2;
    for (int next = start; next < end; next++) {
      extra += needsEscape(out.bytes()[next]) ? 1 : 0;
    }
    byte[] bytes = out.reserve(extra);
    out.setLength(end + extra);
    int written = end + extra;
    bytes[--written] = (byte) dialect.quote();
    for (int next = end - 1; next >= start; next--) {
      byte character = bytes[next];
      bytes[--written] = character;
      if (needsEscape(character)) {
        bytes[--written] = (byte) dialect.escape();
      }
    }
    bytes[start] = (byte) dialect.quote();
  }

  private boolean needsEscape(byte character) {
    return character == dialect.quote() || character == dialect.escape();
  }
}
