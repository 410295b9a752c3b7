package io.sluice.sql.syntax;

import java.util.List;

/// A `GROUP BY` clause. Its grouping sets are the cross product of those of its elements.
///
/// @param isDistinct whether a set that repeats counts once
public record GroupBy(List<Element> elements, boolean isDistinct, int offset) {
  /// Wherever it has an expression, a parenthesized list stands for several keys at once.
  public sealed interface Element {}

  /// One set, which may be empty.
  public record Keys(List<Expression> keys) implements Element {}

  public record Rollup(List<Expression> keys) implements Element {}

  public record Cube(List<Expression> keys, int offset) implements Element {}

  public record Sets(List<Element> elements) implements Element {}
}
