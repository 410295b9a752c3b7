package io.sluice.sql.parse;

import java.util.HashMap;
import java.util.Map;

/// Finds the reserved words that share a kind of token.
final class WordKinds {
  private static final Map<String, Integer> KINDS = new HashMap<>();

  static {
    declare(GrammarConstants.ANALYZE, "analyse analyze");
    declare(GrammarConstants.ANY, "any some");
    declare(
        GrammarConstants.BARE_FUNCTION,
        """
        current_catalog current_date current_role current_schema current_time current_timestamp
        current_user localtime localtimestamp session_user system_user user
        """);
    declare(
        GrammarConstants.OTHER_RESERVED,
        """
        authorization binary check collation column concurrently constraint deferrable do foreign
        freeze grant initially overlaps placing primary references tablesample unique variadic verbose
        """);
  }

  private WordKinds() {}

  private static void declare(int kind, String words) {
    Refusals.words(words).forEach(word -> KINDS.put(word, kind));
  }

  static int of(Token identifier) {
    return KINDS.getOrDefault(Refusals.word(identifier), GrammarConstants.IDENTIFIER);
  }
}
