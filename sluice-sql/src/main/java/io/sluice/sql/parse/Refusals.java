package io.sluice.sql.parse;

import static io.sluice.sql.parse.GrammarConstants.EOF;
import static io.sluice.sql.parse.GrammarConstants.NUMBER_WITH_JUNK;
import static io.sluice.sql.parse.GrammarConstants.OPEN_COMMENT;
import static io.sluice.sql.parse.GrammarConstants.OPEN_QUOTE;
import static io.sluice.sql.parse.GrammarConstants.USING;
import static io.sluice.sql.parse.GrammarConstants.WITH;
import static io.sluice.sql.parse.GrammarConstants.WITHOUT;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.Locale;
import java.util.Set;

/// The parser's errors: 42601 for what is not SQL, and 0A000 for PostgreSQL's syntax that Sluice
/// lacks. Each `reject` method returns quietly unless its feature comes next.
abstract class Refusals extends Lookahead {
  private static final int MAX_QUOTED_LENGTH = 40;

  private static final Set<String> OTHER_STATEMENTS =
      words(
          """
          call checkpoint close cluster comment declare do fetch import listen load lock move
          notify refresh reindex security unlisten
          """);
  private static final Set<String> OBJECT_PREFIXES =
      words(
          """
          access constraint default event foreign materialized recursive text trusted
          """);
  private static final Set<String> OTHER_OBJECTS =
      words(
          """
          aggregate cast collation conversion database domain extension function
          language operator policy procedure publication routine rule
          server statistics subscription tablespace transform trigger type
          """);

  /// Functions with words between their arguments.
  private static final Set<String> SPECIAL_CALLS =
      words(
          """
          json_array json_arrayagg json_exists json_object json_objectagg json_query json_scalar
          json_serialize json_table json_value treat xmlelement xmlexists xmlforest xmlparse xmlpi
          xmlroot xmlserialize xmltable
          """);

  abstract int offset(Token token);

  final SluiceException syntaxError() {
    return syntaxError(getToken(1));
  }

  final SluiceException syntaxError(Token token) {
    String problem =
        switch (token.kind) {
          case OPEN_COMMENT -> "unterminated /* comment";
          case OPEN_QUOTE ->
              "unterminated quoted " + (token.image.startsWith("\"") ? "identifier" : "string");
          case NUMBER_WITH_JUNK -> "trailing junk after numeric literal";
          default -> "syntax error";
        };
    String text =
        token.image.length() > MAX_QUOTED_LENGTH
            ? token.image.substring(0, MAX_QUOTED_LENGTH) + "..."
            : token.image;
    String place = token.kind == EOF ? " at end of input" : " at or near \"" + text + "\"";
    return new SluiceException(SqlState.SYNTAX_ERROR, problem + place).at(offset(token));
  }

  /// Refuses the feature that the last token began.
  void unsupported(String feature) {
    throw SluiceException.unsupported(feature).at(offset(getToken(0)));
  }

  void unsupported(String feature, String hint) {
    throw SluiceException.unsupported(feature).hint(hint).at(offset(getToken(0)));
  }

  private void unsupportedNext(String feature) {
    getNextToken();
    unsupported(feature);
  }

  /// @param feature its name, with `%s` for the word that was found
  final void rejectWords(String feature, String... words) {
    if (atAnyWord(words)) {
      unsupportedNext(feature.replace("%s", keyword(getToken(1))));
    }
  }

  /// The tokenizer takes a `?` for a parameter, but after an operand it starts `?`, `?|` or `?&`.
  /// JDBC programs write it twice.
  final String questionOperator() {
    takeAdjacent("?");
    return takeAdjacent("|") ? "?|" : takeAdjacent("&") ? "?&" : "?";
  }

  final boolean takeAdjacent(String image) {
    boolean isNext =
        getToken(1).image.equals(image) && getToken(1).beginColumn == getToken(0).endColumn;
    if (isNext) {
      getNextToken();
    }
    return isNext;
  }

  final boolean atModification() {
    return atAnyWord("insert", "update", "delete", "merge");
  }

  final void rejectStatement() {
    if (OTHER_STATEMENTS.contains(word(getToken(1)))) {
      unsupportedNext(keyword(getToken(1)));
    }
  }

  /// After CREATE, ALTER or DROP, where no kind of object follows that Sluice has.
  final void unsupportedObject(String verb) {
    String first = word(getToken(1));
    if (OBJECT_PREFIXES.contains(first)) {
      unsupportedNext(verb + " " + keyword(getToken(1)) + " " + keyword(getToken(2)));
    }
    if (OTHER_OBJECTS.contains(first)) {
      unsupportedNext(verb + " " + keyword(getToken(1)));
    }
    throw syntaxError();
  }

  final void rejectTableOptions() {
    rejectWords("CREATE TABLE with %s", "inherits", "of", "partition", "tablespace", "using");
    if (at(WITH) || at(WITHOUT)) {
      unsupportedNext("a storage parameter");
    }
  }

  final void rejectIndexOptions() {
    if (at(WITH) || at(USING) || atAnyWord("tablespace")) {
      getNextToken();
      unsupported("a storage parameter or tablespace", "Leave it out.");
    }
  }

  final void rejectUnenforcedConstraint() {
    if (atAnyWord("foreign", "references", "exclude")) {
      String feature = atAnyWord("exclude") ? "EXCLUDE" : "FOREIGN KEY";
      getNextToken();
      unsupported(
          feature,
          "Sluice accepts only constraints that it enforces. Leave this one out, and check it with a query.");
    }
  }

  final void rejectUnenforcedAttribute() {
    boolean hasTwoWords =
        atAnyWord("not") && (isWord(2, "valid") || isWord(2, "enforced"))
            || atAnyWord("initially") && isWord(2, "deferred");
    if (hasTwoWords || atAnyWord("deferrable")) {
      String feature = keyword(getNextToken()) + (hasTwoWords ? " " + keyword(getToken(1)) : "");
      unsupported(
          feature, "Every constraint holds for all rows, after each statement. Leave it out.");
    }
  }

  final void rejectSpecialCall() {
    if (SPECIAL_CALLS.contains(word(getToken(1)))) {
      unsupportedNext(keyword(getToken(1)));
    }
  }

  /// Comparisons do not chain, and neither do `IS DISTINCT FROM`, `LIKE` and their kin.
  final void rejectChain(Precedence precedence) {
    if (precedence.compareTo(Precedence.MEMBERSHIP) <= 0 && nextPrecedence() == precedence) {
      throw syntaxError();
    }
  }

  /// The token in lower case. As in PostgreSQL, only ASCII letters fold.
  static String word(Token token) {
    char[] characters = token.image.toCharArray();
    for (int i = 0; i < characters.length; i++) {
      if (characters[i] <= 'Z') {
        characters[i] = Character.toLowerCase(characters[i]);
      }
    }
    return new String(characters);
  }

  static String keyword(Token token) {
    return token.image.toUpperCase(Locale.ROOT);
  }

  static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}
