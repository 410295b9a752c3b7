package io.sluice.sql.parse;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Expression;
import io.sluice.sql.syntax.Name;
import io.sluice.sql.syntax.Query;
import java.util.List;

/// Parses text, and raises 42601, 0A000 or 54001 with the offset of the token at fault.
public final class Parser {
  private static final int MAX_CHARACTERS = 64 << 20;

  private interface Production<T> {
    T parse(Grammar grammar) throws ParseException;
  }

  private Parser() {}

  public static Command statement(String text) {
    return parse(text, -1, Grammar::Statement);
  }

  /// Parses a view's query. Its text is not in the statement that uses the view, so every node gets
  /// the offset of that use.
  public static Query viewQuery(String text, int offset) {
    return parse(text, offset, Grammar::ViewQuery);
  }

  /// Parses a stored expression, such as a column's default. Every node gets the offset.
  public static Expression expression(String text, int offset) {
    return parse(text, offset, Grammar::WholeExpression);
  }

  /// Parses a function's body. Every node gets the offset.
  public static Command functionBody(String text, int offset) {
    return parse(text, offset, Grammar::FunctionBody);
  }

  /// Parses the name of a relation that is given as a value.
  public static List<Name> qualifiedName(String text, int offset) {
    return parseName(text, offset, Grammar::WholeName);
  }

  /// Parses a value that lists columns, with commas between them.
  public static List<Name> names(String text, int offset) {
    return parseName(text, offset, Grammar::WholeNames);
  }

  private static List<Name> parseName(String text, int offset, Production<List<Name>> production) {
    try {
      return parse(text, offset, production);
    } catch (SluiceException error) {
      throw new SluiceException(
              SqlState.INVALID_PARAMETER_VALUE, "invalid name syntax: " + error.getMessage())
          .causedBy(error)
          .at(offset);
    }
  }

  private static <T> T parse(String text, int fixedOffset, Production<T> production) {
    if (text.length() > MAX_CHARACTERS) {
      throw new SluiceException(
              SqlState.PROGRAM_LIMIT_EXCEEDED,
              "statement is too long: it has more than " + MAX_CHARACTERS + " characters")
          .hint("Load that much data with COPY, or pass it in parameters.")
          .at(0);
    }
    Grammar grammar = new Grammar(new SqlText(text));
    grammar.prepare(text, fixedOffset);
    try {
      return production.parse(grammar);
    } catch (ParseException _) {
      throw grammar.syntaxError();
    }
  }
}
