package io.sluice.engine;

import io.sluice.sql.parse.Tokens;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/// Damages statements: it drops, repeats, swaps and splices their tokens, and changes characters.
final class Mutations {
  private static final List<String> ODD_TOKENS =
      List.of(
          "NULL",
          "''",
          "0",
          "-1",
          "2147483648",
          "-9223372036854775808",
          "1e400",
          "1e-400",
          "0x",
          "$1",
          "$0",
          "?",
          "*",
          "DEFAULT",
          "(",
          ")",
          "[",
          "]",
          ",",
          ".",
          "::",
          "\"\"",
          "'{}'",
          "'{NULL}'",
          "ARRAY[]",
          "ROW()",
          "(1, 2)",
          "(SELECT)",
          "(VALUES (1))",
          "random()",
          "count(*)",
          "OVER ()",
          "unnest(ARRAY[1])",
          "'1'::json",
          "'now'",
          "'NaN'",
          "'infinity'",
          "U&'\\'",
          "E'\\",
          "/*",
          "--");
  private static final String ODD_CHARACTERS =
      "\0\t\n '\"\\$()[]{},.:;-+*/%&0e9éß\u0130\ud83d\uffff";

  private final List<List<String>> all;
  private final Random random;

  Mutations(List<String> statements, long seed) {
    all = statements.stream().map(Mutations::tokens).filter(tokens -> !tokens.isEmpty()).toList();
    random = new Random(seed);
  }

  /// Each token with the space after it.
  private static List<String> tokens(String text) {
    List<Integer> starts = new ArrayList<>();
    for (Tokens tokens = new Tokens(text); tokens.advance(); ) {
      starts.add(tokens.offset());
    }
    starts.add(text.length());
    return IntStream.range(1, starts.size())
        .mapToObj(i -> text.substring(starts.get(i - 1), starts.get(i)))
        .toList();
  }

  String next() {
    List<String> tokens = new ArrayList<>(pick(all));
    do {
      mutate(tokens, random.nextInt(tokens.size()));
    } while (!tokens.isEmpty() && random.nextInt(3) == 0);
    return String.join("", tokens);
  }

  private void mutate(List<String> tokens, int at) {
    switch (random.nextInt(12)) {
      case 0 -> span(tokens, at).clear();
      case 1 -> tokens.addAll(at, List.copyOf(span(tokens, at)));
      case 2 -> Collections.swap(tokens, at, random.nextInt(tokens.size()));
      case 3 -> tokens.add(at, " " + pick(pick(all)));
      case 4 -> tokens.set(at, withOddCharacter(tokens.get(at)));
      case 5, 6 -> tokens.set(at, " " + pick(ODD_TOKENS) + " ");
      case 7 -> {
        List<String> other = pick(all);
        tokens.subList(at, tokens.size()).clear();
        tokens.addAll(other.subList(random.nextInt(other.size()), other.size()));
      }
      case 8, 9 -> tokens.set(at, " " + alike(tokens.get(at)) + " ");
      default -> {
        List<String> other = pick(all);
        List<String> phrase = List.copyOf(phrase(other, random.nextInt(other.size())));
        phrase(tokens, at).clear();
        tokens.add(at, " " + String.join("", phrase) + " ");
      }
    }
  }

  private List<String> span(List<String> tokens, int from) {
    return tokens.subList(from, Math.min(tokens.size(), from + 1 + random.nextInt(4)));
  }

  /// A token with the parentheses that follow it, such as a whole call. These often still parse.
  private static List<String> phrase(List<String> tokens, int from) {
    int end = tokens.get(from).startsWith("(") ? from : from + 1;
    int depth = 0;
    while (end < tokens.size() && (depth > 0 || tokens.get(end).startsWith("("))) {
      depth += tokens.get(end).startsWith("(") ? 1 : tokens.get(end).startsWith(")") ? -1 : 0;
      end++;
    }
    return tokens.subList(from, end);
  }

  /// A word for a word, a number for a number, and so on.
  private String alike(String token) {
    for (int tries = 0; tries < 50 && !token.isEmpty(); tries++) {
      String other = pick(pick(all));
      if (Character.getType(other.charAt(0)) == Character.getType(token.charAt(0))) {
        return other;
      }
    }
    return token;
  }

  private String withOddCharacter(String token) {
    int at = random.nextInt(token.length() + 1);
    return token.substring(0, at)
        + ODD_CHARACTERS.charAt(random.nextInt(ODD_CHARACTERS.length()))
        + token.substring(Math.min(token.length(), at + random.nextInt(2)));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
