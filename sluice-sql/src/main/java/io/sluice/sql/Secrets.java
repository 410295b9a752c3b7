package io.sluice.sql;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.Urls;
import io.sluice.sql.parse.Tokens;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Keeps passwords out of errors and out of lists of statements. It looks only at tokens, so that a
/// statement with a mistake is covered too.
public final class Secrets {
  private static final int ROLE_NAME_PLACE = 3;
  private static final String MARK = "<redacted>";
  private static final Pattern KEY_SETTING =
      Pattern.compile("(?i)s3_(?:secret_access_key|session_token)['\"]?\\s*+(?:[=,]|to\\b|(?='))");

  private Secrets() {}

  /// The text up to where a password or a key may begin, and without the secrets of URLs.
  public static String redact(String text) {
    int start = start(text);
    return Urls.redactIn(start < 0 ? text : text.substring(0, start) + MARK, MARK);
  }

  /// An error as people read it. A statement that has secrets is not quoted.
  public static String describe(SluiceException error, ErrorText place) {
    boolean isHarmless = redact(place.script()).equals(place.script());
    return (isHarmless ? place : ErrorText.NO_STATEMENT).describe(error.report());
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
    int password = passwordStart(text);
    Matcher key = KEY_SETTING.matcher(text);
    return key.find() && (password < 0 || key.end() < password) ? key.end() : password;
  }

  private static int passwordStart(String text) {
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
