package io.sluice.cli.print;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.json.JsonSyntax;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.engine.Result;
import java.time.ZoneId;
import java.util.List;

/// An array with an object for each row, one to a line. Numbers keep all their digits, and arrays
/// and JSON nest; what JSON has no type for, NaN included, is a string in PostgreSQL's text form.
final class JsonPrinter implements RowPrinter {
  private final TextForm[] forms;
  private final byte[][] keys;
  private final Output out;
  private final ByteBuilder buffer;
  private final ZoneId zone;
  private boolean hasRows;

  JsonPrinter(Result result, Output out) {
    this.out = out;
    zone = result.zone();
    List<Result.Field> fields = result.fields();
    forms = RowPrinter.textForms(result);
    buffer = out.buffer();
    keys = new byte[forms.length][];
    for (int column = 0; column < keys.length; column++) {
      var key = new ByteBuilder(Allocator.HEAP, 32);
      key.append(column == 0 ? "" : ",");
      int start = key.length();
      key.append(fields.get(column).name());
      JsonSyntax.quote(key, start);
      key.append(':');
      keys[column] = key.cut(0);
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
    } else if (kind == TypeKind.ARRAY) {
      printArray(form.type(), (TextVector) vector, row);
    } else if (kind == TypeKind.JSON || kind == TypeKind.JSONB) {
      // Valid JSON has line ends only between its tokens.
      buffer.append(form.format(vector, row).replace('\n', ' ').replace('\r', ' '));
    } else {
      int start = buffer.length();
      form.format(vector, row, buffer);
      JsonSyntax.quote(buffer, start);
    }
  }

  private void printArray(SqlType type, TextVector arrays, int row) {
    TextForm form = TextForm.of(type.elementType(), zone);
    VectorBuilder builder = VectorBuilder.of(form.type(), Allocator.HEAP, 8);
    int count = ArrayCodec.of(type).read(arrays, row, builder);
    Vector elements = builder.build();
    buffer.append('[');
    for (int i = 0; i < count; i++) {
      if (i > 0) {
        buffer.append(',');
      }
      printValue(form, elements, i);
    }
    buffer.append(']');
  }
}
