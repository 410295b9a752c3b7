package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/// Maps Parquet's physical and logical types to SQL types.
final class Conversions {
  private static final int MAX_DECIMAL_BYTES = 512;
  private static final long MIN_MICROS = Dates.MIN_DAY * Interval.MICROS_PER_DAY;
  private static final long MAX_MICROS =
      (Dates.MAX_TIMESTAMP_DAY + 1) * Interval.MICROS_PER_DAY - 1;

  private Conversions() {}

  /// Null for a type that Sluice lacks.
  static @Nullable Conversion of(SchemaElement element) {
    String annotation = annotation(element);
    if (annotation.equals("DECIMAL")) {
      return decimal(element);
    }
    return switch (Damage.present(element.type)) {
      case BOOLEAN -> bounded(SqlType.BOOLEAN, 0, 1);
      case FLOAT -> new Conversion(SqlType.REAL, Conversions::widenFloats);
      case DOUBLE -> new Conversion(SqlType.DOUBLE, (stored, _, _) -> stored);
      case INT32 -> ofInt32(annotation);
      case INT64 -> ofInt64(annotation, element.logicalType);
      case INT96 -> eachValue(SqlType.TIMESTAMP, Conversions::appendInt96);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> ofBytes(annotation, PlainDecoder.width(element));
    };
  }

  static String typeName(SchemaElement element) {
    String annotation = annotation(element);
    return element.type
        + " "
        + (annotation.equals("DECIMAL") ? "DECIMAL(" + element.precision + ")" : annotation);
  }

  /// The logical type, under the name of the older converted type where there is one.
  private static String annotation(SchemaElement element) {
    LogicalType logical = element.logicalType;
    if (logical == null || !logical.isSet()) {
      return element.converted_type != null ? element.converted_type.name() : "";
    }
    if (logical.isSetINTEGER()) {
      return (logical.getINTEGER().isSigned ? "INT_" : "UINT_") + logical.getINTEGER().bitWidth;
    }
    if (logical.isSetTIMESTAMP()) {
      TimeUnit unit = Damage.present(logical.getTIMESTAMP().unit);
      return "TIMESTAMP_" + unit.getSetField();
    }
    if (logical.isSetTIME()) {
      return "TIME_" + Damage.present(logical.getTIME().unit).getSetField();
    }
    // UNKNOWN marks a column of NULLs, and also stands in for INTERVAL.
    if (logical.isSetUNKNOWN()) {
      return element.converted_type != null ? element.converted_type.name() : "";
    }
    return logical.isSetSTRING() ? "UTF8" : String.valueOf(logical.getSetField());
  }

  private static @Nullable Conversion ofInt32(String annotation) {
    return switch (annotation) {
      case "", "INT_32", "UINT_16" ->
          bounded(SqlType.INTEGER, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case "INT_8", "INT_16", "UINT_8" ->
          bounded(SqlType.SMALLINT, Short.MIN_VALUE, Short.MAX_VALUE);
      case "UINT_32" ->
          mapped(bounded(SqlType.BIGINT, 0, Long.MAX_VALUE), value -> value & 0xFFFF_FFFFL);
      case "DATE" -> bounded(SqlType.DATE, Dates.MIN_DAY, Dates.MAX_DAY);
      case "TIME_MILLIS" -> mapped(time(), value -> value * 1000);
      default -> null;
    };
  }

  private static @Nullable Conversion ofInt64(String annotation, @Nullable LogicalType logical) {
    boolean isInstant =
        logical != null && logical.isSetTIMESTAMP() && logical.getTIMESTAMP().isAdjustedToUTC;
    Conversion micros =
        bounded(isInstant ? SqlType.TIMESTAMPTZ : SqlType.TIMESTAMP, MIN_MICROS, MAX_MICROS);
    return switch (annotation) {
      case "", "INT_64" -> bounded(SqlType.BIGINT, Long.MIN_VALUE, Long.MAX_VALUE);
      case "UINT_64" -> new Conversion(SqlType.numeric(20, 0), Conversions::widenUnsigned);
      case "TIMESTAMP_MICROS" -> micros;
      // The clamp keeps an overflow out of range.
      case "TIMESTAMP_MILLIS" ->
          mapped(
              micros,
              v ->
                  Dates.isFiniteTimestamp(v)
                      ? Math.clamp(v, Long.MIN_VALUE / 1000, Long.MAX_VALUE / 1000) * 1000
                      : v);
      case "TIMESTAMP_NANOS" ->
          mapped(micros, v -> Dates.isFiniteTimestamp(v) ? Math.floorDiv(v, 1000) : v);
      case "TIME_MICROS" -> time();
      case "TIME_NANOS" -> mapped(time(), value -> Math.floorDiv(value, 1000));
      default -> null;
    };
  }

  private static Conversion time() {
    return bounded(SqlType.TIME, 0, Interval.MICROS_PER_DAY);
  }

  private static @Nullable Conversion ofBytes(String annotation, int width) {
    return switch (annotation) {
      case "", "BSON", "GEOMETRY", "GEOGRAPHY" ->
          new Conversion(SqlType.BYTEA, (stored, _, _) -> stored);
      case "UTF8", "ENUM" -> new Conversion(SqlType.TEXT, Conversions::validateText);
      case "JSON" -> eachValue(SqlType.JSON, TextForm.of(SqlType.JSON)::parse);
      case "UUID" ->
          width != Uuids.BYTES ? null : new Conversion(SqlType.UUID, (stored, _, _) -> stored);
      case "FLOAT16" -> width != 2 ? null : eachValue(SqlType.REAL, Conversions::appendHalf);
      case "INTERVAL" ->
          width != 12 ? null : eachValue(SqlType.INTERVAL, Conversions::appendInterval);
      default -> null;
    };
  }

  private static @Nullable Conversion decimal(SchemaElement element) {
    LogicalType logical = element.logicalType;
    DecimalType digits =
        logical != null && logical.isSetDECIMAL()
            ? logical.getDECIMAL()
            : new DecimalType(element.scale, element.precision);
    int precision = digits.precision;
    int scale = digits.scale;
    if (precision < 1 || scale < 0 || scale > precision) {
      return null;
    }
    if (precision > Numerics.MAX_PRECISION) {
      return element.type == Type.INT32 || element.type == Type.INT64
          ? null
          : eachValue(
              SqlType.NUMERIC,
              (bytes, start, end, out) -> appendLongDecimal(bytes, start, end, scale, out));
    }
    SqlType type = SqlType.numeric(precision, scale);
    long max = type.lanes() == 1 ? Numerics.powerOfTen(precision) - 1 : Long.MAX_VALUE;
    if (element.type == Type.INT32 || element.type == Type.INT64) {
      return bounded(type, type.lanes() == 1 ? -max : Long.MIN_VALUE, max);
    }
    if (element.type != Type.BYTE_ARRAY && element.type != Type.FIXED_LEN_BYTE_ARRAY) {
      return null;
    }
    BigInteger limit = BigInteger.TEN.pow(precision);
    long highLimit = Numerics.highHalf(limit);
    return eachValue(
        type,
        (bytes, start, end, out) -> {
          long high = start < end ? bytes[start] >> 7 : 0;
          long low = high;
          boolean fits = true;
          for (int next = start; next < end; next++) {
            fits &= high << 8 >> 8 == high;
            high = high << 8 | low >>> 56;
            low = low << 8 | bytes[next] & 0xFF;
          }
          boolean isSurelyInRange =
              Numerics.fitsLong(low, high)
                  ? low >= -max && low <= max
                  : high > -highLimit && high < highLimit;
          if (!fits
              || !isSurelyInRange
                  && new BigInteger(bytes, start, end - start).abs().compareTo(limit) >= 0) {
            throw outOfRange(type);
          }
          ((LaneVectorBuilder) out).appendWide(low, high, 0);
        });
  }

  /// Measures the values' true bounds, which must lie within those of the type.
  private static Conversion bounded(SqlType type, long least, long greatest) {
    return new Conversion(
        type,
        (stored, count, _) -> {
          long[] values = ((LongVector) stored).values();
          long min = count == 0 ? 0 : values[0];
          long max = min;
          for (int i = 0; i < count; i++) {
            min = Math.min(min, values[i]);
            max = Math.max(max, values[i]);
          }
          if ((min < least || max > greatest)
              && !isRestInfinite(type, values, count, least, greatest)) {
            throw outOfRange(type);
          }
          return new LongVector(values, null, min, max);
        });
  }

  private static boolean isRestInfinite(
      SqlType type, long[] values, int count, long least, long greatest) {
    TypeKind kind = type.kind();
    return (kind == TypeKind.DATE || kind == TypeKind.TIMESTAMP || kind == TypeKind.TIMESTAMPTZ)
        && Arrays.stream(values, 0, count)
            .allMatch(
                value ->
                    value >= least && value <= greatest || Math.abs(value) == Dates.infinity(kind));
  }

  private static SluiceException outOfRange(SqlType type) {
    return type.kind().isInteger() || type.isFixedNumeric()
        ? Damage.of("a value does not fit its type, " + type)
        : Dates.outOfRange(type.toString());
  }

  private static Conversion mapped(Conversion then, LongUnaryOperator first) {
    return new Conversion(
        then.type(),
        (stored, count, allocator) -> {
          long[] values = ((LongVector) stored).values();
          for (int i = 0; i < count; i++) {
            values[i] = first.applyAsLong(values[i]);
          }
          return then.kernel().apply(stored, count, allocator);
        });
  }

  private static Vector widenFloats(Vector stored, int count, Allocator allocator) {
    long[] values = ((LongVector) stored).values();
    long[] widened = allocator.longs(count);
    for (int i = 0; i < count; i++) {
      widened[i] = Double.doubleToRawLongBits(Float.intBitsToFloat((int) values[i]));
    }
    return new LongVector(widened, null);
  }

  private static Vector widenUnsigned(Vector stored, int count, Allocator allocator) {
    long[] values = ((LongVector) stored).values();
    LaneVectorBuilder out = new LaneVectorBuilder(SqlType.numeric(20, 0), allocator, count);
    for (int i = 0; i < count; i++) {
      out.appendWide(values[i], 0, 0);
    }
    return out.build();
  }

  /// All the bytes are checked at once; then no value may start inside a character.
  private static Vector validateText(Vector stored, int count, Allocator unused) {
    byte[] bytes = ((TextVector) stored).bytes();
    int[] offsets = ((TextVector) stored).entries().offsets();
    int end = offsets[count];
    Utf8.validate(bytes, offsets[0], end);
    for (int i = 1; i < count && offsets[i] < end; i++) {
      if (Utf8.isContinuation(bytes[offsets[i]])) {
        Utf8.validate(bytes, offsets[i], end);
      }
    }
    return stored;
  }

  private interface Appender {
    void append(byte[] bytes, int start, int end, VectorBuilder out);
  }

  private static Conversion eachValue(SqlType type, Appender appender) {
    return new Conversion(
        type,
        (stored, count, allocator) -> {
          TextVector values = (TextVector) stored;
          VectorBuilder out = VectorBuilder.of(type, allocator, count);
          for (int i = 0; i < count; i++) {
            appender.append(values.bytes(), values.start(i), values.end(i), out);
          }
          return out.build();
        });
  }

  /// Such a type is mostly far wider than its values.
  private static void appendLongDecimal(
      byte[] bytes, int start, int end, int scale, VectorBuilder out) {
    Damage.check(
        end > start && end - start <= MAX_DECIMAL_BYTES && scale <= Numerics.MAX_SCALE,
        "a decimal has an impossible size");
    out.appendValue(
        Numerics.exactly(new BigDecimal(new BigInteger(bytes, start, end - start), scale)));
  }

  private static void appendInt96(byte[] bytes, int start, int end, VectorBuilder out) {
    long micros = Math.floorDiv(LittleEndian.getLong(bytes, start), 1000);
    long day = LittleEndian.getInt(bytes, end - Integer.BYTES) - Dates.JULIAN_DAY_OF_1970;
    ((LaneVectorBuilder) out).appendLong(Dates.checkedTimestamp(day, micros));
  }

  private static void appendHalf(byte[] bytes, int start, int end, VectorBuilder out) {
    short bits = (short) (bytes[start] & 0xFF | bytes[end - 1] << 8);
    ((LaneVectorBuilder) out).appendDouble(Float.float16ToFloat(bits));
  }

  /// Months and days are signed, as DuckDB writes them.
  private static void appendInterval(byte[] bytes, int start, int end, VectorBuilder out) {
    long millis = Integer.toUnsignedLong(LittleEndian.getInt(bytes, end - Integer.BYTES));
    out.appendValue(
        new Interval(
            LittleEndian.getInt(bytes, start),
            LittleEndian.getInt(bytes, start + Integer.BYTES),
            millis * 1000));
  }
}
