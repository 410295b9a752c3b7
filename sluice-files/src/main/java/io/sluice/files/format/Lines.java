package io.sluice.files.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.FileSet;
import io.sluice.plan.catalog.FileVersion;
import org.jspecify.annotations.Nullable;

/// Finds physical lines, which end in LF, CR or CR LF whether or not quotes are open.
public final class Lines {
  public static final int MAX_RECORD_BYTES = 60 << 20;
  private static final int STEP_BYTES = 8192;
  private static final int ROWS_PER_RANGE = 48 << 10;
  private static final int MIN_RANGE_BYTES = 64 << 10;

  /// With the rest of its last line, a range still fits an array of 4 MB.
  private static final int MAX_RANGE_BYTES = 4_000_000;

  /// Divides a text from `first` on into ranges of whole lines.
  public record Cuts(long first, long rangeBytes, int count) {
    /// A text that can only be read forward is one range.
    public Cuts(TextFile file, long first, long rangeBytes) {
      this(
          first,
          rangeBytes,
          file.isPlain() ? Math.toIntExact(Math.ceilDiv(file.end() - first, rangeBytes)) : 1);
    }

    /// Where a range starts. The one after the last starts at the text's end.
    public long start(TextFile file, int index) {
      if (index == count) {
        return file.end();
      }
      return index == 0 ? first : nextStart(file, first + index * rangeBytes - 1);
    }
  }

  /// Numbers the lines of a text, going forward.
  static final class Counter {
    private final TextFile file;
    private final byte[] bytes = new byte[16 * STEP_BYTES];
    private long position;
    private long line = 1;
    private byte previous;

    Counter(TextFile file) {
      this.file = file;
    }

    long lineOf(long offset) {
      for (int count = 1; position < offset && count > 0; position += count) {
        count = file.readUpTo(position, bytes, 0, (int) Math.min(bytes.length, offset - position));
        for (int i = 0; i < count; i++) {
          line += bytes[i] == '\r' || bytes[i] == '\n' && previous != '\r' ? 1 : 0;
          previous = bytes[i];
        }
      }
      return line;
    }
  }

  private Lines() {}

  /// The size of range that makes a good morsel.
  public static long rangeBytes(FileSet files) {
    long bytes = files.files().stream().mapToLong(FileVersion::size).sum();
    return Math.clamp(
        bytes / Math.max(files.estimatedRows(), 1) * ROWS_PER_RANGE,
        MIN_RANGE_BYTES,
        MAX_RANGE_BYTES);
  }

  public static long rangeCount(FileSet files) {
    long rangeBytes = rangeBytes(files);
    return files.files().stream()
        .mapToLong(
            file ->
                Compression.named(file.path()) == Compression.NONE
                    ? Math.ceilDiv(file.size(), rangeBytes)
                    : 1)
        .sum();
  }

  /// Names a byte's line for an error. Scans keep no count, so this reads the file up to there.
  public static String place(TextFile file, long offset) {
    return place(file, offset, null);
  }

  public static String place(TextFile file, long offset, @Nullable String column) {
    return "file \""
        + file.path()
        + "\", line "
        + new Counter(file).lineOf(offset)
        + (column == null ? "" : ", column \"" + column + '"');
  }

  public static SluiceException tooLong() {
    return new SluiceException(
        SqlState.PROGRAM_LIMIT_EXCEEDED,
        "a row is longer than " + (MAX_RECORD_BYTES >> 20) + " MB");
  }

  /// Where the text starts, after any byte order mark and so many lines.
  public static long textStart(TextFile file, int skippedLines) {
    String other = file.encoding().equals(UTF_8) ? otherFormat(file.firstBytes()) : null;
    if (other != null) {
      throw SluiceException.unsupported("reading " + other + " as text")
          .context("file \"" + file.path() + "\"")
          .hint("The option FORMAT names another format, and ENCODING another encoding.");
    }
    byte[] bytes = new byte[STEP_BYTES];
    long position = file.start();
    int left = skippedLines;
    byte previous = 0;
    for (int count;
        (left > 0 || previous == '\r')
            && (count = file.readUpTo(position, bytes, 0, bytes.length)) > 0; ) {
      for (int i = 0; i < count; i++, position++) {
        boolean endsPair = previous == '\r' && bytes[i] == '\n';
        if (left == 0 && !endsPair) {
          return position;
        }
        previous = bytes[i];
        left -= !endsPair && (previous == '\r' || previous == '\n') ? 1 : 0;
      }
    }
    return position;
  }

  /// In a plain text: the start of the line after the one that holds a byte, or the end.
  private static long nextStart(TextFile file, long offset) {
    byte[] bytes = new byte[STEP_BYTES + 1];
    for (long start = offset; start < file.end(); start += STEP_BYTES) {
      if (start - offset > MAX_RECORD_BYTES) {
        throw tooLong().context(place(file, offset));
      }
      int count = file.readUpTo(start, bytes, 0, bytes.length);
      for (int i = 0; i < Math.min(count, STEP_BYTES); i++) {
        if (bytes[i] == '\n' || bytes[i] == '\r') {
          boolean isPair = bytes[i] == '\r' && i + 1 < count && bytes[i + 1] == '\n';
          return start + i + (isPair ? 2 : 1);
        }
      }
    }
    return file.end();
  }

  private static @Nullable String otherFormat(String first) {
    if (first.startsWith("PK\003\004")) {
      return "a ZIP archive or workbook";
    }
    if (first.startsWith("PAR1\025")) {
      return "Parquet";
    }
    return first.contains("\0") ? "UTF-16 or binary data" : null;
  }
}
