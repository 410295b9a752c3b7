package io.sluice.storage.format;

import io.sluice.data.vector.FrequentKeys;
import io.sluice.exec.aggregate.DistinctSketch;
import io.sluice.storage.ColumnSummary;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The section with a column's [ColumnSummary].
public final class SummaryCodec {
  private static final int NO_BOUND = 0;
  private static final int BOOLEAN = 1;
  private static final int INTEGER = 2;
  private static final int FLOAT = 3;
  private static final int DECIMAL = 4;
  private static final int STRING = 5;

  /// A sketch with fewer registers in use lists just those.
  private static final int MIN_DENSE_REGISTERS = DistinctSketch.BYTES / 2;

  private SummaryCodec() {}

  static ByteBuffer encode(ColumnSummary summary) {
    FieldWriter out = new FieldWriter();
    out.putCount(summary.rowCount());
    out.putCount(summary.nullCount());
    out.putCount(summary.valueBytes());
    putBound(summary.min(), out);
    putBound(summary.max(), out);
    putSketch(summary.sketch(), out);
    out.putCount(summary.commonValues().size());
    for (FrequentKeys.Count common : summary.commonValues()) {
      out.putLong(common.hash());
      out.putCount(common.count());
    }
    return out.buffer();
  }

  public static ColumnSummary decode(MemorySegment section) {
    FieldReader in = new FieldReader(section);
    return new ColumnSummary(
        in.getCount(),
        in.getCount(),
        in.getCount(),
        getBound(in),
        getBound(in),
        getSketch(in),
        getCommonValues(in));
  }

  private static void putBound(@Nullable Object bound, FieldWriter out) {
    switch (bound) {
      case null -> out.putByte(NO_BOUND);
      case Boolean flag -> {
        out.putByte(BOOLEAN);
        out.putByte(flag ? 1 : 0);
      }
      case Long number -> {
        out.putByte(INTEGER);
        out.putSigned(number);
      }
      case Double number -> {
        out.putByte(FLOAT);
        out.putLong(Double.doubleToRawLongBits(number));
      }
      case BigDecimal number -> {
        out.putByte(DECIMAL);
        out.putString(number.unscaledValue().toByteArray());
        out.putSigned(number.scale());
      }
      default -> {
        out.putByte(STRING);
        out.putString(((String) bound).getBytes(StandardCharsets.UTF_8));
      }
    }
  }

  private static @Nullable Object getBound(FieldReader in) {
    int tag = in.getByte();
    return switch (tag) {
      case NO_BOUND -> null;
      case BOOLEAN -> in.getByte() != 0;
      case INTEGER -> in.getSigned();
      case FLOAT -> Double.longBitsToDouble(in.getLong());
      case DECIMAL -> new BigDecimal(new BigInteger(in.getString()), (int) in.getSigned());
      case STRING -> new String(in.getString(), StandardCharsets.UTF_8);
      default -> throw new IllegalStateException("unknown bound tag " + tag);
    };
  }

  private static void putSketch(byte[] sketch, FieldWriter out) {
    int used = 0;
    for (byte register : sketch) {
      used += register == 0 ? 0 : 1;
    }
    out.putCount(used);
    if (used >= MIN_DENSE_REGISTERS) {
      out.putBytes(sketch, 0, sketch.length);
      return;
    }
    for (int index = 0, last = 0; index < sketch.length; index++) {
      if (sketch[index] != 0) {
        out.putCount(index - last);
        out.putByte(sketch[index]);
        last = index;
      }
    }
  }

  private static byte[] getSketch(FieldReader in) {
    int used = in.getSmallCount();
    if (used >= MIN_DENSE_REGISTERS) {
      return in.getBytes(DistinctSketch.BYTES);
    }
    byte[] sketch = new byte[DistinctSketch.BYTES];
    for (int index = 0; used > 0; used--) {
      index += in.getSmallCount();
      sketch[index] = (byte) in.getByte();
    }
    return sketch;
  }

  private static List<FrequentKeys.Count> getCommonValues(FieldReader in) {
    List<FrequentKeys.Count> counts = new ArrayList<>();
    for (int left = in.getSmallCount(); left > 0; left--) {
      counts.add(new FrequentKeys.Count(in.getLong(), in.getCount()));
    }
    return counts;
  }
}
