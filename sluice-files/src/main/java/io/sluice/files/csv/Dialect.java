package io.sluice.files.csv;

import io.sluice.data.text.Utf8;
import io.sluice.files.format.FileOptions;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// How records are spelled, with the searches that follow from it.
///
/// The searches load whole words, so arrays need [FileWindow#PADDING] after their last byte.
///
/// @param quote an ASCII character, or [#NONE]
/// @param isText whether it is PostgreSQL's text format, whose backslash stands in the quote's
///   place
/// @param isPostgres whether to follow the rules of PostgreSQL's COPY, where a quote opens anywhere
///   in a field. Otherwise one opens only at a field's start, and `5" nail` is plain text.
record Dialect(
    int delimiter, int quote, int escape, String nullText, boolean isPostgres, boolean isText) {
  static final int NONE = 256;

  /// The delimiters that are tried when none is given.
  static final String USUAL_DELIMITERS = "\t;,|";

  private static final long LOW_BITS = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  static Dialect of(FileOptions options, char usualDelimiter, boolean isPostgres) {

    if (options.keyword("format", "").equals("text")) {
      return text(options);
    }
    int delimiter = character("delimiter", delimiterOption(options), usualDelimiter);
    int quote = character("quote", options.text("quote"), '"');
    int escape = character("escape", options.text("escape"), quote);
    String nullText = Objects.requireNonNullElse(options.text("null", "nullstr"), "");
    if (delimiter == NONE || delimiter == quote) {
      throw FileOptions.invalid("delimiter", "a character other than the quote");
    }
    if (nullText.chars().anyMatch(c -> c == delimiter || c == quote || isLineBreak(c))) {
      throw FileOptions.invalid("null", "free of the delimiter, the quote and line breaks");
    }
    return new Dialect(
        delimiter, quote, escape == NONE ? quote : escape, nullText, isPostgres, false);
  }

  private static Dialect text(FileOptions options) {
    int delimiter = character("delimiter", delimiterOption(options), '\t');
    String nullText = Objects.requireNonNullElse(options.text("null", "nullstr"), "\\N");
    if (delimiter == NONE || Character.toString(delimiter).matches("[\\\\.a-z0-9]")) {
      throw FileOptions.invalid("delimiter", "a character that has no meaning after a backslash");
    }
    if (nullText.chars().anyMatch(c -> c == delimiter || isLineBreak(c))) {
      throw FileOptions.invalid("null", "free of the delimiter and line breaks");
    }
    return new Dialect(delimiter, '\\', '\\', nullText, true, true);
  }

  /// Whether a line break can be part of a field.
  boolean hasQuotes() {
    return quote != NONE && !isText;
  }

  static @Nullable String delimiterOption(FileOptions options) {
    return options.text("delimiter", "delim", "sep");
  }

  static boolean isLineBreak(int character) {
    return character == '\n' || character == '\r';
  }

  Dialect with(int otherDelimiter, int otherEscape) {
    return new Dialect(otherDelimiter, quote, otherEscape, nullText, isPostgres, isText);
  }

  /// The next quote or escape character, or `limit`.
  int nextQuoteOrEscape(byte[] bytes, int from, int limit) {
    long quotes = quote * LOW_BITS;
    long escapes = escape * LOW_BITS;
    for (int next = from; next < limit; next += Long.BYTES) {
      long word = Utf8.word(bytes, next);
      long found = zeroBytes(word ^ quotes) | zeroBytes(word ^ escapes);
      if (found != 0) {
        return Math.min(next + (Long.numberOfTrailingZeros(found) >>> 3), limit);
      }
    }
    return limit;
  }

  /// From inside quotes, the quote that closes them, or `limit`.
  int closingQuote(byte[] bytes, int from, int limit) {
    int next = nextQuoteOrEscape(bytes, from, limit);
    while (next < limit) {
      boolean isEscape = isEscape(bytes, next, limit);
      if (!isEscape && bytes[next] == quote) {
        break;
      }
      next = nextQuoteOrEscape(bytes, next + (isEscape ? 2 : 1), limit);
    }
    return next;
  }

  /// Whether a byte inside quotes makes the one after it plain text.
  boolean isEscape(byte[] bytes, int index, int limit) {
    return bytes[index] == escape
        && index + 1 < limit
        && (bytes[index + 1] == quote || bytes[index + 1] == escape);
  }

  /// Whether whole lines end inside quotes, given how they start.
  boolean endsInQuotes(byte[] bytes, int limit, boolean startsInQuotes) {
    int next = startsInQuotes ? closingQuote(bytes, 0, limit) : -1;
    while (next < limit) {
      next = nextQuoteOrEscape(bytes, next + 1, limit);
      if (next == limit) {
        return false;
      }
      boolean startsField =
          next == 0 || bytes[next - 1] == delimiter || isLineBreak(bytes[next - 1]);
      if (bytes[next] == quote && (isPostgres || startsField)) {
        next = closingQuote(bytes, next + 1, limit);
      }
    }
    return true;
  }

  /// Marks the first zero byte exactly, and perhaps others after it.
  private static long zeroBytes(long word) {
    return word - LOW_BITS & ~word & HIGH_BITS;
  }

  private static int character(String option, @Nullable String value, int fallback) {
    if (value == null || value.isEmpty()) {
      return value == null ? fallback : NONE;
    }
    String text = value.equals("\\t") ? "\t" : value;
    if (text.length() > 1 || text.charAt(0) > 127 || isLineBreak(text.charAt(0))) {
      throw FileOptions.invalid(option, "one ASCII character other than a line break");
    }
    return text.charAt(0);
  }
}
