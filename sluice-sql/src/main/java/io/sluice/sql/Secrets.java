package io.sluice.sql;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.parse.Tokens;
import java.util.stream.Stream;

/// Keeps passwords out of errors and out of lists of statements. It looks only at tokens, so that a
/// statement with a mistake is covered too.
public final class Secrets {
  private static final int ROLE_NAME_PLACE = 3;

  private Secrets() {}

  /// The text up to where a password may begin.
  public static String redact(String text) {
    int start = start(text);
    return start < 0 ? text : text.substring(0, start) + "<redacted>";
  }

  /// The parser's error, without a token that may be part of a password.
  static SluiceException redact(SluiceException error, String text) {
    int start = start(text);
    int offset = error.report().offset();
    return start < 0 || offset < start || error.state() == SqlState.FEATURE_NOT_SUPPORTED
        ? error
        : new SluiceException(error.state(), "syntax error at or after a password").at(offset);
  }

  private static int start(String text) {
    Tokens tokens = new Tokens(text);
    boolean definesRole = false;
    boolean followsPassword = false;
    int place = 0;
    while (tokens.advance()) {
      place = tokens.isSemicolon() ? 0 : place + 1;
      if (place <= 1) {
        definesRole = tokens.isWord("create") || tokens.isWord("alter");
      } else if (place < ROLE_NAME_PLACE) {
        definesRole &= Stream.of("role", "user", "group").anyMatch(tokens::isWord);
      }
      boolean isOption = definesRole && place > ROLE_NAME_PLACE;
      if (followsPassword ? isOption || tokens.isString() : isOption && tokens.isString()) {
        return tokens.offset();
      }
      followsPassword = tokens.isWord("password");
    }
    return -1;
  }
}
