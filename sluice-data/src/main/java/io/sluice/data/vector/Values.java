package io.sluice.data.vector;

import io.sluice.data.memory.Allocator;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Converts between vectors and single values, boxed as `TypeKind` says. Not for inner loops.
public final class Values {
  private Values() {}

  public static @Nullable Object get(SqlType type, Vector vector, int row) {
    if (vector.isNull(row)) {
      return null;
    }
    return switch (type.kind()) {
      case BOOLEAN -> ((LongVector) vector).values()[row] != 0;
      case SMALLINT, INTEGER, BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, OID ->
          ((LongVector) vector).values()[row];
      case REAL, DOUBLE -> ((LongVector) vector).getDouble(row);
      case NUMERIC -> getNumeric(type, vector, row);
      case INTERVAL -> getInterval((WideVector) vector, row);
      case TEXT, VARCHAR, CHAR, JSON, NAME, LETTER, RECORD, UNKNOWN, ELEMENT ->
          ((TextVector) vector).getString(row);
      case BYTEA, UUID, JSONB, ARRAY, REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE -> {
        TextVector text = (TextVector) vector;
        yield ByteBuffer.wrap(Arrays.copyOfRange(text.bytes(), text.start(row), text.end(row)))
            .asReadOnlyBuffer();
      }
    };
  }

  public static BigDecimal getNumeric(SqlType type, Vector vector, int row) {
    if (vector instanceof WideVector wide) {
      int scale = type.isVariableNumeric() ? (int) wide.scales()[row] : type.scale();
      return Numerics.toBigDecimal(wide.low()[row], wide.high()[row], scale);
    }
    return BigDecimal.valueOf(((LongVector) vector).values()[row], type.scale());
  }

  public static Interval getInterval(WideVector vector, int row) {
    return Interval.ofLanes(vector.low()[row], vector.high()[row]);
  }

  /// A vector that repeats one value, on the heap.
  public static Vector repeat(SqlType type, @Nullable Object value, int count) {
    VectorBuilder builder = VectorBuilder.of(type, Allocator.HEAP, 1);
    builder.appendValue(value);
    Vector one = builder.build();
    if (one instanceof TextVector(TextEntries entries, _, boolean[] nulls)) {
      one =
          new TextVector(new TextEntries(entries.bytes(), entries.offsets(), 1, true), null, nulls);
    }
    return one.gather(new int[count], count, Allocator.HEAP);
  }
}
