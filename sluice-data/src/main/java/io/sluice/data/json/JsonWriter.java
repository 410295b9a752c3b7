package io.sluice.data.json;

import static java.util.Objects.requireNonNull;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/// Writes the values of one type as PostgreSQL's `to_json` does. Thread-safe.
public final class JsonWriter {
  private final SqlType type;
  private final TextForm form;
  private final @Nullable JsonWriter elements;

  private JsonWriter(SqlType type, ZoneId zone) {
    this.type = type;
    form = TextForm.of(type, zone);
    elements = type.kind() == TypeKind.ARRAY ? of(type.elementType(), zone) : null;
  }

  public static JsonWriter of(SqlType type, ZoneId zone) {
    return new JsonWriter(type, zone);
  }

  /// Writes any row; NULL is `null`.
  public void write(Vector vector, int row, ByteBuilder out) {
    if (vector.isNull(row)) {
      out.append("null");
      return;
    }
    if (elements != null) {
      writeArray((TextVector) vector, row, ",", out);
      return;
    }
    int start = out.length();
    writePlain(vector, row, out);
    boolean isBare =
        switch (type.kind()) {
          case BOOLEAN, SMALLINT, INTEGER, BIGINT, JSON, JSONB -> true;
          case NUMERIC, REAL, DOUBLE -> Character.isDigit(out.bytes()[out.length() - 1]);
          default -> false;
        };
    if (!isBare) {
      JsonSyntax.quote(out, start);
    }
  }

  /// Writes a row as the key of an object, in quotes.
  public void writeKey(Vector vector, int row, ByteBuilder out) {
    if (vector.isNull(row)) {
      throw new SluiceException(
          SqlState.NULL_VALUE_NOT_ALLOWED, "null value not allowed for object key");
    }
    if (elements != null || type.kind() == TypeKind.JSON || type.kind() == TypeKind.JSONB) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "key value must be scalar, not array, composite, or json");
    }
    int start = out.length();
    writePlain(vector, row, out);
    JsonSyntax.quote(out, start);
  }

  /// Writes an array that is not NULL.
  public void writeArray(TextVector arrays, int row, String separator, ByteBuilder out) {
    VectorBuilder builder = VectorBuilder.of(type.elementType(), Allocator.HEAP, 8);
    int count = ArrayCodec.of(type).read(arrays, row, builder);
    Vector values = builder.build();
    out.append('[');
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        out.append(separator);
      }
      requireNonNull(elements).write(values, i, out);
    }
    out.append(']');
  }

  private void writePlain(Vector vector, int row, ByteBuilder out) {
    switch (type.kind()) {
      case BOOLEAN -> out.append(((LongVector) vector).values()[row] != 0 ? "true" : "false");
      case TIMESTAMP, TIMESTAMPTZ -> out.append(inXmlStyle(form.format(vector, row)));
      default -> form.format(vector, row, out);
    }
  }

  /// Puts a `T` before the time, and minutes in the offset.
  private static String inXmlStyle(String timestamp) {
    int time = timestamp.indexOf(' ');
    if (time < 0) {
      return timestamp;
    }
    StringBuilder text = new StringBuilder(timestamp);
    text.setCharAt(time, 'T');
    int end = timestamp.endsWith(" BC") ? text.length() - 3 : text.length();
    char sign = text.charAt(end - 3);
    return (sign == '+' || sign == '-' ? text.insert(end, ":00") : text).toString();
  }
}
