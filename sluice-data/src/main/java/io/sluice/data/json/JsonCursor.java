package io.sluice.data.json;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import java.util.Arrays;
import java.util.Locale;

/// Goes through the members of an object or an array. The text is known to be valid, so values are
/// passed over by their brackets and quotes alone, and keep their exact spelling.
public final class JsonCursor {

  public enum Kind {
    OBJECT,
    ARRAY,
    STRING,
    NUMBER,
    BOOLEAN,
    NULL;

    private final String label = name().toLowerCase(Locale.ROOT);

    /// As `json_typeof` names it.
    @Override
    public String toString() {
      return label;
    }
  }

  private final byte[] bytes;
  private final int limit;
  private final Kind kind;
  private int keyStart;
  private int keyEnd;
  private int valueStart;
  private int valueEnd;

  /// Stands before the first member of the value in these bytes.
  public JsonCursor(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    limit = end;
    valueStart = skipSpace(start);
    kind = valueKind();
    valueEnd = valueStart + 1;
  }

  /// For a `json` or a `jsonb` value.
  public static JsonCursor of(TextVector json, int row) {
    return Value.of(json, row).members();
  }

  /// Of the value that holds the members. A scalar has none.
  public Kind kind() {
    return kind;
  }

  /// Raises 22023 for a value of another kind.
  public JsonCursor require(Kind wanted) {
    if (kind != wanted) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "expected a JSON " + wanted + ", but the value is a JSON " + kind);
    }
    return this;
  }

  /// Moves to the next member, if there is one.
  public boolean next() {
    if (kind != Kind.OBJECT && kind != Kind.ARRAY) {
      return false;
    }
    int at = skipSpace(valueEnd);
    if (bytes[at] == ']' || bytes[at] == '}') {
      return false;
    }
    at = bytes[at] == ',' ? skipSpace(at + 1) : at;
    if (kind == Kind.OBJECT) {
      keyStart = at;
      keyEnd = endOfString(at);
      at = skipSpace(skipSpace(keyEnd) + 1);
    }
    valueStart = at;
    valueEnd = endOf(at);
    return true;
  }

  /// Passes the remaining members, and returns their number.
  public int count() {
    int count = 0;
    while (next()) {
      count++;
    }
    return count;
  }

  public boolean hasKey(byte[] name, int start, int end) {
    if (!JsonSyntax.hasEscapes(bytes, keyStart, keyEnd)) {
      return Arrays.equals(bytes, keyStart + 1, keyEnd - 1, name, start, end);
    }
    ByteBuilder key = new ByteBuilder(Allocator.HEAP, keyEnd - keyStart);
    writeKey(key);
    return Arrays.equals(key.bytes(), 0, key.length(), name, start, end);
  }

  public void writeKey(ByteBuilder out) {
    JsonSyntax.unquote(bytes, keyStart, keyEnd, out);
  }

  /// The current member's value.
  public Value value() {
    return new Value(bytes, valueStart, valueEnd);
  }

  /// Writes the whole value without spaces, and without the members of objects that are `null` at
  /// any depth. The cursor must not have moved.
  public void writeWithoutNulls(boolean inArraysToo, ByteBuilder out) {
    int first = out.length();
    int memberStart = first;
    for (int at = valueStart, end; at < limit; at = end) {
      byte token = bytes[at];
      end = isSpace(token) || "[]{}:,".indexOf(token) >= 0 ? at + 1 : endOf(at);
      if (isSpace(token) || token == ',') {
        continue;
      }
      int before = out.length() > first ? out.bytes()[out.length() - 1] : 0;
      if (before != ':' && "]}:".indexOf(token) < 0) {
        memberStart = out.length();
        if (before != 0 && before != '[' && before != '{') {
          out.append(',');
        }
      }
      if (token == 'n' && (before == ':' || inArraysToo && before != 0)) {
        out.setLength(memberStart);
      } else if (token == '"') {
        int start = out.length();
        JsonSyntax.unquote(bytes, at, end, out);
        JsonSyntax.quote(out, start);
      } else {
        out.append(bytes, at, end);
      }
    }
  }

  /// The text of one value, without space around it.

  public record Value(byte[] bytes, int start, int end) {
    /// For a `json` or a `jsonb` value.
    public static Value of(TextVector json, int row) {
      if (TextKeys.isMarked(json, row)) {
        return JsonbCodec.text(json, row);
      }
      int start = json.start(row);
      int end = json.end(row);
      while (isSpace(json.bytes()[start])) {
        start++;
      }
      while (isSpace(json.bytes()[end - 1])) {
        end--;
      }
      return new Value(json.bytes(), start, end);
    }

    public JsonCursor members() {
      return new JsonCursor(bytes, start, end);
    }

    /// As `json`, `jsonb` or `text`. As text, a string loses its quotes and `null` is NULL.
    public void appendTo(TextVectorBuilder out, TypeKind kind) {
      boolean asText = kind == TypeKind.TEXT;
      if (asText && bytes[start] == 'n') {
        out.appendNull();
      } else if (asText && bytes[start] == '"') {
        JsonSyntax.unquote(bytes, start, end, out.bytes());
        out.endValue();
      } else if (kind == TypeKind.JSONB) {
        JsonbCodec.write(JsonbCodec.parse(bytes, start, end), out.bytes());
        out.endValue();
      } else {
        out.appendBytes(bytes, start, end);
      }
    }
  }

  private Kind valueKind() {
    return switch (bytes[valueStart]) {
      case '{' -> Kind.OBJECT;
      case '[' -> Kind.ARRAY;
      case '"' -> Kind.STRING;
      case 't', 'f' -> Kind.BOOLEAN;
      case 'n' -> Kind.NULL;
      default -> Kind.NUMBER;
    };
  }

  private int endOf(int start) {
    int at = start;
    if (bytes[at] != '"' && bytes[at] != '[' && bytes[at] != '{') {
      while (at < limit
          && bytes[at] > ' '
          && bytes[at] != ','
          && bytes[at] != ']'
          && bytes[at] != '}') {
        at++;
      }
      return at;
    }
    int depth = 0;
    do {
      byte character = bytes[at];
      at = character == '"' ? endOfString(at) : at + 1;
      depth += character == '[' || character == '{' ? 1 : 0;
      depth -= character == ']' || character == '}' ? 1 : 0;
    } while (depth > 0);
    return at;
  }

  private int endOfString(int start) {
    int at = start + 1;
    while (bytes[at] != '"') {
      at += bytes[at] == '\\' ? 2 : 1;
    }
    return at + 1;
  }

  private int skipSpace(int start) {
    int at = start;
    while (isSpace(bytes[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte character) {
    return character >= 0 && character <= ' ';
  }
}
