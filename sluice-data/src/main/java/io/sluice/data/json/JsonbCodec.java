package io.sluice.data.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Numerics;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/// Turns JSON into the bytes of a `jsonb` value, and back.
///
/// First comes a key: equal values have the same one, and its unsigned order is PostgreSQL's. The
/// text as PostgreSQL prints it follows in a [TextKeys] suffix, where a [JsonCursor] can read it.
public final class JsonbCodec {
  public static final int MAX_DEPTH = 1_000;

  /// As for PostgreSQL's `numeric`.
  private static final int MAX_INTEGER_DIGITS = 131_072;

  /// The first byte of a key.
  private enum Tag {
    /// PostgreSQL puts an empty array that is the whole value before all else.
    LONE_EMPTY_ARRAY,
    NULL,
    STRING,
    NEGATIVE,
    ZERO,
    POSITIVE,
    FALSE,
    TRUE,
    ARRAY,
    OBJECT;

    void write(ByteBuilder out) {
      out.append(ordinal());
    }
  }

  private JsonbCodec() {}

  /// The text of a row that is not NULL.
  public static JsonCursor.Value text(TextVector values, int row) {
    return new JsonCursor.Value(
        values.bytes(), TextKeys.end(values, row), TextKeys.suffixEnd(values, row));
  }

  public static Jsonb read(TextVector values, int row) {
    JsonCursor.Value text = text(values, row);
    return parse(text.bytes(), text.start(), text.end());
  }

  /// Turns the valid JSON that was written since `start` into a value.
  public static void normalize(ByteBuilder out, int start) {
    Jsonb value = parse(out.bytes(), start, out.length());
    out.setLength(start);
    write(value, out);
  }

  /// The text must be valid JSON.
  public static Jsonb parse(byte[] utf8, int start, int end) {
    try (JsonParser parser = JsonSyntax.parser(utf8, start, end)) {
      parser.nextToken();
      return parse(parser, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void write(Jsonb value, ByteBuilder out) {
    if (value instanceof Jsonb.Elements(List<Jsonb> values) && values.isEmpty()) {
      Tag.LONE_EMPTY_ARRAY.write(out);
    } else {
      writeKey(value, out);
    }
    int keyEnd = out.length();
    print(value, false, 0, out);
    TextKeys.endSuffix(out, keyEnd);
  }

  /// Writes the text with a line for each member.
  public static void printIndented(Jsonb value, ByteBuilder out) {
    print(value, true, 0, out);
  }

  private static Jsonb parse(JsonParser parser, int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw new SluiceException(
          SqlState.STATEMENT_TOO_COMPLEX,
          "jsonb is nested more than " + MAX_DEPTH + " levels deep");
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> {
        Jsonb.Members members = Jsonb.Members.empty();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
          String key = JsonSyntax.checkedText(parser);
          parser.nextToken();
          members.byKey().put(key, parse(parser, depth + 1));
        }
        yield members;
      }
      case START_ARRAY -> {
        List<Jsonb> values = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
          values.add(parse(parser, depth + 1));
        }
        yield new Jsonb.Elements(values);
      }
      case VALUE_STRING -> new Jsonb.Text(JsonSyntax.checkedText(parser));
      case VALUE_TRUE -> Jsonb.Constant.TRUE;
      case VALUE_FALSE -> Jsonb.Constant.FALSE;
      case VALUE_NULL -> Jsonb.Constant.NULL;
      default -> new Jsonb.Decimal(number(parser.getText()));
    };
  }

  private static BigDecimal number(String text) {
    if (text.length() > MAX_INTEGER_DIGITS + Numerics.MAX_SCALE + 2) {
      throw overflow();
    }
    try {
      BigDecimal value = new BigDecimal(text);
      if (value.scale() > Numerics.MAX_SCALE
          || (long) value.precision() - value.scale() > MAX_INTEGER_DIGITS) {
        throw overflow();
      }
      return value;
    } catch (NumberFormatException hugeExponent) {
      throw overflow().causedBy(hugeExponent);
    }
  }

  private static SluiceException overflow() {
    return new SluiceException(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "value overflows numeric format");
  }

  private static void writeKey(Jsonb value, ByteBuilder out) {
    switch (value) {
      case Jsonb.Constant.NULL -> Tag.NULL.write(out);
      case Jsonb.Constant.FALSE -> Tag.FALSE.write(out);
      case Jsonb.Constant.TRUE -> Tag.TRUE.write(out);
      case Jsonb.Decimal(BigDecimal number) -> writeKey(number, out);
      case Jsonb.Text(String text) -> {
        Tag.STRING.write(out);
        out.append(text);
        out.append(0);
      }
      case Jsonb.Elements(List<Jsonb> values) -> {
        Tag.ARRAY.write(out);
        writeInt(values.size(), out);
        values.forEach(element -> writeKey(element, out));
      }
      case Jsonb.Members(var byKey) -> {
        Tag.OBJECT.write(out);
        writeInt(byKey.size(), out);
        byKey.forEach(
            (key, member) -> {
              out.append(key);
              out.append(0);
              writeKey(member, out);
            });
      }
    }
  }

  /// The exponent, the digits without trailing zeros and a zero, all inverted below zero.
  private static void writeKey(BigDecimal number, ByteBuilder out) {
    if (number.signum() == 0) {
      Tag.ZERO.write(out);
      return;
    }
    int flip = number.signum() < 0 ? -1 : 0;
    (flip == 0 ? Tag.POSITIVE : Tag.NEGATIVE).write(out);
    writeInt((number.precision() - number.scale() + Numerics.MAX_SCALE) ^ flip, out);
    String digits = number.unscaledValue().abs().toString();
    int end = digits.length();
    while (digits.charAt(end - 1) == '0') {
      end--;
    }
    for (int i = 0; i < end; i++) {
      out.append(digits.charAt(i) ^ flip);
    }
    out.append(flip);
  }

  private static void writeInt(int value, ByteBuilder out) {
    for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      out.append(value >> shift);
    }
  }

  private static void print(Jsonb value, boolean indents, int depth, ByteBuilder out) {
    switch (value) {
      case Jsonb.Constant constant -> out.append(constant.name().toLowerCase(Locale.ROOT));
      case Jsonb.Decimal(BigDecimal number) -> out.append(number.toPlainString());
      case Jsonb.Text(String text) -> printString(text, out);
      case Jsonb.Elements(List<Jsonb> values) -> {
        out.append('[');
        int start = out.length();
        for (Jsonb element : values) {
          separate(out.length() > start, indents, depth + 1, out);
          print(element, indents, depth + 1, out);
        }
        separate(false, indents, depth, out);
        out.append(']');
      }
      case Jsonb.Members(var byKey) -> {
        out.append('{');
        int start = out.length();
        byKey.forEach(
            (key, member) -> {
              separate(out.length() > start, indents, depth + 1, out);
              printString(key, out);
              out.append(": ");
              print(member, indents, depth + 1, out);
            });
        separate(false, indents, depth, out);
        out.append('}');
      }
    }
  }

  private static void separate(boolean hasComma, boolean indents, int depth, ByteBuilder out) {
    if (indents) {
      out.append((hasComma ? ",\n" : "\n") + "    ".repeat(depth));
    } else if (hasComma) {
      out.append(", ");
    }
  }

  private static void printString(String text, ByteBuilder out) {
    int start = out.length();
    out.append(text);
    JsonSyntax.quote(out, start);
  }
}
