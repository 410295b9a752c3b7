package io.sluice.files.json;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.json.JsonSyntax;
import io.sluice.data.memory.Allocator;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.files.format.Encodings;
import io.sluice.files.format.Lines;
import io.sluice.files.format.TextFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/// Goes through the objects in a stretch of text, which follow one another or are the items of
/// arrays.
final class ObjectReader implements AutoCloseable {
  /// Its text is a string's characters, and otherwise JSON.
  record Value(JsonToken kind, String text) {}

  private final TextFile file;
  private final long start;
  private final JsonParser parser;
  private boolean isInArray;
  private boolean isLines = true;
  private long objectStart;
  private int objectLine;

  ObjectReader(TextFile file, long start, long end) {
    this.file = file;
    this.start = start;
    objectStart = start;
    try {
      parser = JsonSyntax.parser(file.between(start, end));
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  /// Where the current object starts.
  long offset() {
    return objectStart;
  }

  /// Whether every object so far has had its own lines, and only one.
  boolean isLines() {
    return isLines;
  }

  /// Enters the next object, if there is one.
  boolean next() {
    try {
      JsonToken token = parser.nextToken();
      while (token == (isInArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
        isInArray = !isInArray;
        isLines = false;
        token = parser.nextToken();
      }
      if (token == null) {
        return false;
      }
      JsonLocation place = parser.currentTokenLocation();
      objectStart = start + place.getByteOffset();
      objectLine = place.getLineNr();
      if (token != JsonToken.START_OBJECT) {
        throw new SluiceException(
                SqlState.BAD_COPY_FILE_FORMAT, "a row of a JSON file is not an object")
            .context(Lines.place(file, objectStart));
      }
      return true;
    } catch (IOException failure) {
      throw malformed(failure);
    }
  }

  /// The object's next key, or null at its end. Its value must then be taken or skipped.
  @Nullable String nextKey() {
    try {
      String key = parser.nextFieldName();
      if (key == null) {
        isLines &= parser.currentTokenLocation().getLineNr() == objectLine;
      }
      return key;
    } catch (IOException failure) {
      throw malformed(failure);
    }
  }

  void skip() {
    try {
      parser.nextToken();
      parser.skipChildren();
    } catch (IOException failure) {
      throw malformed(failure);
    }
  }

  /// Null for `null`.
  @Nullable Value take() {
    try {
      JsonToken kind = parser.nextToken();
      return kind == JsonToken.VALUE_NULL
          ? null
          : new Value(kind, kind.isStructStart() ? structure() : scalar());
    } catch (IOException failure) {
      throw malformed(failure);
    } catch (SluiceException failure) {
      throw failure.state().code().startsWith("22")
          ? failure.context(Lines.place(file, objectStart))
          : failure;
    }
  }

  @Override
  public void close() {
    try {
      parser.close();
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }

  private String scalar() throws IOException {
    return parser.currentToken() == JsonToken.VALUE_STRING
        ? JsonSyntax.checkedText(parser)
        : parser.getText();
  }

  /// Without spaces, and with its numbers as they are written.
  private String structure() throws IOException {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 64);
    boolean needsComma = false;
    for (int depth = 0; ; parser.nextToken()) {
      JsonToken token = parser.currentToken();
      if (needsComma && !token.isStructEnd()) {
        out.append(',');
      }
      int first = out.length();
      if (token == JsonToken.FIELD_NAME || token == JsonToken.VALUE_STRING) {
        out.append(JsonSyntax.checkedText(parser));
        JsonSyntax.quote(out, first);
      } else {
        out.append(parser.getText());
      }
      if (token == JsonToken.FIELD_NAME) {
        out.append(':');
      }
      if (out.length() > Lines.MAX_RECORD_BYTES) {
        throw Lines.tooLong().context(Lines.place(file, objectStart));
      }
      needsComma = token != JsonToken.FIELD_NAME && !token.isStructStart();
      depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      if (depth == 0) {
        return out.toString();
      }
    }
  }

  private SluiceException malformed(IOException failure) {
    long offset = start + Math.max(parser.currentLocation().getByteOffset() - 1, 0);
    boolean isEncoding =
        String.valueOf(failure.getMessage()).matches("(?s)Invalid UTF-8.*|.*code 0\\).*");
    SluiceException error =
        isEncoding
            ? Encodings.explain(
                new SluiceException(
                    SqlState.CHARACTER_NOT_IN_REPERTOIRE, "invalid byte sequence in a JSON file"),
                file)
            : JsonSyntax.explain(failure);
    return error.context(Lines.place(file, offset));
  }
}
