package io.sluice.sql.parse;

import static io.sluice.sql.parse.GrammarConstants.CLOSE;
import static io.sluice.sql.parse.GrammarConstants.COMMA;
import static io.sluice.sql.parse.GrammarConstants.DOLLAR_STRING;
import static io.sluice.sql.parse.GrammarConstants.DOT;
import static io.sluice.sql.parse.GrammarConstants.EOF;
import static io.sluice.sql.parse.GrammarConstants.FALSE;
import static io.sluice.sql.parse.GrammarConstants.NO;
import static io.sluice.sql.parse.GrammarConstants.NULL;
import static io.sluice.sql.parse.GrammarConstants.NUMBER;
import static io.sluice.sql.parse.GrammarConstants.OPEN;
import static io.sluice.sql.parse.GrammarConstants.OPERATOR;
import static io.sluice.sql.parse.GrammarConstants.STAR;
import static io.sluice.sql.parse.GrammarConstants.STRING;
import static io.sluice.sql.parse.GrammarConstants.TRUE;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.WrittenHint;
import java.util.ArrayList;
import java.util.List;

/// Reads hints, which are made of SQL's own tokens. It raises no error: what it cannot read becomes
/// a malformed hint, and it goes on with the next.
final class HintParser {
  private static final String OPENING = "/*+";
  private static final int MAX_CHARACTERS = 100_000;
  private static final int MAX_NESTING = 64;
  private static final int MAX_QUOTED_LENGTH = 200;

  private final Grammar tokens;
  private final int offset;
  private int depth;

  private HintParser(String comment, int offset) {
    this.offset = offset;
    tokens = new Grammar(new SqlText(comment));
    tokens.prepare(comment, offset);
  }

  /// @param gap the space and comments between two tokens
  static List<WrittenHint> parse(String gap, int offset) {
    if (!gap.contains(OPENING)) {
      return List.of();
    }
    List<WrittenHint> hints = new ArrayList<>();
    for (String comment : new SqlText(gap).blockComments()) {
      if (!comment.startsWith(OPENING)) {
        continue;
      }
      String body = comment.substring(OPENING.length(), comment.length() - "*/".length());
      if (body.length() > MAX_CHARACTERS) {
        hints.add(
            new WrittenHint.Malformed(
                quote(body), "the comment has more than " + MAX_CHARACTERS + " characters"));
      } else {
        new HintParser(body, offset).readAll(hints);
      }
    }
    return hints;
  }

  private void readAll(List<WrittenHint> hints) {
    for (skipCommas(); !tokens.at(EOF); skipCommas()) {
      Token first = tokens.getToken(1);
      try {
        String keyword = keyword();
        List<Expression> arguments =
            keyword.equals("no merge") && !tokens.at(OPEN) ? List.of() : list();
        hints.add(new WrittenHint.Parsed(quoteFrom(first), keyword, arguments));
      } catch (SluiceException error) {
        skipRest(first);
        String reason = error.report().message().replace("end of input", "the end of the comment");
        hints.add(new WrittenHint.Malformed(quoteFrom(first), reason));
      }
    }
  }

  private String keyword() {
    String negation = take(NO) ? "no " : "";
    return negation + tokens.label().text();
  }

  private List<Expression> list() {
    if (!take(OPEN)) {
      throw tokens.syntaxError();
    }
    if (++depth > MAX_NESTING) {
      throw new SluiceException(
          SqlState.STATEMENT_TOO_COMPLEX, "it nests more than " + MAX_NESTING + " levels deep");
    }
    List<Expression> items = new ArrayList<>();
    for (skipCommas(); !take(CLOSE); skipCommas()) {
      items.add(item());
    }
    depth--;
    return items;
  }

  private Expression item() {
    return switch (tokens.getToken(1).kind) {
      case OPEN -> new Expression.Row(list(), offset);
      case NUMBER -> number();
      case OPERATOR, STAR -> new Expression.Prefix(tokens.getNextToken().image, number(), offset);
      case STRING, DOLLAR_STRING -> new Expression.Text(tokens.text(tokens.getNextToken()), offset);
      case TRUE, FALSE -> new Expression.Truth(tokens.getNextToken().kind == TRUE, offset);
      default -> take(NULL) ? new Expression.Null(offset) : name();
    };
  }

  private Expression number() {
    if (!tokens.at(NUMBER)) {
      throw tokens.syntaxError();
    }
    return new Expression.Numeral(tokens.getNextToken().image, offset);
  }

  private Expression name() {
    List<Name> parts = new ArrayList<>();
    do {
      parts.add(tokens.label());
    } while (take(DOT));
    return new Expression.Reference(parts);
  }

  /// Takes at least one token, and then all up to where a hint might begin.
  private void skipRest(Token first) {
    while (!tokens.at(EOF) && (depth > 0 || tokens.getToken(1) == first || !atHint())) {
      int kind = tokens.getNextToken().kind;
      depth = Math.max(depth + (kind == OPEN ? 1 : kind == CLOSE ? -1 : 0), 0);
    }
    depth = 0;
  }

  private boolean atHint() {
    return tokens.at(NO) || (tokens.atLabel() && tokens.at(2, OPEN));
  }

  private void skipCommas() {
    while (tokens.at(COMMA)) {
      tokens.getNextToken();
    }
  }

  private boolean take(int kind) {
    boolean isNext = tokens.at(kind);
    if (isNext) {
      tokens.getNextToken();
    }
    return isNext;
  }

  private String quoteFrom(Token first) {
    return quote(tokens.source(first, tokens.getToken(0)));
  }

  private static String quote(String text) {
    String line = text.strip().replaceAll("\\s+", " ");
    return line.codePointCount(0, line.length()) <= MAX_QUOTED_LENGTH
        ? line
        : line.substring(0, line.offsetByCodePoints(0, MAX_QUOTED_LENGTH)) + "...";
  }
}
