package io.sluice.exec.function.array;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.TypeOid;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.exec.function.kernel.Arguments;
import io.sluice.exec.function.scalar.RowFunctions;

/// The records `(x,n)` of an array's elements and their positions, which are held as their text.
final class NumberedElements {
  private NumberedElements() {}

  static SqlType type(SqlType array) {
    return SqlType.arrayOf(new SqlType(TypeKind.RECORD, 0, TypeOid.oidOf(array.elementType())));
  }

  static void write(Arguments in, int row, ByteBuilder out) {
    SqlType element = in.type(0).elementType();
    VectorBuilder builder = VectorBuilder.of(element, Allocator.HEAP, 8);
    int count = ArrayCodec.of(in.type(0)).read(in.text(0), row, builder);
    Vector elements = builder.build();
    TextForm form = TextForm.of(element, in.clock().zone());
    VectorBuilder records = VectorBuilder.of(SqlType.TEXT, Allocator.HEAP, 8);
    for (int i = 0; i < count; i++) {
      records.appendValue(
          "("
              + (elements.isNull(i) ? "" : RowFunctions.quoted(form.format(elements, i)))
              + ","
              + (i + 1)
              + ")");
    }
    ArrayCodec.of(in.resultType()).write(records.build(), 0, count, out);
  }

  static void element(Arguments in, int row, VectorBuilder out) {
    String record = in.getString(0, row);
    String field = record.substring(1, record.lastIndexOf(','));
    out.appendValue(
        field.startsWith("\"")
            ? field.substring(1, field.length() - 1).replaceAll("([\\\\\"])\\1", "$1")
            : field.isEmpty() ? null : field);
  }

  static long position(Arguments in, int row) {
    String record = in.getString(0, row);
    return Long.parseLong(record, record.lastIndexOf(',') + 1, record.length() - 1, 10);
  }
}
