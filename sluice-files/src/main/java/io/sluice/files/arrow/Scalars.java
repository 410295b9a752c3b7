package io.sluice.files.arrow;

import io.sluice.data.error.SluiceException;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.flatbuf.Date;
import org.apache.arrow.flatbuf.DateUnit;
import org.apache.arrow.flatbuf.Decimal;
import org.apache.arrow.flatbuf.Duration;
import org.apache.arrow.flatbuf.Field;
import org.apache.arrow.flatbuf.FixedSizeBinary;
import org.apache.arrow.flatbuf.FloatingPoint;
import org.apache.arrow.flatbuf.Int;
import org.apache.arrow.flatbuf.IntervalUnit;
import org.apache.arrow.flatbuf.Precision;
import org.apache.arrow.flatbuf.Time;
import org.apache.arrow.flatbuf.TimeUnit;
import org.apache.arrow.flatbuf.Timestamp;
import org.apache.arrow.flatbuf.Type;
import org.jspecify.annotations.Nullable;

/// Maps Arrow's types of single values to SQL's.
final class Scalars {
  private static final int VIEW_BYTES = 16;
  private static final int MAX_INLINE_BYTES = 12;

  private Scalars() {}

  static SqlType typeOf(Field field) {
    return switch (field.typeType()) {
      case Type.Bool -> SqlType.BOOLEAN;
      case Type.Int -> {
        Int type = (Int) field.type(new Int());
        int bits = type.bitWidth() + (type.isSigned() ? 0 : 1);
        yield bits <= Short.SIZE
            ? SqlType.SMALLINT
            : bits <= Integer.SIZE
                ? SqlType.INTEGER
                : bits <= Long.SIZE ? SqlType.BIGINT : SqlType.numeric(20, 0);
      }
      case Type.FloatingPoint ->
          precision(field) == Precision.DOUBLE ? SqlType.DOUBLE : SqlType.REAL;
      case Type.Decimal -> {
        Decimal type = (Decimal) field.type(new Decimal());
        boolean fits =
            type.precision() <= Numerics.MAX_PRECISION
                && type.scale() >= 0
                && type.scale() <= type.precision();
        yield fits ? SqlType.numeric(type.precision(), type.scale()) : SqlType.NUMERIC;
      }
      case Type.Date -> SqlType.DATE;
      case Type.Time -> SqlType.TIME;
      case Type.Timestamp ->
          Objects.requireNonNullElse(((Timestamp) field.type(new Timestamp())).timezone(), "")
                  .isEmpty()
              ? SqlType.TIMESTAMP
              : SqlType.TIMESTAMPTZ;
      case Type.Duration, Type.Interval -> SqlType.INTERVAL;
      case Type.Null, Type.Utf8, Type.LargeUtf8, Type.Utf8View ->
          isExtension(field, "arrow.json") ? SqlType.JSON : SqlType.TEXT;
      case Type.Binary, Type.LargeBinary, Type.BinaryView -> SqlType.BYTEA;
      case Type.FixedSizeBinary ->
          isExtension(field, "arrow.uuid") && byteWidth(field) == Uuids.BYTES
              ? SqlType.UUID
              : SqlType.BYTEA;
      default ->
          throw SluiceException.unsupported(
              "type %s of Arrow column \"%s\""
                  .formatted(Type.name(field.typeType()), field.name()));
    };
  }

  /// @param buffers those after the one of NULLs
  static ArrayReader.Values values(Field field, List<ByteBuffer> buffers) {
    ByteBuffer data = buffers.getFirst();
    SqlType type = typeOf(field);
    return switch (field.typeType()) {
      case Type.Bool -> lanes(index -> bit(data, index));
      case Type.Int -> {
        Int stored = (Int) field.type(new Int());
        IntToLongFunction numbers = integers(data, stored.bitWidth(), stored.isSigned());
        yield type.isFixedNumeric()
            ? (index, out) -> ((LaneVectorBuilder) out).appendWide(numbers.applyAsLong(index), 0, 0)
            : lanes(numbers);
      }
      case Type.FloatingPoint ->
          lanes(
              switch (precision(field)) {
                case Precision.HALF ->
                    index ->
                        Double.doubleToRawLongBits(
                            Float.float16ToFloat(data.getShort(Short.BYTES * index)));
                case Precision.SINGLE ->
                    index -> Double.doubleToRawLongBits(data.getFloat(Float.BYTES * index));
                default -> integers(data, Long.SIZE, true);
              });
      case Type.Decimal -> decimals((Decimal) field.type(new Decimal()), type, data);
      case Type.Date, Type.Time, Type.Timestamp -> lanes(moments(field, data));
      case Type.Duration, Type.Interval -> {
        IntFunction<Interval> intervals = intervals(field, data);
        yield (index, out) -> out.appendValue(intervals.apply(index));
      }
      default -> strings(field, type, buffers);
    };
  }

  static int bit(ByteBuffer bits, int index) {
    return bits.get(index / Byte.SIZE) >> index % Byte.SIZE & 1;
  }

  static IntToLongFunction integers(ByteBuffer data, int bits, boolean isSigned) {
    long mask = isSigned ? -1 : -1L >>> Long.SIZE - bits;
    return switch (bits) {
      case Byte.SIZE -> index -> data.get(index) & mask;
      case Short.SIZE -> index -> data.getShort(Short.BYTES * index) & mask;
      case Integer.SIZE -> index -> data.getInt(Integer.BYTES * index) & mask;
      case Long.SIZE -> index -> data.getLong(Long.BYTES * index);
      default -> throw new IllegalArgumentException("an integer of " + bits + " bits");
    };
  }

  private static ArrayReader.Values lanes(IntToLongFunction lane) {
    return (index, out) -> ((LaneVectorBuilder) out).appendLong(lane.applyAsLong(index));
  }

  private static ArrayReader.Values decimals(Decimal stored, SqlType type, ByteBuffer data) {
    byte[] digits = new byte[Objects.checkIndex(stored.bitWidth() / Byte.SIZE, 33)];
    Objects.checkIndex(Math.abs(stored.scale()), Numerics.MAX_SCALE);
    return (index, out) -> {
      for (int i = 0; i < digits.length; i++) {
        digits[i] = data.get((index + 1) * digits.length - 1 - i);
      }
      BigDecimal value = new BigDecimal(new BigInteger(digits), stored.scale());
      out.appendValue(type.isFixedNumeric() ? value : Numerics.exactly(value));
    };
  }

  private static IntToLongFunction moments(Field field, ByteBuffer data) {
    if (field.typeType() == Type.Date) {
      boolean isDays = ((Date) field.type(new Date())).unit() == DateUnit.DAY;
      return index -> {
        long days =
            isDays
                ? data.getInt(Integer.BYTES * index)
                : Math.floorDiv(data.getLong(Long.BYTES * index), Interval.MICROS_PER_DAY / 1000);
        return Math.abs(days) == Dates.INFINITE_DATE ? days : Dates.checkedDate(days);
      };
    }
    if (field.typeType() == Type.Time) {
      Time type = (Time) field.type(new Time());
      IntToLongFunction times = integers(data, type.bitWidth(), true);
      short unit = type.unit();
      return index ->
          Objects.checkIndex(micros(times.applyAsLong(index), unit), Interval.MICROS_PER_DAY + 1);
    }
    short unit = ((Timestamp) field.type(new Timestamp())).unit();
    return index -> {
      long value = data.getLong(Long.BYTES * index);
      return Math.abs(value) == Dates.INFINITE_TIMESTAMP
          ? value
          : Dates.checkedTimestamp(0, micros(value, unit));
    };
  }

  private static IntFunction<Interval> intervals(Field field, ByteBuffer data) {
    if (field.typeType() == Type.Duration) {
      short unit = ((Duration) field.type(new Duration())).unit();
      return index -> new Interval(0, 0, micros(data.getLong(Long.BYTES * index), unit));
    }
    return switch (((org.apache.arrow.flatbuf.Interval)
            field.type(new org.apache.arrow.flatbuf.Interval()))
        .unit()) {
      case IntervalUnit.YEAR_MONTH -> index -> new Interval(data.getInt(4 * index), 0, 0);
      case IntervalUnit.DAY_TIME ->
          index -> new Interval(0, data.getInt(8 * index), data.getInt(8 * index + 4) * 1000L);
      default ->
          index ->
              new Interval(
                  data.getInt(16 * index),
                  data.getInt(16 * index + 4),
                  data.getLong(16 * index + 8) / 1000);
    };
  }

  private static long micros(long value, short unit) {
    return switch (unit) {
      case TimeUnit.SECOND -> Math.multiplyExact(value, Dates.MICROS_PER_SECOND);
      case TimeUnit.MILLISECOND -> Math.multiplyExact(value, 1000);
      case TimeUnit.MICROSECOND -> value;
      default -> Math.floorDiv(value, 1000);
    };
  }

  private static ArrayReader.Values strings(Field field, SqlType type, List<ByteBuffer> buffers) {
    ByteBuffer first = buffers.getFirst();
    TextForm form =
        type.equals(SqlType.TEXT) || type.equals(SqlType.JSON) ? TextForm.of(type) : null;
    return switch (field.typeType()) {
      case Type.FixedSizeBinary -> {
        long width = byteWidth(field);
        yield (index, out) -> append(first, index * width, width, form, out);
      }
      case Type.Utf8View, Type.BinaryView ->
          (index, out) -> {
            int view = VIEW_BYTES * index;
            int length = first.getInt(view);
            if (length <= MAX_INLINE_BYTES) {
              append(first, view + 4L, length, form, out);
            } else {
              append(
                  buffers.get(1 + first.getInt(view + 8)),
                  first.getInt(view + 12),
                  length,
                  form,
                  out);
            }
          };
      default -> {
        boolean isLarge =
            field.typeType() == Type.LargeUtf8 || field.typeType() == Type.LargeBinary;
        IntToLongFunction offsets = integers(first, isLarge ? Long.SIZE : Integer.SIZE, true);
        yield (index, out) -> {
          long start = offsets.applyAsLong(index);
          append(buffers.getLast(), start, offsets.applyAsLong(index + 1) - start, form, out);
        };
      }
    };
  }

  private static void append(
      ByteBuffer data, long start, long length, @Nullable TextForm form, VectorBuilder out) {
    int from = data.arrayOffset() + (int) Objects.checkFromIndexSize(start, length, data.limit());
    if (form == null) {
      ((TextVectorBuilder) out).appendBytes(data.array(), from, from + (int) length);
    } else {
      form.parse(data.array(), from, from + (int) length, out);
    }
  }

  private static short precision(Field field) {
    return ((FloatingPoint) field.type(new FloatingPoint())).precision();
  }

  private static int byteWidth(Field field) {
    return ((FixedSizeBinary) field.type(new FixedSizeBinary())).byteWidth();
  }

  private static boolean isExtension(Field field, String name) {
    return IntStream.range(0, field.customMetadataLength())
        .mapToObj(field::customMetadata)
        .anyMatch(entry -> ArrayWriter.EXTENSION.equals(entry.key()) && name.equals(entry.value()));
  }
}
