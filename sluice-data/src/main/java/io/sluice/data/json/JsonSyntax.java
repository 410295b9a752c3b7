package io.sluice.data.json;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;

/// The rules of RFC 8259, over well-formed UTF-8.
public final class JsonSyntax {
  /// How deep arrays and objects may nest in input.
  public static final int MAX_DEPTH = 10_000;

  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxNumberLength(Integer.MAX_VALUE)
                  .maxNameLength(Integer.MAX_VALUE)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .build();

  private JsonSyntax() {}

  /// Raises 22P02 unless the text is one JSON value.
  public static void validate(byte[] utf8, int start, int end) {
    try (JsonParser parser = parser(utf8, start, end)) {
      if (parser.nextToken() == null) {
        throw invalid("the text is empty");
      }
      if (parser.skipChildren().nextToken() != null) {
        throw invalid("more text follows the value");
      }
    } catch (StreamConstraintsException _) {
      throw new SluiceException(
          SqlState.STATEMENT_TOO_COMPLEX, "JSON is nested more than " + MAX_DEPTH + " levels deep");
    } catch (JacksonException malformed) {
      // What follows the first clause is advice for programmers.
      throw invalid(malformed.getOriginalMessage().split(": | \\(start marker", 2)[0]);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Writes the characters of a valid JSON string, which is given with its quotes.
  public static void unquote(byte[] utf8, int start, int end, ByteBuilder out) {
    if (!hasEscapes(utf8, start, end)) {
      out.append(utf8, start + 1, end - 1);
      return;
    }
    try (JsonParser parser = parser(utf8, start, end)) {
      parser.nextToken();
      out.append(checkedText(parser));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Turns what was written since `start` into a JSON string.
  public static void quote(ByteBuilder out, int start) {
    int end = out.length();
    byte[] bytes = out.reserve(2);
    boolean isPlain = true;
    for (int i = start; i < end; i++) {
      isPlain &= !needsEscape(bytes[i]);
    }
    if (isPlain) {
      System.arraycopy(bytes, start, bytes, start + 1, end - start);
      bytes[start] = '"';
      bytes[end + 1] = '"';
      out.setLength(end + 2);
      return;
    }
    byte[] plain = out.cut(start);
    out.append('"');
    int copied = 0;
    for (int i = 0; i < plain.length; i++) {
      byte character = plain[i];
      if (needsEscape(character)) {
        out.append(plain, copied, i);
        copied = i + 1;
        int known = "\"\\\b\f\n\r\t".indexOf(character);
        out.append(known >= 0 ? "\\" + "\"\\bfnrt".charAt(known) : "\\u%04x".formatted(character));
      }
    }
    out.append(plain, copied, plain.length);
    out.append('"');
  }

  static JsonParser parser(byte[] utf8, int start, int end) throws IOException {
    return PARSERS.createParser(utf8, start, end - start);
  }

  /// The current string or key, if `text` can hold it.
  static String checkedText(JsonParser parser) throws IOException {
    String text = parser.getText();
    if (text.indexOf(0) >= 0) {
      throw new SluiceException(
          SqlState.UNTRANSLATABLE_CHARACTER, "\\u0000 cannot be converted to text");
    }
    if (text.codePoints().anyMatch(code -> Character.getType(code) == Character.SURROGATE)) {
      throw invalid("a Unicode surrogate lacks its other half");
    }
    return text;
  }

  private static boolean needsEscape(byte character) {
    return character == '"' || character == '\\' || character >= 0 && character < ' ';
  }

  static boolean hasEscapes(byte[] utf8, int start, int end) {
    for (int i = start; i < end; i++) {
      if (utf8[i] == '\\') {
        return true;
      }
    }
    return false;
  }

  private static SluiceException invalid(String cause) {
    return new SluiceException(
        SqlState.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type json: " + cause);
  }
}
