package io.sluice.exec.function.scalar;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.exec.function.kernel.Arguments;
import java.util.List;

/// What the binder makes of a row, whose fields are the arguments.
public final class RowFunctions {
  private static final String SPECIAL = "\"\\(), \t\n\r\f\u000b";

  private RowFunctions() {}

  @FunctionalInterface
  private interface KeyWriter {
    void write(Vector values, int row, ByteBuilder out);
  }

  /// Bytes that compare as the rows do, with NULL fields last.
  static Vector keys(Arguments in) {
    TextVectorBuilder out = new TextVectorBuilder(SqlType.BYTEA, in.allocator(), in.count());
    List<KeyWriter> writers = in.types().stream().map(RowFunctions::keyWriter).toList();
    ByteBuilder bytes = out.bytes();
    for (int row = 0; row < in.count(); row++) {
      for (int i = 0; i < in.size(); i++) {
        boolean isNull = in.vector(i).isNull(row);
        bytes.append(isNull ? 1 : 0);
        if (!isNull) {
          writers.get(i).write(in.vector(i), row, bytes);
        }
      }
      out.endValue();
    }
    return out.build();
  }

  /// No key begins another. Arrays and `jsonb` start with such a one.
  private static KeyWriter keyWriter(SqlType type) {
    if (type.kind() != TypeKind.ARRAY && type.kind() != TypeKind.JSONB) {
      return ArrayCodec.of(SqlType.arrayOf(type))::writeKey;
    }
    return (values, row, out) -> {
      TextVector text = (TextVector) values;
      out.append(text.bytes(), text.start(row), TextKeys.end(text, row));
    };
  }

  /// As PostgreSQL prints a record.
  static Vector texts(Arguments in) {
    List<TextForm> forms =
        in.types().stream().map(type -> TextForm.of(type, in.clock().zone())).toList();
    TextVectorBuilder out = new TextVectorBuilder(SqlType.TEXT, in.allocator(), in.count());
    for (int row = 0; row < in.count(); row++) {
      for (int i = 0; i < in.size(); i++) {
        out.bytes().append(i == 0 ? '(' : ',');
        if (!in.vector(i).isNull(row)) {
          out.bytes().append(quoted(forms.get(i).format(in.vector(i), row)));
        }
      }
      out.bytes().append(')');
      out.endValue();
    }
    return out.build();
  }

  public static String quoted(String field) {
    return !field.isEmpty() && field.chars().allMatch(character -> SPECIAL.indexOf(character) < 0)
        ? field
        : '"' + field.replace("\\", "\\\\").replace("\"", "\"\"") + '"';
  }
}
