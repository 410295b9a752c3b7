package io.sluice.sql.syntax;

import java.util.List;

/// One hint in a `/*+ ... */` comment.
public sealed interface WrittenHint {
  /// For messages, and so on one line and perhaps cut short.
  String text();

  /// @param keyword in lower case, with any `no` and a space before it
  /// @param arguments names as references, numbers as numerals, lists as rows, and literals; a
  ///   number may have a prefix
  record Parsed(String text, String keyword, List<Expression> arguments) implements WrittenHint {}

  record Malformed(String text, String reason) implements WrittenHint {}
}
