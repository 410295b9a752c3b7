package io.sluice.sql;

import io.sluice.sql.parse.Tokens;
import java.util.ArrayList;
import java.util.List;

/// Cuts a script into statements by its tokens alone, so it accepts any text.
public final class Script {
  /// A statement from its first token up to its semicolon, which is left out.
  ///
  /// @param isTerminated false for a last piece that no semicolon ends
  public record Piece(String text, int offset, boolean isTerminated) {}

  private Script() {}

  /// Pieces of only space and comments are dropped.
  public static List<Piece> split(String script) {
    List<Piece> pieces = new ArrayList<>();
    Tokens tokens = new Tokens(script);
    int start = -1;
    while (tokens.advance()) {
      if (!tokens.isSemicolon()) {
        start = start < 0 ? tokens.offset() : start;
      } else if (start >= 0) {
        pieces.add(new Piece(script.substring(start, tokens.offset()), start, true));
        start = -1;
      }
    }
    if (start >= 0) {
      pieces.add(new Piece(script.substring(start), start, false));
    }
    return pieces;
  }
}
