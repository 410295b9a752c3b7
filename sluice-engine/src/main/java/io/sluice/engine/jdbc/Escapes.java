package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.parse.Tokens;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Translates JDBC's escapes, such as `{d '2024-01-31'}` and `{fn ucase(name)}`, to SQL. What is no
/// well-formed escape stays as it is, for the parser to judge.
final class Escapes {
  private static final int MAX_DEPTH = 100;

  /// @param source with the space and comments after it
  private record Token(String word, String source) {}

  private final Deque<Token> tokens = new ArrayDeque<>();

  /// Numbers each `?`, since a function's translation may move or repeat its arguments.
  private Escapes(String sql) {
    List<String> words = new ArrayList<>(List.of(""));
    List<Integer> starts = new ArrayList<>(List.of(0));
    for (Tokens all = new Tokens(sql); all.advance(); ) {
      words.add(all.text().toLowerCase(Locale.ROOT));
      starts.add(all.offset());
    }
    starts.add(sql.length());
    boolean numbers =
        words.contains("{") && words.stream().noneMatch(word -> word.matches("\\$\\d+"));
    int parameterCount = 0;
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      String source = sql.substring(starts.get(i), starts.get(i + 1));
      parameterCount = word.equals(";") ? 0 : parameterCount;
      tokens.add(
          new Token(
              word,
              numbers && word.equals("?")
                  ? "$" + ++parameterCount + " " + source.substring(1)
                  : source));
    }
  }

  static String translate(String sql) throws SQLException {
    if (sql.indexOf('{') < 0) {
      return sql;
    }
    try {
      return new Escapes(sql).until(Set.of(), 0);
    } catch (SluiceException error) {
      throw SqlExceptions.of(error);
    }
  }

  /// Translates up to one of the words, outside any brackets, or up to the end.
  private String until(Set<String> ends, int depth) {
    StringBuilder out = new StringBuilder();
    int openBrackets = 0;
    while (!tokens.isEmpty() && (openBrackets > 0 || !ends.contains(peek()))) {
      Token token = tokens.remove();
      switch (token.word()) {
        case "(", "[" -> openBrackets++;
        case ")", "]" -> openBrackets--;
        default -> {}
      }
      out.append(token.word().equals("{") ? escape(token, depth + 1) : token.source());
    }
    return out.toString();
  }

  private String escape(Token brace, int depth) {
    if (depth > MAX_DEPTH) {
      throw new SluiceException(
          SqlState.STATEMENT_TOO_COMPLEX,
          "JDBC escapes are nested more than " + MAX_DEPTH + " deep");
    }
    String kind = peek();
    String start =
        switch (kind) {
          case "d" -> "DATE ";
          case "t" -> "TIME ";
          case "ts" -> "TIMESTAMP ";
          case "escape", "limit" -> kind + " ";
          case "oj", "fn" -> "";
          case "call", "?" ->
              throw SluiceException.unsupported("the JDBC escape {call}")
                  .hint("Call the function with SELECT.");
          default -> null;
        };
    if (start == null) {
      return brace.source()
          + until(Set.of("}"), depth)
          + (tokens.isEmpty() ? "" : tokens.remove().source());
    }
    tokens.remove();
    String body =
        (kind.equals("fn") && !tokens.isEmpty() ? function(depth) : "") + until(Set.of("}"), depth);
    return " " + start + body + " " + expect("}").source().substring(1);
  }

  private String function(int depth) {
    Token name = tokens.remove();
    List<String> arguments = new ArrayList<>();
    if (peek().equals("(")) {
      tokens.remove();
      while (!tokens.isEmpty() && !peek().equals(")")) {
        if (!arguments.isEmpty()) {
          expect(",");
        }
        arguments.add(until(Set.of(",", ")"), depth));
      }
      expect(")");
    } else if (peek().equals(".")) {
      return name.source();
    }
    return EscapeFunctions.translate(name.word(), arguments)
        .orElseGet(() -> name.source() + "(" + String.join(",", arguments) + ")");
  }

  private String peek() {
    return tokens.isEmpty() ? "" : tokens.element().word();
  }

  private Token expect(String word) {
    if (!peek().equals(word)) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "a JDBC escape lacks its \"" + word + "\"");
    }
    return tokens.remove();
  }
}
