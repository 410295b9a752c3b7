package io.sluice.files.parquet;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.memory.Allocator;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextEntries;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/// A column that is written: its Parquet type, and its values in that type. All the files of one
/// statement share it. Thread-safe.
final class StoredColumn {
  private static final int UNDECIDED = -1;
  private static final int USUAL_SCALE = 20;
  private static final int MAX_INT32_PRECISION = 9;
  private static final int WIDE_DECIMAL_BYTES = 16;
  private static final int INTERVAL_BYTES = 12;
  private static final long MAX_INTERVAL_MILLIS = 0xFFFF_FFFFL;

  private final String name;

  /// That of the values: for an array, its elements.
  private final SqlType type;

  private final boolean isList;

  /// A variable numeric needs one scale for the whole file, which its first values decide.
  private final AtomicInteger scale;

  StoredColumn(String name, SqlType columnType) {
    this.name = name;
    isList = columnType.kind() == TypeKind.ARRAY;
    type = isList ? columnType.elementType() : columnType;
    if (type.kind().isObjectName()) {
      throw SluiceException.unsupported("a column of type " + type + " in a Parquet file")
          .hint("Cast it to text or to oid.");
    }
    scale = new AtomicInteger(type.isVariableNumeric() ? UNDECIDED : type.scale());
  }

  String name() {
    return name;
  }

  SqlType type() {
    return type;
  }

  boolean isList() {
    return isList;
  }

  List<String> path() {
    return isList ? List.of(name, "list", "element") : List.of(name);
  }

  boolean isScaleUndecided() {
    return scale.get() == UNDECIDED;
  }

  Type physicalType() {
    return switch (type.kind()) {
      case ARRAY, ELEMENT, REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE ->
          throw new IllegalStateException("not a plain type: " + type);
      case BOOLEAN -> Type.BOOLEAN;
      case SMALLINT, INTEGER, DATE -> Type.INT32;
      case BIGINT, OID, TIME, TIMESTAMP, TIMESTAMPTZ -> Type.INT64;
      case REAL -> Type.FLOAT;
      case DOUBLE -> Type.DOUBLE;
      case TEXT, VARCHAR, CHAR, NAME, LETTER, RECORD, BYTEA, JSON, JSONB, UNKNOWN ->
          Type.BYTE_ARRAY;
      case INTERVAL, UUID -> Type.FIXED_LEN_BYTE_ARRAY;
      case NUMERIC ->
          type.lanes() > 1
              ? Type.FIXED_LEN_BYTE_ARRAY
              : type.precision() > MAX_INT32_PRECISION ? Type.INT64 : Type.INT32;
    };
  }

  /// Its part of the schema's tree, in preorder.
  List<SchemaElement> schema() {
    if (!isList) {
      return List.of(leaf());
    }
    return List.of(
        new SchemaElement(name)
            .setRepetition_type(FieldRepetitionType.OPTIONAL)
            .setNum_children(1)
            .setConverted_type(ConvertedType.LIST)
            .setLogicalType(LogicalType.LIST(new ListType())),
        new SchemaElement(path().get(1))
            .setRepetition_type(FieldRepetitionType.REPEATED)
            .setNum_children(1),
        leaf());
  }

  private SchemaElement leaf() {
    SchemaElement element =
        new SchemaElement(path().getLast())
            .setType(physicalType())
            .setRepetition_type(FieldRepetitionType.OPTIONAL);
    return switch (type.kind()) {
      case BOOLEAN,
          INTEGER,
          BIGINT,
          REAL,
          DOUBLE,
          BYTEA,
          OID,
          ARRAY,
          ELEMENT,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGPROC,
          REGROLE ->
          element;
      case UUID ->
          element.setType_length(Uuids.BYTES).setLogicalType(LogicalType.UUID(new UUIDType()));
      case JSON, JSONB ->
          element
              .setConverted_type(ConvertedType.JSON)
              .setLogicalType(LogicalType.JSON(new JsonType()));
      case TIME ->
          element
              .setConverted_type(ConvertedType.TIME_MICROS)
              .setLogicalType(
                  LogicalType.TIME(new TimeType(false, TimeUnit.MICROS(new MicroSeconds()))));
      case SMALLINT ->
          element
              .setConverted_type(ConvertedType.INT_16)
              .setLogicalType(LogicalType.INTEGER(new IntType((byte) Short.SIZE, true)));
      case TEXT, VARCHAR, CHAR, NAME, LETTER, RECORD, UNKNOWN ->
          element
              .setConverted_type(ConvertedType.UTF8)
              .setLogicalType(LogicalType.STRING(new StringType()));
      case DATE ->
          element
              .setConverted_type(ConvertedType.DATE)
              .setLogicalType(LogicalType.DATE(new DateType()));
      case TIMESTAMP, TIMESTAMPTZ ->
          element
              .setConverted_type(ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(
                  LogicalType.TIMESTAMP(
                      new TimestampType(
                          type.kind() == TypeKind.TIMESTAMPTZ,
                          TimeUnit.MICROS(new MicroSeconds()))));
      case INTERVAL ->
          element.setType_length(INTERVAL_BYTES).setConverted_type(ConvertedType.INTERVAL);
      case NUMERIC -> {
        scale.compareAndSet(UNDECIDED, USUAL_SCALE);
        int precision = type.isFixedNumeric() ? type.precision() : Numerics.MAX_PRECISION;
        yield (type.lanes() > 1 ? element.setType_length(WIDE_DECIMAL_BYTES) : element)
            .setPrecision(precision)
            .setScale(scale.get())
            .setConverted_type(ConvertedType.DECIMAL)
            .setLogicalType(LogicalType.DECIMAL(new DecimalType(scale.get(), precision)));
      }
    };
  }

  /// Values without NULLs, as one lane or as byte strings without codes. Floats stay widened.
  Vector store(Vector values, int count, Allocator allocator) {
    if (type.kind() == TypeKind.JSONB) {
      TextForm form = TextForm.of(type);
      TextVectorBuilder texts = new TextVectorBuilder(SqlType.JSON, allocator, count);
      for (int i = 0; i < count; i++) {
        form.format(values, i, texts.bytes());
        texts.endValue();
      }
      return texts.build();
    }
    if (type.lanes() < 2) {
      return values;
    }
    boolean isInterval = type.kind() == TypeKind.INTERVAL;
    int width = isInterval ? INTERVAL_BYTES : WIDE_DECIMAL_BYTES;
    ByteBuffer out =
        ByteBuffer.wrap(allocator.bytes(ByteBuilder.checkedLength((long) count * width)));
    if (isInterval) {
      storeIntervals((WideVector) values, count, out.order(ByteOrder.LITTLE_ENDIAN));
    } else if (type.isVariableNumeric()) {
      storeRescaled(values, count, out);
    } else if (values instanceof WideVector wide) {
      for (int i = 0; i < count; i++) {
        out.putLong(wide.high()[i]).putLong(wide.low()[i]);
      }
    } else {
      long[] narrow = ((LongVector) values).values();
      for (int i = 0; i < count; i++) {
        out.putLong(narrow[i] >> 63).putLong(narrow[i]);
      }
    }
    int[] offsets = allocator.ints(count + 1);
    for (int i = 0; i <= count; i++) {
      offsets[i] = i * width;
    }
    return new TextVector(new TextEntries(out.array(), offsets, count, false), null, null);
  }

  private void storeIntervals(WideVector values, int count, ByteBuffer out) {
    for (int i = 0; i < count; i++) {
      Interval interval = Values.getInterval(values, i);
      long millis = interval.micros() / 1000;
      if (interval.micros() % 1000 != 0 || millis < 0 || millis > MAX_INTERVAL_MILLIS) {
        throw doesNotFit(SqlState.DATETIME_FIELD_OVERFLOW, values, i, "interval")
            .hint(
                "Parquet holds an interval's time as whole milliseconds, from 0 to about 1193"
                    + " hours. Cast the column to text.");
      }
      out.putInt(interval.months()).putInt(interval.days()).putInt((int) millis);
    }
  }

  private void storeRescaled(Vector values, int count, ByteBuffer out) {
    if (isScaleUndecided() && count > 0) {
      scale.compareAndSet(UNDECIDED, chooseScale(values, count));
    }
    int fileScale = scale.get();
    for (int i = 0; i < count; i++) {
      BigDecimal value = Values.getNumeric(type, values, i);
      BigDecimal rescaled = value.setScale(fileScale, RoundingMode.DOWN);
      if (rescaled.precision() > Numerics.MAX_PRECISION
          || value.scale() > fileScale && rescaled.compareTo(value) != 0) {
        String stored = "decimal(" + Numerics.MAX_PRECISION + "," + fileScale + ")";
        throw doesNotFit(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, values, i, stored)
            .hint("Cast the column to a numeric with precision and scale, or to text.");
      }
      BigInteger unscaled = rescaled.unscaledValue();
      out.putLong(Numerics.highHalf(unscaled)).putLong(unscaled.longValue());
    }
  }

  /// The usual scale if the values allow it, or else the middle of the scales that they allow.
  private int chooseScale(Vector values, int count) {
    int least = 0;
    int greatest = Numerics.MAX_PRECISION;
    for (int i = 0; i < count; i++) {
      BigDecimal value = Values.getNumeric(type, values, i);
      if (value.scale() > least) {
        least = Math.max(least, value.stripTrailingZeros().scale());
      }
      greatest = Math.min(greatest, Numerics.MAX_PRECISION - value.precision() + value.scale());
    }
    boolean isUsualEnough = least <= USUAL_SCALE && USUAL_SCALE <= greatest;
    return isUsualEnough ? USUAL_SCALE : Math.min((least + greatest) / 2, Numerics.MAX_PRECISION);
  }

  private SluiceException doesNotFit(SqlState state, Vector values, int row, String storedType) {
    return new SluiceException(
        state,
        "value %s of column \"%s\" does not fit Parquet's %s"
            .formatted(TextForm.of(type).format(values, row), name, storedType));
  }
}
