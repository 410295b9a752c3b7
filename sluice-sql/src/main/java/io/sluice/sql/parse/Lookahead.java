package io.sluice.sql.parse;

import static io.sluice.sql.parse.GrammarConstants.AND;
import static io.sluice.sql.parse.GrammarConstants.ARRAY;
import static io.sluice.sql.parse.GrammarConstants.AT;
import static io.sluice.sql.parse.GrammarConstants.BETWEEN;
import static io.sluice.sql.parse.GrammarConstants.BY;
import static io.sluice.sql.parse.GrammarConstants.CLOSE;
import static io.sluice.sql.parse.GrammarConstants.COLLATE;
import static io.sluice.sql.parse.GrammarConstants.COLONS;
import static io.sluice.sql.parse.GrammarConstants.COMMA;
import static io.sluice.sql.parse.GrammarConstants.CREATE;
import static io.sluice.sql.parse.GrammarConstants.DISTRIBUTE;
import static io.sluice.sql.parse.GrammarConstants.DISTRIBUTED;
import static io.sluice.sql.parse.GrammarConstants.DOLLAR_STRING;
import static io.sluice.sql.parse.GrammarConstants.DOT;
import static io.sluice.sql.parse.GrammarConstants.EOF;
import static io.sluice.sql.parse.GrammarConstants.EXCEPT;
import static io.sluice.sql.parse.GrammarConstants.FETCH;
import static io.sluice.sql.parse.GrammarConstants.FOR;
import static io.sluice.sql.parse.GrammarConstants.FROM;
import static io.sluice.sql.parse.GrammarConstants.GROUP;
import static io.sluice.sql.parse.GrammarConstants.HAVING;
import static io.sluice.sql.parse.GrammarConstants.IDENTIFIER;
import static io.sluice.sql.parse.GrammarConstants.ILIKE;
import static io.sluice.sql.parse.GrammarConstants.IN;
import static io.sluice.sql.parse.GrammarConstants.INTERSECT;
import static io.sluice.sql.parse.GrammarConstants.INTO;
import static io.sluice.sql.parse.GrammarConstants.IS;
import static io.sluice.sql.parse.GrammarConstants.ISNULL;
import static io.sluice.sql.parse.GrammarConstants.LIKE;
import static io.sluice.sql.parse.GrammarConstants.LIMIT;
import static io.sluice.sql.parse.GrammarConstants.LOCAL;
import static io.sluice.sql.parse.GrammarConstants.NOT;
import static io.sluice.sql.parse.GrammarConstants.NOTNULL;
import static io.sluice.sql.parse.GrammarConstants.NUMBER;
import static io.sluice.sql.parse.GrammarConstants.OFFSET;
import static io.sluice.sql.parse.GrammarConstants.ON;
import static io.sluice.sql.parse.GrammarConstants.OPEN;
import static io.sluice.sql.parse.GrammarConstants.OPEN_COMMENT;
import static io.sluice.sql.parse.GrammarConstants.OPERATOR;
import static io.sluice.sql.parse.GrammarConstants.OR;
import static io.sluice.sql.parse.GrammarConstants.ORDER;
import static io.sluice.sql.parse.GrammarConstants.OTHER_RESERVED;
import static io.sluice.sql.parse.GrammarConstants.PARAMETER;
import static io.sluice.sql.parse.GrammarConstants.QUOTED_IDENTIFIER;
import static io.sluice.sql.parse.GrammarConstants.RANDOMLY;
import static io.sluice.sql.parse.GrammarConstants.REPLICATED;
import static io.sluice.sql.parse.GrammarConstants.RETURNING;
import static io.sluice.sql.parse.GrammarConstants.SELECT;
import static io.sluice.sql.parse.GrammarConstants.SEMICOLON;
import static io.sluice.sql.parse.GrammarConstants.SIMILAR;
import static io.sluice.sql.parse.GrammarConstants.STAR;
import static io.sluice.sql.parse.GrammarConstants.STRING;
import static io.sluice.sql.parse.GrammarConstants.TABLE;
import static io.sluice.sql.parse.GrammarConstants.TIME;
import static io.sluice.sql.parse.GrammarConstants.TO;
import static io.sluice.sql.parse.GrammarConstants.UNION;
import static io.sluice.sql.parse.GrammarConstants.VALUES;
import static io.sluice.sql.parse.GrammarConstants.WHERE;
import static io.sluice.sql.parse.GrammarConstants.WINDOW;
import static io.sluice.sql.parse.GrammarConstants.WITH;
import static io.sluice.sql.parse.GrammarConstants.WITHOUT;

import java.util.stream.Stream;

/// The tests with which the grammar chooses between alternatives. Positions count tokens ahead,
/// from 1.
abstract class Lookahead {
  /// More than the longest type name has, which is `timestamp (6) without time zone`.
  private static final int MAX_TYPE_TOKENS = 10;

  /// Position 0 is the token that was consumed last.
  abstract Token getToken(int position);

  abstract Token getNextToken();

  final boolean at(int kind) {
    return at(1, kind);
  }

  final boolean at(int position, int kind) {
    return getToken(position).kind == kind;
  }

  final boolean atSymbol(String symbol) {
    return at(OPERATOR) && getToken(1).image.equals(symbol);
  }

  /// Whether the token is that word, unquoted.
  final boolean isWord(int position, String word) {
    return word.equalsIgnoreCase(getToken(position).image);
  }

  final boolean atAnyWord(String... words) {
    for (String word : words) {
      if (isWord(1, word)) {
        return true;
      }
    }
    return false;
  }

  final boolean isName(int position) {
    int kind = getToken(position).kind;
    return kind > OTHER_RESERVED && kind <= QUOTED_IDENTIFIER;
  }

  final boolean atName() {
    return isName(1);
  }

  /// A label is a name or a reserved word.
  final boolean atLabel() {
    int kind = getToken(1).kind;
    return kind > OPEN_COMMENT && kind <= QUOTED_IDENTIFIER;
  }

  /// Whether an output's name follows without `AS`.
  final boolean atBareLabel() {
    return atLabel() && !atClauseEnd() && !at(CREATE) && !at(TO) && !at(ARRAY);
  }

  final boolean atClauseEnd() {
    return switch (getToken(1).kind) {
      case EOF, SEMICOLON, CLOSE, INTO, FROM, WHERE, GROUP, HAVING, WINDOW -> true;
      case UNION, INTERSECT, EXCEPT, ORDER, LIMIT, OFFSET, FETCH, FOR, WITH, ON, RETURNING -> true;
      default -> atPlacement();
    };
  }

  final boolean atPlacement() {
    return (at(DISTRIBUTE) || at(DISTRIBUTED))
        && (at(2, BY) || at(2, REPLICATED) || at(2, RANDOMLY));
  }

  final boolean atIdentitySetting(int position) {
    return Stream.of(
            "generated", "increment", "minvalue", "maxvalue", "start", "cache", "cycle", "no")
        .anyMatch(word -> isWord(position, word));
  }

  final boolean atQuery(int position) {
    return switch (getToken(position).kind) {
      case SELECT, WITH, TABLE -> true;
      case VALUES -> at(position + 1, OPEN);
      default -> false;
    };
  }

  final boolean atInspection() {
    return atAnyWord("describe", "summarize");
  }

  /// After a parenthesis in `FROM`, the word may also name the first table of a join.
  final boolean atNestedInspection() {
    return atInspection()
        && (atQuery(2)
            || at(2, STRING)
            || at(2, OPEN)
            || isName(2) && (at(3, CLOSE) || at(3, DOT) || at(3, OPEN)));
  }

  final boolean atIntervalField() {
    return atAnyWord("year", "month", "day", "hour", "minute", "second");
  }

  final boolean continuesTypeName(String words) {
    return switch (words) {
      case "double" -> atAnyWord("precision");
      case "national" -> atAnyWord("character", "char");
      case "character", "char", "nchar", "bit", "national character", "national char" ->
          atAnyWord("varying");
      default -> false;
    };
  }

  /// Whether a type's name and then a string follow.
  final boolean atTypedLiteral() {
    int position = at(2, DOT) && atAnyWord("pg_catalog") ? 4 : 2;
    while (position < MAX_TYPE_TOKENS && isTypeWord(position)) {
      position++;
    }
    if (at(position, OPEN) && at(position + 1, NUMBER)) {
      int end = position + (at(position + 2, COMMA) && at(position + 3, NUMBER) ? 4 : 2);
      if (!at(end, CLOSE)) {
        return false;
      }
      position = end + 1;
    }
    if ((at(position, WITH) || at(position, WITHOUT)) && at(position + 1, TIME)) {
      position += 3;
    }
    return atName() && (at(position, STRING) || at(position, DOLLAR_STRING));
  }

  private boolean isTypeWord(int position) {
    return at(position, IDENTIFIER)
        && (isWord(position, "precision")
            || isWord(position, "varying")
            || isWord(position, "char")
            || isWord(position, "character"));
  }

  /// The precedence of the operator that follows an operand.
  final Precedence nextPrecedence() {
    Token next = getToken(1);
    return switch (next.kind) {
      case OR -> Precedence.OR;
      case AND -> Precedence.AND;
      case IS, ISNULL, NOTNULL -> Precedence.IS;
      case NOT -> isMembership(2) ? Precedence.MEMBERSHIP : Precedence.NONE;
      case OPERATOR, STAR -> Precedence.ofSymbol(next.image);
      case AT -> at(2, TIME) || at(2, LOCAL) ? Precedence.AT : Precedence.NONE;
      case COLLATE -> Precedence.COLLATE;
      case PARAMETER -> next.image.equals("?") ? Precedence.OTHER : Precedence.NONE;
      case COLONS -> Precedence.CAST;
      case IDENTIFIER -> at(2, OPEN) && atAnyWord("operator") ? Precedence.OTHER : Precedence.NONE;
      default -> isMembership(1) ? Precedence.MEMBERSHIP : Precedence.NONE;
    };
  }

  private boolean isMembership(int position) {
    return switch (getToken(position).kind) {
      case BETWEEN, IN, LIKE, ILIKE -> true;
      case SIMILAR -> at(position + 1, TO);
      default -> false;
    };
  }
}
