package io.sluice.sql;

import io.sluice.sql.parse.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// Cuts a script into statements by its tokens alone, so it accepts any text.
public final class Script {
  /// A statement from its first token up to its semicolon, which is left out.
  ///
  /// @param isTerminated false for a last piece that no semicolon ends
  public record Piece(String text, int offset, boolean isTerminated) {}

  private Script() {}

  /// A statement that changes rows, with that `RETURNING` list unless it has its own. Empty for any
  /// other statement.
  public static Optional<String> returning(String statement, String list) {
    Tokens tokens = new Tokens(statement);
    boolean changes = false;
    boolean mayStart = true;
    boolean hasCtes = false;
    int depth = 0;
    while (tokens.advance()) {
      if (depth == 0 && changes && tokens.isWord("returning")) {
        return Optional.of(statement);
      }
      if (depth == 0 && mayStart) {
        changes |= Stream.of("insert", "update", "delete", "merge").anyMatch(tokens::isWord);
        hasCtes |= tokens.isWord("with");
        if (!changes && (!hasCtes || tokens.isWord("select"))) {
          return Optional.empty();
        }
      }
      depth += tokens.isWord("(") ? 1 : tokens.isWord(")") ? -1 : 0;
      mayStart = tokens.isWord(")");
    }
    return changes ? Optional.of(statement + "\nRETURNING " + list) : Optional.empty();
  }

  /// Pieces of only space and comments are dropped.
  public static List<Piece> split(String script) {
    List<Piece> pieces = new ArrayList<>();
    Tokens tokens = new Tokens(script);
    int start = -1;
    boolean creates = false;
    boolean followsBegin = false;
    // A function's BEGIN ATOMIC has semicolons inside, and perhaps the END of a CASE.
    int openBlocks = 0;
    while (tokens.advance()) {
      creates = start < 0 ? tokens.isWord("create") : creates;
      if (openBlocks > 0) {
        openBlocks += tokens.isWord("case") ? 1 : tokens.isWord("end") ? -1 : 0;
      } else if (followsBegin && tokens.isWord("atomic")) {
        openBlocks = 1;
      }
      followsBegin = creates && tokens.isWord("begin");
      if (!tokens.isSemicolon() || openBlocks > 0) {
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
