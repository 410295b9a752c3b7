package io.sluice.data.text;

import static java.util.Objects.requireNonNull;

import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.UUID;

/// PostgreSQL's input and output functions for one type. Thread-safe.
public interface TextForm {
  /// In UTC.
  static TextForm of(SqlType type) {
    return of(type, ZoneOffset.UTC);
  }

  static TextForm of(SqlType type, ZoneId zone) {
    return switch (type.kind()) {
      case BOOLEAN -> new BooleanForm();
      case SMALLINT, INTEGER, BIGINT, OID -> new IntegerForm(type);
      case NUMERIC -> new NumericForm(type);
      case REAL, DOUBLE -> new FloatForm(type);
      case TEXT, VARCHAR, CHAR, NAME, LETTER, RECORD, UNKNOWN, ELEMENT -> new StringForm(type);
      case REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE -> new ObjectNameForm(type);
      case BYTEA -> new ByteaForm();
      case UUID -> new UuidForm();
      case JSON -> new JsonForm();
      case JSONB -> new JsonbForm();
      case ARRAY -> {
        ArrayForm array = new ArrayForm(type, of(type.elementType(), zone), ArrayCodec.of(type));
        yield type.isVector() ? new VectorForm(type, array) : array;
      }
      case DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> DatetimeForm.of(type, zone);
      case INTERVAL -> new IntervalForm();
    };
  }

  SqlType type();

  /// Appends one value, or raises an error of class 22 and appends nothing.
  void parse(byte[] utf8, int start, int end, VectorBuilder out);

  /// Writes a row that is not NULL. A `char(n)` is padded.
  void format(Vector vector, int row, ByteBuilder out);

  /// The value, boxed as `TypeKind` says.
  default Object parse(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    VectorBuilder builder = VectorBuilder.of(type(), Allocator.HEAP, 1);
    parse(utf8, 0, utf8.length, builder);
    return requireNonNull(Values.get(type(), builder.build(), 0));
  }

  default String format(Vector vector, int row) {
    ByteBuilder out = new ByteBuilder(Allocator.HEAP, 32);
    format(vector, row, out);
    return out.toString();
  }

  default String formatValue(Object boxed) {
    return format(Values.repeat(type(), boxed, 1), 0);
  }
}
