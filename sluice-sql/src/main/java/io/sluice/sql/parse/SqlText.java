package io.sluice.sql.parse;

import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/// The tokenizer's input. A token's columns are its start and end offsets in the text.
///
/// It also finishes the three kinds of token that no regular expression describes.
final class SqlText implements CharStream {
  private static final String OPERATOR_CHARACTERS = "+-*/<>=~!@#%^&|`";
  private static final int MAX_OPERATOR_LENGTH = 63;
  private static final int ONLY_LINE = 1;

  private final String text;
  private int start;
  private int next;

  SqlText(String text) {
    this.text = text;
  }

  /// Skips to the end of the comment that has just opened. If it has none, goes back to its start.
  boolean skipBlockComment() {
    int depth = 1;
    while (depth > 0 && next < text.length()) {
      int change = text.startsWith("/*", next) ? 1 : text.startsWith("*/", next) ? -1 : 0;
      depth += change;
      next += change == 0 ? 1 : 2;
    }
    if (depth > 0) {
      next = start;
    }
    return depth == 0;
  }

  /// Of a text that has only space and comments.
  List<String> blockComments() {
    List<String> comments = new ArrayList<>();
    while (next < text.length()) {
      start = next++;
      if (text.startsWith("--", start)) {
        while (next < text.length() && "\n\r".indexOf(text.charAt(next)) < 0) {
          next++;
        }
      } else if (text.startsWith("/*", start)) {
        next++;
        if (!skipBlockComment()) {
          break;
        }
        comments.add(GetImage());
      }
    }
    return comments;
  }

  void finishDollarString(Token opening) {
    int closing = text.indexOf(opening.image, next);
    if (closing < 0) {
      opening.kind = GrammarConstants.OPEN_QUOTE;
    }
    endAt(closing < 0 ? text.length() : closing + opening.image.length(), opening);
  }

  /// An operator stops before a comment. It ends in a sign only if it has a character that no
  /// standard operator has, so that `a*-b` is a product.
  void finishOperator(Token operator) {
    int end = start + 1;
    int limit = Math.min(text.length(), start + MAX_OPERATOR_LENGTH);
    while (end < limit
        && OPERATOR_CHARACTERS.indexOf(text.charAt(end)) >= 0
        && !text.startsWith("--", end)
        && !text.startsWith("/*", end)) {
      end++;
    }
    if (end > start + 1 && text.substring(start, end).chars().allMatch(SqlText::isStandard)) {
      while (end > start + 1 && "+-".indexOf(text.charAt(end - 1)) >= 0) {
        end--;
      }
    }
    endAt(end, operator);
    if (operator.image.equals("*")) {
      operator.kind = GrammarConstants.STAR;
    }
  }

  private static boolean isStandard(int character) {
    return "+-*/<>=".indexOf(character) >= 0;
  }

  private void endAt(int end, Token token) {
    next = end;
    token.endColumn = end;
    token.image = GetImage();
  }

  @Override
  public char BeginToken() throws IOException {
    start = next;
    return readChar();
  }

  @Override
  public char readChar() throws IOException {
    if (next == text.length()) {
      throw new EndOfText();
    }
    return text.charAt(next++);
  }

  @Override
  public void backup(int amount) {
    next -= amount;
  }

  @Override
  public String GetImage() {
    return text.substring(start, next);
  }

  @Override
  public char[] GetSuffix(int length) {
    return text.substring(next - length, next).toCharArray();
  }

  @Override
  public int getBeginColumn() {
    return start;
  }

  @Override
  public int getEndColumn() {
    return next;
  }

  @Override
  public int getBeginLine() {
    return ONLY_LINE;
  }

  @Override
  public int getEndLine() {
    return ONLY_LINE;
  }

  @Deprecated
  @Override
  public int getColumn() {
    return next;
  }

  @Deprecated
  @Override
  public int getLine() {
    return ONLY_LINE;
  }

  @Override
  public void Done() {}

  @Override
  public void setTabSize(int size) {}

  @Override
  public int getTabSize() {
    return 1;
  }

  @Override
  public void setTrackLineColumn(boolean track) {}

  @Override
  public boolean getTrackLineColumn() {
    return true;
  }

  /// Every statement ends in one, so it skips the cost of a stack trace.
  private static final class EndOfText extends EOFException {
    @Override
    public synchronized Throwable fillInStackTrace() {
      return this;
    }
  }
}
