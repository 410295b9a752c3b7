package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Lease;
import io.sluice.data.memory.MemoryAccount;
import io.sluice.files.format.FileWindow;
import io.sluice.files.format.Lines;
import io.sluice.files.format.TextFile;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/// Splits a file into records and fields, which stay where they lie in the buffer.
final class RecordReader implements AutoCloseable {

  private static final int MAX_FIELDS = 100_000;
  private static final int WINDOW_BYTES = 256 << 10;
  private static final String QUOTING_HINT =
      "Check the quotes, or set the QUOTE and ESCAPE options.";

  private final TextFile file;
  private final Dialect dialect;
  private final FileWindow window;
  private final Lease lease;
  private final FieldEnds fieldEnds;
  private final byte[] nullText;

  /// The start of a quoted field is complemented.
  private int[] starts = new int[64];

  private int[] ends = new int[64];
  private int fieldCount;

  /// Whether a field of the current record is more than plain text between two quotes.
  private boolean needsRewriting;

  RecordReader(TextFile file, long start, Dialect dialect, MemoryAccount memory) {
    this.file = file;
    this.dialect = dialect;
    nullText = dialect.nullText().getBytes(StandardCharsets.UTF_8);
    window = new FileWindow(file, start, file.end(), WINDOW_BYTES, memory);
    lease = memory.newLease();
    try {
      fieldEnds = new FieldEnds(dialect, lease);
    } catch (RuntimeException failure) {
      close();
      throw failure;
    }
  }

  /// Whether an error is about the spelling of a record, rather than the disk or memory.
  static boolean isMalformed(SluiceException failure) {
    return failure.state() == SqlState.BAD_COPY_FILE_FORMAT
        || failure.state() == SqlState.PROGRAM_LIMIT_EXCEEDED;
  }

  /// False only once the end has been met.
  boolean hasMore() {
    return window.remaining() > 0;
  }

  /// Where in the file the next record starts.
  long offset() {
    return window.offsetOf(window.position());
  }

  long offsetOf(int field) {
    return window.offsetOf(start(field));
  }

  byte[] bytes() {
    return window.bytes();
  }

  int fieldCount() {
    return fieldCount;
  }

  int start(int field) {
    return starts[field] ^ starts[field] >> 31;
  }

  int end(int field) {
    return ends[field];
  }

  boolean isQuoted(int field) {
    return starts[field] < 0;
  }

  boolean isNull(int field) {
    return ends[field] - starts[field] == nullText.length
        && !isQuoted(field)
        && (nullText.length == 0
            || Arrays.equals(bytes(), starts[field], ends[field], nullText, 0, nullText.length));
  }

  String text(int field) {
    return new String(bytes(), start(field), end(field) - start(field), StandardCharsets.UTF_8);
  }

  /// Forgets all but so many fields.
  void keepFields(int count) {
    fieldCount = count;
  }

  /// Replaces the fields with those of the next record. Returns their number, or 0 at the end.
  int next() {
    fieldCount = 0;
    int count = nextInBuffer();
    while (count == 0 && readMore()) {
      count = nextInBuffer();
    }
    return count;
  }

  /// Skips the rest of a record, when the reader was made at a line break inside its quotes.
  void skipQuotedRest() {
    readMore();
    window.bytes()[0] = (byte) dialect.quote();
    next();
  }

  /// Adds the next record's fields and returns their number, or 0 if it is not wholly read yet.
  int nextInBuffer() {
    byte[] bytes = window.bytes();
    int limit = window.limit();
    int next = window.position();
    if (next == limit) {
      return 0;
    }
    Dialect syntax = dialect;
    int field = fieldCount;
    boolean hasQuotes = false;
    needsRewriting = false;
    do {
      int start = next;
      if (bytes[next] != syntax.quote()) {
        next = fieldEnds.next(next);
      }
      if (bytes[next] == syntax.quote()) {
        needsRewriting |= next > start;
        next =
            syntax.isText()
                ? endOfEscapedField(bytes, next, limit)
                : endOfQuotedField(bytes, next, limit);
        start = ~start;
        hasQuotes = true;
      }
      if (field == starts.length) {
        growFields();
      }
      starts[field] = start;
      ends[field++] = next;
    } while (bytes[next++] == syntax.delimiter());
    if (next >= limit && !window.reachesEnd()) {
      return 0;
    }
    next += bytes[next - 1] == '\r' && bytes[next] == '\n' ? 1 : 0;
    window.setPosition(Math.min(next, limit));
    int first = fieldCount;
    fieldCount = field;
    if (hasQuotes) {
      removeQuotes(bytes, first);
    }
    return field - first;
  }

  private boolean readMore() {
    if (window.limit() - window.position() > Lines.MAX_RECORD_BYTES) {
      throw Lines.tooLong().hint(QUOTING_HINT).context(Lines.place(file, offset()));
    }
    boolean hasMore = window.readMore();
    // Every search stops here at the latest.
    window.bytes()[window.limit()] = '\n';
    fieldEnds.find(window.bytes(), window.limit() + 1);
    return hasMore;
  }

  /// Returns `limit` if the field may go on beyond it.
  private int endOfQuotedField(byte[] bytes, int firstQuote, int limit) {
    int next = firstQuote;
    do {
      int candidate = dialect.nextQuoteOrEscape(bytes, next + 1, limit);
      boolean isPlain = bytes[candidate] == dialect.quote() && bytes[candidate + 1] != bytes[next];
      int close = isPlain ? candidate : dialect.closingQuote(bytes, candidate, limit);
      if (close == limit) {
        if (window.reachesEnd()) {
          throw malformed("unterminated CSV quoted field", next);
        }
        return limit;
      }
      next = fieldEnds.next(close + 1);
      needsRewriting |= !isPlain || next > close + 1 || bytes[next] == dialect.quote();
      for (int after = close + 1; after < next && !dialect.isPostgres(); after++) {
        if (bytes[after] != ' ') {
          throw malformed("text follows the closing quote of a CSV field", close);
        }
      }
    } while (bytes[next] == dialect.quote());
    return next;
  }

  /// Returns `limit` if the field may go on beyond it.
  private int endOfEscapedField(byte[] bytes, int firstBackslash, int limit) {
    int next = firstBackslash;
    do {
      if (next + 1 == limit && !window.reachesEnd()) {
        return limit;
      }
      if (Dialect.isLineBreak(bytes[next + 1]) || bytes[next + 1] == '.') {
        throw new SluiceException(
                SqlState.BAD_COPY_FILE_FORMAT, "a backslash comes before a line break or a period")
            .context(Lines.place(file, window.offsetOf(next)))
            .hint("Write a backslash as \\\\, and a line break as \\n.");
      }
      next = fieldEnds.next(next + 2);
    } while (bytes[next] == '\\');
    return next;
  }

  /// The text for NULL counts as it was written, before its escapes are read.
  private void removeEscapes(byte[] bytes, int field) {
    starts[field] = start(field);
    if (!isNull(field)) {
      ends[field] = Backslashes.unescape(bytes, starts[field], ends[field]);
      starts[field] = ~starts[field];
    }
  }

  private void removeQuotes(byte[] bytes, int firstField) {
    for (int field = firstField; field < fieldCount; field++) {
      if (isQuoted(field) && dialect.isText()) {
        removeEscapes(bytes, field);
      } else if (isQuoted(field) && needsRewriting) {
        ends[field] = rewrite(bytes, start(field), ends[field]);
      } else if (isQuoted(field)) {
        starts[field] = ~(start(field) + 1);
        ends[field]--;
      }
    }
  }

  /// Drops quotes and escapes in place, and returns the new end.
  private int rewrite(byte[] bytes, int start, int end) {
    int kept = start;
    boolean isInQuotes = false;
    for (int next = start; next < end; ) {
      if (isInQuotes && dialect.isEscape(bytes, next, end)) {
        bytes[kept++] = bytes[++next];
      } else if (bytes[next] == dialect.quote()) {
        isInQuotes = !isInQuotes;
      } else {
        bytes[kept++] = bytes[next];
      }
      next++;
    }
    return kept;
  }

  private void growFields() {
    if (starts.length - fieldCount > MAX_FIELDS) {
      throw new SluiceException(
              SqlState.PROGRAM_LIMIT_EXCEEDED, "a CSV row has more than " + MAX_FIELDS + " fields")
          .context(Lines.place(file, offset()));
    }
    starts = Arrays.copyOf(starts, 2 * starts.length);
    ends = Arrays.copyOf(ends, starts.length);
  }

  private SluiceException malformed(String message, int index) {
    return new SluiceException(SqlState.BAD_COPY_FILE_FORMAT, message)
        .context(Lines.place(file, window.offsetOf(index)))
        .hint(QUOTING_HINT);
  }

  @Override
  public void close() {
    window.close();
    lease.close();
  }
}
