package io.sluice.sql.parse;

import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Query;

/// Parses text, and raises 42601, 0A000 or 54001 with the offset of the token at fault.
public final class Parser {
  private Parser() {}

  public static Command statement(String text) {
    Grammar grammar = grammar(text, -1);
    try {
      return grammar.Statement();
    } catch (ParseException _) {
      throw grammar.syntaxError();
    }
  }

  /// Parses a view's query. Its text is not in the statement that uses the view, so every node gets
  /// the offset of that use.
  public static Query viewQuery(String text, int offset) {
    Grammar grammar = grammar(text, offset);
    try {
      return grammar.ViewQuery();
    } catch (ParseException _) {
      throw grammar.syntaxError();
    }
  }

  private static Grammar grammar(String text, int fixedOffset) {
    Grammar grammar = new Grammar(new SqlText(text));
    grammar.prepare(text, fixedOffset);
    return grammar;
  }
}
