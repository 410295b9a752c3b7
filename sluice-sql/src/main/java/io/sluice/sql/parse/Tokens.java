package io.sluice.sql.parse;

/// Walks the tokens of any text, valid or not. Space and comments are not tokens.
public final class Tokens {
  private final GrammarTokenManager tokenizer;
  private Token token = new Token();

  public Tokens(String text) {
    tokenizer = new GrammarTokenManager(new SqlText(text));
  }

  /// Moves to the next token, if there is one.
  public boolean advance() {
    token = tokenizer.getNextToken();
    return token.kind != GrammarConstants.EOF;
  }

  public int offset() {
    return token.beginColumn;
  }

  public String text() {
    return token.image;
  }

  /// The offset after the token.
  public int end() {
    return token.endColumn;
  }

  public boolean isNumber() {
    return token.kind == GrammarConstants.NUMBER;
  }

  /// Whether it is a word, reserved or not, or a name in quotes.
  public boolean isLabel() {
    return token.kind > GrammarConstants.OPEN_COMMENT
        && token.kind <= GrammarConstants.QUOTED_IDENTIFIER;
  }

  /// Whether it is a string, a quoted name or a comment that has no end.
  public boolean isUnfinished() {
    return token.kind == GrammarConstants.OPEN_QUOTE || token.kind == GrammarConstants.OPEN_COMMENT;
  }

  public boolean isSemicolon() {
    return token.kind == GrammarConstants.SEMICOLON;
  }

  /// Whether it is a string, be it an unfinished one.
  public boolean isString() {
    return switch (token.kind) {
      case GrammarConstants.STRING, GrammarConstants.DOLLAR_STRING, GrammarConstants.OPEN_QUOTE ->
          true;
      default -> false;
    };
  }

  /// Whether the token is that word, unquoted.
  public boolean isWord(String word) {
    return word.equalsIgnoreCase(token.image);
  }

  /// The highest parameter number in the rest of the text.
  public int countParameters() {
    ParameterNumbers numbers = new ParameterNumbers();
    int highest = 0;
    while (advance()) {
      if (token.kind == GrammarConstants.PARAMETER) {
        highest = Math.max(highest, numbers.next(token.image, offset()));
      }
    }
    return highest;
  }
}
