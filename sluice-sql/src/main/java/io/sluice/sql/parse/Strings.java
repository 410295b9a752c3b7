package io.sluice.sql.parse;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// The values of string literals.
final class Strings {
  private static final Pattern ESCAPE =
      Pattern.compile(
          "\\\\(?:(?<octal>[0-7]{1,3})|x(?<hex>\\p{XDigit}{1,2})|(?<other>[^uU]))"
              + "|(?<units>(?:\\\\u\\p{XDigit}{4}){1,2})|\\\\U(?<point>\\p{XDigit}{8})"
              + "|(?<quote>'')|(?<lineBreak>'\\s+')|\\\\");
  private static final Pattern QUOTES = Pattern.compile("'(')|'\\s+'");

  private Strings() {}

  static String decode(String token) {
    if (token.charAt(0) == '$') {
      int tagLength = token.indexOf('$', 1) + 1;
      return token.substring(tagLength, token.length() - tagLength);
    }
    String body = token.substring(token.indexOf('\'') + 1, token.length() - 1);
    if (Character.toLowerCase(token.charAt(0)) == 'e') {
      return unescape(body);
    }
    return body.indexOf('\'') < 0 ? body : QUOTES.matcher(body).replaceAll("$1");
  }

  /// Decodes the escapes of `U&'...'`: four hexadecimal digits, or a plus and six.
  static String decodeUnicode(String text, String escape) {
    if (!escape.matches("[\\p{ASCII}&&[^\\p{XDigit}+'\"\\s]]")) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "invalid Unicode escape character");
    }
    String quoted = Pattern.quote(escape);
    String decoded =
        Pattern.compile(quoted + "(?:(\\p{XDigit}{4}|\\+\\p{XDigit}{6})|(" + quoted + "))?")
            .matcher(text)
            .replaceAll(
                match ->
                    Matcher.quoteReplacement(
                        match.group(2) != null ? escape : character(match.group(1))));
    if (!StandardCharsets.UTF_8.newEncoder().canEncode(decoded)) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "invalid Unicode surrogate pair");
    }
    return decoded;
  }

  private static String character(@Nullable String hexadecimal) {
    int codePoint = hexadecimal == null ? 0 : Integer.parseInt(hexadecimal, 16);
    if (codePoint == 0 || !Character.isValidCodePoint(codePoint)) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "invalid Unicode escape")
          .hint("Unicode escapes must be \\XXXX or \\+XXXXXX, and name a character.");
    }
    return Character.toString(codePoint);
  }

  /// Works in bytes, because octal and hexadecimal escapes each give one byte of a character.
  private static String unescape(String body) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(body);
    int copied = 0;
    while (escape.find()) {
      bytes.writeBytes(utf8(body.substring(copied, escape.start())));
      copied = escape.end();
      if (escape.group("octal") != null) {
        bytes.write(Integer.parseInt(escape.group("octal"), 8));
      } else if (escape.group("hex") != null) {
        bytes.write(Integer.parseInt(escape.group("hex"), 16));
      } else if (escape.group("lineBreak") == null) {
        bytes.writeBytes(utf8(characters(escape)));
      }
    }
    bytes.writeBytes(utf8(body.substring(copied)));
    try {
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes.toByteArray()))
          .toString();
    } catch (CharacterCodingException malformed) {
      throw invalidBytes().causedBy(malformed);
    }
  }

  private static String characters(Matcher escape) {
    if (escape.group("quote") != null) {
      return "'";
    }
    String other = escape.group("other");
    if (other != null) {
      int control = "bfnrtv".indexOf(other);
      return control < 0 ? other : "\b\f\n\r\t\u000b".substring(control, control + 1);
    }
    StringBuilder text = new StringBuilder();
    String units = escape.group("units");
    for (int at = 0; units != null && at < units.length(); at += 6) {
      text.append((char) Integer.parseInt(units, at + 2, at + 6, 16));
    }
    String point = escape.group("point");
    if (point != null && Character.isValidCodePoint(Integer.parseUnsignedInt(point, 16))) {
      text.appendCodePoint(Integer.parseInt(point, 16));
    }
    if (text.isEmpty() || !StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
      throw new SluiceException(SqlState.INVALID_ESCAPE_SEQUENCE, "invalid Unicode escape")
          .hint("Unicode escapes must be \\uXXXX or \\UXXXXXXXX, and name a whole character.");
    }
    return text.toString();
  }

  static SluiceException invalidBytes() {
    return new SluiceException(
        SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence for encoding \"UTF8\"");
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
