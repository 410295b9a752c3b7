package io.sluice.files.csv;

import io.sluice.data.error.SluiceException;
import io.sluice.files.format.InputFile;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/// Finds physical lines, which end in LF, CR or CR LF whether or not quotes are open.
final class Lines {
  private static final int STEP_BYTES = 8192;

  private Lines() {}

  /// Names a byte's line for an error. Scans keep no count, so this reads the file up to there.
  static String place(InputFile file, long offset) {
    byte[] bytes = new byte[16 * STEP_BYTES];
    long line = 1;
    byte previous = 0;
    for (long start = 0; start < offset; start += bytes.length) {
      int count = (int) Math.min(bytes.length, offset - start);
      file.read(start, bytes, 0, count);
      for (int i = 0; i < count; i++) {
        line += bytes[i] == '\r' || bytes[i] == '\n' && previous != '\r' ? 1 : 0;
        previous = bytes[i];
      }
    }
    return "file \"" + file.path() + "\", line " + line;
  }

  /// The start of the line after the one that holds a byte, or the file's size.
  static long nextStart(InputFile file, long offset) {
    byte[] bytes = new byte[STEP_BYTES + 1];
    for (long start = offset; start < file.size(); start += STEP_BYTES) {
      if (start - offset > RecordReader.MAX_RECORD_BYTES) {
        throw RecordReader.tooLong().context(place(file, offset));
      }
      int count = (int) Math.min(bytes.length, file.size() - start);
      file.read(start, bytes, 0, count);
      for (int i = 0; i < Math.min(count, STEP_BYTES); i++) {
        if (Dialect.isLineBreak(bytes[i])) {
          boolean isPair = bytes[i] == '\r' && i + 1 < count && bytes[i + 1] == '\n';
          return start + i + (isPair ? 2 : 1);
        }
      }
    }
    return file.size();
  }

  /// Where the text starts, after any byte order mark and so many lines.
  static long textStart(InputFile file, int skippedLines) {
    byte[] bytes = new byte[(int) Math.min(file.size(), 8)];
    file.read(0, bytes, 0, bytes.length);
    String first = new String(bytes, StandardCharsets.ISO_8859_1);
    String other = otherFormat(first);
    if (other != null) {
      throw SluiceException.unsupported("reading " + other + " as CSV")
          .context("file \"" + file.path() + "\"")
          .hint("CSV must be uncompressed, with ENCODING UTF8. FORMAT names another format.");
    }
    long start = first.startsWith("\357\273\277") ? 3 : 0;
    for (int line = 0; line < skippedLines && start < file.size(); line++) {
      start = nextStart(file, start);
    }
    return start;
  }

  private static @Nullable String otherFormat(String first) {
    if (first.startsWith("\037\213") || first.startsWith("(\265/\375")) {
      return "compressed data";
    }
    if (first.startsWith("PK\003\004")) {
      return "a ZIP archive or workbook";
    }
    if (first.startsWith("PAR1\025")) {
      return "Parquet";
    }
    boolean isWide = first.startsWith("\377\376") || first.startsWith("\376\377");
    return isWide || first.contains("\0") ? "UTF-16 or binary data" : null;
  }
}
