package io.sluice.files.arrow;

import com.google.flatbuffers.FlatBufferBuilder;
import io.sluice.data.array.ArrayCodec;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.KeyValue;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/// Lays out the values of one column of a record batch.
final class ArrayWriter {
  static final String EXTENSION = "ARROW:extension:name";

  private final SqlType type;
  private final TextForm form;
  private final ByteBuilder validity;
  private final ByteBuilder values;
  private final @Nullable ByteBuilder offsets;
  private final @Nullable ArrayWriter elements;
  private int length;
  private int nullCount;

  ArrayWriter(SqlType type, Allocator allocator) {
    this.type = type;
    form = TextForm.of(type);
    validity = new ByteBuilder(allocator, 256);
    values = new ByteBuilder(allocator, 256);
    elements =
        type.kind() == TypeKind.ARRAY ? new ArrayWriter(type.elementType(), allocator) : null;
    byte tag = tagOf(type);
    offsets =
        tag == Type.Utf8 || tag == Type.Binary || tag == Type.List
            ? new ByteBuilder(allocator, 256)
            : null;
    if (offsets != null) {
      offsets.appendWord(0, Integer.BYTES);
    }
  }

  /// Describes a column, and returns the offset of that table.
  static int field(FlatBufferBuilder builder, String name, SqlType type) {
    int[] children =
        type.kind() == TypeKind.ARRAY
            ? new int[] {field(builder, "item", type.elementType())}
            : new int[0];
    String extension =
        switch (type.kind()) {
          case UUID -> "arrow.uuid";
          case JSON, JSONB -> "arrow.json";
          default -> null;
        };
    int metadata =
        extension == null
            ? 0
            : Field.createCustomMetadataVector(
                builder,
                new int[] {
                  KeyValue.createKeyValue(
                      builder, builder.createString(EXTENSION), builder.createString(extension))
                });
    return Field.createField(
        builder,
        builder.createString(name),
        true,
        tagOf(type),
        details(builder, type),
        0,
        Field.createChildrenVector(builder, children),
        metadata);
  }

  int length() {
    return length;
  }

  int nullCount() {
    return nullCount;
  }

  Stream<ArrayWriter> withElements() {
    return elements == null ? Stream.of(this) : Stream.of(this, elements);
  }

  List<ByteBuilder> buffers() {
    if (offsets == null) {
      return List.of(validity, values);
    }
    return elements == null ? List.of(validity, offsets, values) : List.of(validity, offsets);
  }

  void add(Vector vector, int count) {
    for (int row = 0; row < count; row++, length++) {
      boolean isNull = vector.isNull(row);
      appendBit(!isNull, validity);
      nullCount += isNull ? 1 : 0;
      if (offsets == null) {
        addFixed(vector, row, isNull);
      } else {
        if (!isNull) {
          addVariable(vector, row);
        }
        offsets.appendWord(elements == null ? values.length() : elements.length, Integer.BYTES);
      }
    }
  }

  private void addVariable(Vector vector, int row) {
    if (elements != null) {
      VectorBuilder items = VectorBuilder.of(type.elementType(), Allocator.HEAP, 8);
      int count = ArrayCodec.of(type).read((TextVector) vector, row, items);
      elements.add(items.build(), count);
    } else if (type.kind() == TypeKind.BYTEA) {
      addBytes((TextVector) vector, row);
    } else {
      form.format(vector, row, values);
    }
  }

  private void addFixed(Vector vector, int row, boolean isNull) {
    long lane = !isNull && vector instanceof LongVector narrow ? narrow.values()[row] : 0;
    if (type.kind() == TypeKind.BOOLEAN) {
      appendBit(lane != 0, values);
    } else if (width(type) <= Long.BYTES) {
      values.appendWord(
          type.kind() == TypeKind.REAL
              ? Float.floatToRawIntBits((float) Double.longBitsToDouble(lane))
              : lane,
          width(type));
    } else if (isNull || vector instanceof LongVector) {
      addHalves(lane, lane >> 63);
    } else if (type.kind() == TypeKind.UUID) {
      addBytes((TextVector) vector, row);
    } else if (type.kind() == TypeKind.INTERVAL) {
      Interval interval = Values.getInterval((WideVector) vector, row);
      if (Math.abs(interval.micros() / 1000) >= Long.MAX_VALUE / 1_000_000) {
        throw Dates.outOfRange("interval").detail("Arrow holds its time in nanoseconds.");
      }
      addHalves(
          (long) interval.days() << 32 | Integer.toUnsignedLong(interval.months()),
          interval.micros() * 1000);
    } else {
      addHalves(((WideVector) vector).low()[row], ((WideVector) vector).high()[row]);
    }
  }

  private void addBytes(TextVector bytes, int row) {
    values.append(bytes.bytes(), bytes.start(row), bytes.end(row));
  }

  private void addHalves(long low, long high) {
    values.appendWord(low, Long.BYTES);
    values.appendWord(high, Long.BYTES);
  }

  private void appendBit(boolean isSet, ByteBuilder bits) {
    if (length % Byte.SIZE == 0) {
      bits.append(0);
    }
    bits.bytes()[length / Byte.SIZE] |= (byte) ((isSet ? 1 : 0) << length % Byte.SIZE);
  }

  /// A numeric without a precision is text, since no decimal type holds all its values.
  private static byte tagOf(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> Type.Bool;
      case SMALLINT, INTEGER, BIGINT, OID -> Type.Int;
      case REAL, DOUBLE -> Type.FloatingPoint;
      case NUMERIC -> type.isFixedNumeric() ? Type.Decimal : Type.Utf8;
      case DATE -> Type.Date;
      case TIME -> Type.Time;
      case TIMESTAMP, TIMESTAMPTZ -> Type.Timestamp;
      case INTERVAL -> Type.Interval;
      case UUID -> Type.FixedSizeBinary;
      case BYTEA -> Type.Binary;
      case ARRAY -> Type.List;
      default -> Type.Utf8;
    };
  }

  private static int width(SqlType type) {
    return switch (type.kind()) {
      case SMALLINT -> Short.BYTES;
      case INTEGER, REAL, DATE -> Integer.BYTES;
      case NUMERIC, INTERVAL, UUID -> 2 * Long.BYTES;
      default -> Long.BYTES;
    };
  }

  private static int details(FlatBufferBuilder builder, SqlType type) {
    int bits = Byte.SIZE * width(type);
    return switch (tagOf(type)) {
      case Type.Int -> Int.createInt(builder, bits, true);
      case Type.FloatingPoint ->
          FloatingPoint.createFloatingPoint(
              builder, bits == Float.SIZE ? Precision.SINGLE : Precision.DOUBLE);
      case Type.Decimal -> Decimal.createDecimal(builder, type.precision(), type.scale(), bits);
      case Type.Date -> Date.createDate(builder, DateUnit.DAY);
      case Type.Time -> Time.createTime(builder, TimeUnit.MICROSECOND, bits);
      case Type.Timestamp ->
          Timestamp.createTimestamp(
              builder,
              TimeUnit.MICROSECOND,
              type.kind() == TypeKind.TIMESTAMP ? 0 : builder.createString("UTC"));
      case Type.Interval ->
          org.apache.arrow.flatbuf.Interval.createInterval(builder, IntervalUnit.MONTH_DAY_NANO);
      case Type.FixedSizeBinary -> FixedSizeBinary.createFixedSizeBinary(builder, Uuids.BYTES);
      default -> {
        builder.startTable(0);
        yield builder.endTable();
      }
    };
  }
}
