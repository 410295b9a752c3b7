package io.sluice.files.csv;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.Compression;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.LineEncoder;
import io.sluice.files.format.OutputFile;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Writes rows as PostgreSQL's COPY does. It keeps no state, so files share it.
final class CsvEncoder implements LineEncoder {
  private static final int SEARCH_STEP = 1024;
  private static final int ROWS_PER_BLOCK = 16 * Chunk.MAX_ROWS;

  private final Dialect dialect;
  private final Compression compression;
  private final List<String> header;
  private final byte[] nullText;
  private final TextForm[] forms;
  private final boolean[] mayNeedQuotes;
  private final boolean[] isSpecialInData;

  /// With the bytes that matter only in some places, or to the text format.
  private final boolean[] isSuspectInData;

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
    isSuspectInData =
        dialect.isText() ? new boolean[isSpecialInData.length] : isSpecialInData.clone();
    Arrays.fill(isSuspectInData, 0, '\r' + 1, true);
    IntStream.of('\\', 0xEF, dialect.delimiter())
        .forEach(suspect -> isSuspectInData[suspect] = true);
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
    writeLine(chunk, row, mayNeedQuotes, out);
  }

  /// Most columns of text need no quotes at all, which one search of their bytes shows.
  @Override
  public void writeLines(Chunk chunk, ByteBuilder out, int @Nullable [] ends) {
    boolean[] isInDoubt = mayNeedQuotes.clone();
    for (int column = 0; column < forms.length; column++) {
      TypeKind kind = forms[column].type().kind();
      if (kind == TypeKind.TEXT || kind == TypeKind.VARCHAR) {
        isInDoubt[column] = !isBare((TextVector) chunk.column(column), chunk.rowCount());
      }
    }
    for (int row = 0; row < chunk.rowCount(); row++) {
      writeLine(chunk, row, isInDoubt, out);
      if (ends != null) {
        ends[row + 1] = out.length();
      }
    }
  }

  private boolean isBare(TextVector text, int rowCount) {
    int entryCount = text.codes() == null ? rowCount : text.entries().count();
    if (entryCount > rowCount) {
      return false;
    }
    int[] offsets = text.entries().offsets();
    byte[] bytes = text.bytes();
    boolean isSuspect = false;
    for (int entry = 0; entry < entryCount && !dialect.isText(); entry++) {
      isSuspect |= offsets[entry + 1] - offsets[entry] == nullText.length;
    }
    for (int start = offsets[0], last = offsets[entryCount];
        start < last && !isSuspect;
        start += SEARCH_STEP) {
      for (int next = start, end = Math.min(start + SEARCH_STEP, last); next < end; next++) {
        isSuspect |= isSuspectInData[bytes[next] & isSuspectInData.length - 1];
      }
    }
    return !isSuspect;
  }

  private void writeLine(Chunk chunk, int row, boolean[] isInDoubt, ByteBuilder out) {
    for (int column = 0; column < forms.length; column++) {
      Vector values = chunk.column(column);
      if (values.isNull(row)) {
        out.append(nullText, 0, nullText.length);
      } else {
        int start = out.length();
        forms[column].format(values, row, out);
        if (isInDoubt[column]) {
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
    boolean isNeeded =
        end - start == nullText.length
            && Arrays.equals(bytes, start, end, nullText, 0, nullText.length);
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
    for (int next = start;
        (next = dialect.nextQuoteOrEscape(out.reserve(FileWindow.PADDING), next, end)) < end;
        next++) {
      extra++;
    }
    byte[] bytes = out.reserve(extra);
    out.setLength(end + extra);
    int written = end + extra;
    bytes[--written] = (byte) dialect.quote();
    int next = end - 1;
    for (; written > next + 2; next--) {
      byte character = bytes[next];
      bytes[--written] = character;
      if (needsEscape(character)) {
        bytes[--written] = (byte) dialect.escape();
      }
    }
    System.arraycopy(bytes, start, bytes, start + 1, next + 1 - start);
    bytes[start] = (byte) dialect.quote();
  }

  private boolean needsEscape(byte character) {
    return character == dialect.quote() || character == dialect.escape();
  }
}
