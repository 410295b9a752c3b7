package io.sluice.sql.syntax;

import java.util.Map;

/// A piece of a statement's text. Offsets count from the start of the statement.
///
/// @param nameEnds where the name ends, with all its dotted parts, that starts at an offset
public record Excerpt(String text, int offset, Map<Integer, Integer> nameEnds) {
  public int end() {
    return offset + text.length();
  }

  public String between(int from, int to) {
    return text.substring(from - offset, to - offset);
  }
}
