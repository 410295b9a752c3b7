package io.sluice.cli;

import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.Vector;
import io.sluice.engine.Result;
import java.util.Arrays;
import java.util.List;

/// An array with an object for each row, one to a line. Numbers keep all their digits; what JSON
/// has no type for, NaN included, is a string in PostgreSQL's text form.
final class JsonPrinter implements RowPrinter {
  private final TextForm[] forms;
  private final byte[][] keys;
  private final Output out;
  private final ByteBuilder buffer;
  private final ByteBuilder text = new ByteBuilder(Allocator.HEAP, 256);
  private boolean hasRows;

  JsonPrinter(List<Result.Field> fields, Output out) {
    this.out = out;
    forms = RowPrinter.textForms(fields);
    buffer = out.buffer();
    keys = new byte[forms.length][];
    for (int column = 0; column < keys.length; column++) {
      var key = new ByteBuilder(Allocator.HEAP, 32);
      key.append(column == 0 ? "" : ",");
      text.append(fields.get(column).name());
      moveText(key);
      key.append(':');
      keys[column] = Arrays.copyOf(key.bytes(), key.length());
    }
    buffer.append('[');
  }

  @Override
  public void print(Chunk chunk) {
    for (int row = 0; row < chunk.rowCount(); row++) {
      if (hasRows) {
        buffer.append(',');
        out.endLine();
      }
      hasRows = true;
      buffer.append('{');
      for (int column = 0; column < forms.length; column++) {
        buffer.append(keys[column], 0, keys[column].length);
        printValue(forms[column], chunk.column(column), row);
      }
      buffer.append('}');
    }
  }

  @Override
  public void finish() {
    out.line("]");
  }

  private void printValue(TextForm form, Vector vector, int row) {
    TypeKind kind = form.type().kind();
    if (vector.isNull(row)) {
      buffer.append("null");
    } else if (kind == TypeKind.BOOLEAN) {
      buffer.append(((LongVector) vector).values()[row] != 0 ? "true" : "false");
    } else if (kind.isFloat()
        ? Double.isFinite(((LongVector) vector).getDouble(row))
        : RowPrinter.isNumber(kind)) {
      form.format(vector, row, buffer);
    } else {
      form.format(vector, row, text);
      moveText(buffer);
    }
  }

  /// Empties `text` into a JSON string.
  private void moveText(ByteBuilder target) {
    byte[] utf8 = text.bytes();
    target.append('"');
    int copied = 0;
    for (int i = 0; i < text.length(); i++) {
      int c = utf8[i] & 0xFF;
      if (c < ' ' || c == '"' || c == '\\') {
        target.append(utf8, copied, i);
        target.append(escape(c));
        copied = i + 1;
      }
    }
    target.append(utf8, copied, text.length());
    target.append('"');
    text.setLength(0);
  }

  private static String escape(int c) {
    return switch (c) {
      case '"' -> "\\\"";
      case '\\' -> "\\\\";
      case '\n' -> "\\n";
      case '\r' -> "\\r";
      case '\t' -> "\\t";
      default -> "\\u%04x".formatted(c);
    };
  }
}
