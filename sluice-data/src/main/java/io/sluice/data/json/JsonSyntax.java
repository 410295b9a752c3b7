package io.sluice.data.json;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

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
    } catch (IOException failure) {
      throw explain(failure);
    }
  }

  /// The error for what a parser has thrown.
  public static SluiceException explain(IOException failure) {
    return switch (failure) {
      case StreamConstraintsException _ ->
          new SluiceException(
              SqlState.STATEMENT_TOO_COMPLEX,
              "JSON is nested more than " + MAX_DEPTH + " levels deep");
      // What follows the first clause is advice for programmers.
      case JacksonException malformed ->
          invalid(malformed.getOriginalMessage().split(": | \\(start marker", 2)[0]);
      default -> throw new UncheckedIOException(failure);
    };
  }

  /// What comes before each value of an object: `{"a":`, then `,"b":`.
  public static List<byte[]> memberStarts(List<String> keys) {
    List<byte[]> starts = new ArrayList<>();
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 32);
    for (String key : keys) {
      out.append(starts.isEmpty() ? '{' : ',');
      out.append(key);
      quote(out, 1);
      out.append(':');
      starts.add(out.cut(0));
    }
    return starts;
  }

  public static JsonParser parser(InputStream utf8) throws IOException {
    return PARSERS.createParser(utf8);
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
  public static String checkedText(JsonParser parser) throws IOException {
    String text = parser.getText();
    if (text.indexOf(0) >= 0) {
      throw new SluiceException(
          SqlState.UNTRANSLATABLE_CHARACTER, "\\u0000 cannot be converted to text");
    }
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i))
          && !Character.isSupplementaryCodePoint(text.codePointAt(i++))) {
        throw invalid("a Unicode surrogate lacks its other half");
      }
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
