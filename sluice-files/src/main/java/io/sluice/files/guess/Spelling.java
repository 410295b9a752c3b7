package io.sluice.files.guess;

import io.sluice.data.vector.ByteBuilder;

/// A way to write numbers or dates, which can be turned into the one that SQL reads.
public enum Spelling {
  PLAIN,
  /// `1.234,5`.
  DECIMAL_COMMA,
  /// Dates that need no order to be known, such as `2024/1/5` and `5 Jan 2024`.
  EVIDENT_DATE,
  DAY_FIRST,
  MONTH_FIRST;

  public enum Outcome {
    UNCHANGED,
    CERTAIN,
    /// A comma that may set off thousands, or a year without its century.
    DOUBTFUL
  }

  /// Replaces the contents of `out`, unless the value is not spelled this way.
  public Outcome rewrite(byte[] bytes, int start, int end, ByteBuilder out) {
    out.setLength(0);
    return switch (this) {
      case PLAIN -> Outcome.UNCHANGED;
      case DECIMAL_COMMA -> rewriteNumber(bytes, start, end, out);
      case EVIDENT_DATE, DAY_FIRST, MONTH_FIRST ->
          new WrittenDate(bytes, start, end).rewrite(this, out);
    };
  }

  private static Outcome rewriteNumber(byte[] bytes, int start, int end, ByteBuilder out) {
    int first = start < end && bytes[start] == '-' ? start + 1 : start;
    int lead = GuessedType.endOfDigits(bytes, first, end);
    boolean mayBeGrouped = lead > first && lead - first <= 3 && bytes[first] != '0';
    out.append(bytes, start, lead);
    int next = lead;
    for (; mayBeGrouped && isGroup(bytes, next, end, '.'); next += 4) {
      out.append(bytes, next + 1, next + 4);
    }
    if (next == end) {
      return next == lead ? Outcome.UNCHANGED : Outcome.DOUBTFUL;
    }
    if (bytes[next] != ',') {
      return Outcome.UNCHANGED;
    }
    out.append('.');
    out.append(bytes, next + 1, end);
    return mayBeGrouped && next == lead && isGroup(bytes, next, end, ',')
        ? Outcome.DOUBTFUL
        : Outcome.CERTAIN;
  }

  private static boolean isGroup(byte[] bytes, int at, int end, char mark) {
    return at < end && bytes[at] == mark && GuessedType.endOfDigits(bytes, at + 1, end) == at + 4;
  }
}
