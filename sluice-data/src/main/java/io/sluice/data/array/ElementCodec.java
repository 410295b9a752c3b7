package io.sluice.data.array;

import io.sluice.data.error.SluiceException;
import io.sluice.data.type.Floats;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LaneVectorBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextKeys;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.TextVectorBuilder;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.VectorBuilder;
import io.sluice.data.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.util.UUID;

/// Spells a value as a key that orders as the value does and is no other key's prefix, and a note
/// of whatever the key leaves out.
sealed interface ElementCodec {
  VarHandle BIG_ENDIAN = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  static ElementCodec of(SqlType type) {
    return switch (type.kind()) {
      case BOOLEAN -> new Lane(Byte.BYTES);
      case SMALLINT -> new Lane(Short.BYTES);
      case INTEGER -> new Lane(Integer.BYTES);
      case BIGINT, DATE, TIME, TIMESTAMP, TIMESTAMPTZ, OID -> new Lane(Long.BYTES);
      case REAL, DOUBLE -> new Floating();
      case NUMERIC -> new Digits(type);
      case INTERVAL -> new Span();
      case TEXT,
          VARCHAR,
          CHAR,
          BYTEA,
          UUID,
          JSON,
          JSONB,
          UNKNOWN,
          ELEMENT,
          NAME,
          LETTER,
          RECORD,
          REGCLASS,
          REGTYPE,
          REGNAMESPACE,
          REGPROC,
          REGROLE ->
          new Escaped(type.kind() == TypeKind.CHAR);
      case ARRAY -> throw SluiceException.unsupported("an array of more than one dimension");
    };
  }

  /// The bytes of every key, or 0 if they vary.
  default int width() {
    return 0;
  }

  void writeKey(Vector values, int row, ByteBuilder out);

  default long note(Vector values, int row) {
    return 0;
  }

  default int keyEnd(byte[] bytes, int start) {
    return start + width();
  }

  /// Appends the value, and returns where its key ends.
  int read(byte[] bytes, int start, long note, VectorBuilder out);

  static void writeNumber(long value, int width, ByteBuilder out) {
    long leading = value << (Long.BYTES - width) * Byte.SIZE;
    BIG_ENDIAN.set(out.reserve(Long.BYTES), out.length(), leading ^ Long.MIN_VALUE);
    out.setLength(out.length() + width);
  }

  static long readNumber(byte[] bytes, int start, int width) {
    if (start + Long.BYTES <= bytes.length) {
      long leading = (long) BIG_ENDIAN.get(bytes, start) ^ Long.MIN_VALUE;
      return leading >> (Long.BYTES - width) * Byte.SIZE;
    }
    long value = (byte) (bytes[start] ^ 0x80);
    for (int i = 1; i < width; i++) {
      value = value << Byte.SIZE | Byte.toUnsignedLong(bytes[start + i]);
    }
    return value;
  }

  record Lane(int width) implements ElementCodec {
    @Override
    public void writeKey(Vector values, int row, ByteBuilder out) {
      writeNumber(((LongVector) values).values()[row], width, out);
    }

    @Override
    public int read(byte[] bytes, int start, long note, VectorBuilder out) {
      ((LaneVectorBuilder) out).appendLong(readNumber(bytes, start, width));
      return start + width;
    }
  }

  /// The note is the sign of a zero.
  record Floating() implements ElementCodec {
    @Override
    public int width() {
      return Long.BYTES;
    }

    @Override
    public void writeKey(Vector values, int row, ByteBuilder out) {
      writeNumber(Floats.rank(((LongVector) values).values()[row]), Long.BYTES, out);
    }

    @Override
    public long note(Vector values, int row) {
      return ((LongVector) values).values()[row] == Long.MIN_VALUE ? Long.MIN_VALUE : 0;
    }

    @Override
    public int read(byte[] bytes, int start, long note, VectorBuilder out) {
      long bits = Floats.flipNegative(readNumber(bytes, start, Long.BYTES));
      ((LaneVectorBuilder) out).appendLong(bits | note);
      return start + Long.BYTES;
    }
  }

  /// An interval's length. The note has its months and days.
  record Span() implements ElementCodec {
    @Override
    public int width() {
      return 2 * Long.BYTES;
    }

    @Override
    public void writeKey(Vector values, int row, ByteBuilder out) {
      Interval interval = Values.getInterval((WideVector) values, row);
      writeNumber(interval.wholeDays(), Long.BYTES, out);
      writeNumber(interval.microsOfLastDay(), Long.BYTES, out);
    }

    @Override
    public long note(Vector values, int row) {
      return ((WideVector) values).high()[row];
    }

    @Override
    public int read(byte[] bytes, int start, long note, VectorBuilder out) {
      long days = readNumber(bytes, start, Long.BYTES) - Interval.ofLanes(0, note).wholeDays();
      long micros = readNumber(bytes, start + Long.BYTES, Long.BYTES);
      ((LaneVectorBuilder) out).appendWide(days * Interval.MICROS_PER_DAY + micros, note, 0);
      return start + width();
    }
  }

  /// A numeric's signed exponent, then its digits without trailing zeros, then a zero. The last two
  /// are inverted below zero. The note is a variable numeric's scale lane.
  record Digits(SqlType type) implements ElementCodec {
    private static final int EXPONENT_BIAS = Numerics.MAX_SCALE + 1;

    @Override
    public void writeKey(Vector values, int row, ByteBuilder out) {
      BigDecimal value = Values.getNumeric(type, values, row).stripTrailingZeros();
      long exponent = (long) value.precision() - value.scale();
      writeNumber(value.signum() * (exponent + EXPONENT_BIAS), Short.BYTES, out);
      int flip = value.signum() < 0 ? -1 : 0;
      String digits = value.abs().scaleByPowerOfTen(value.scale()).toString();
      for (int i = 0; i < digits.length(); i++) {
        out.append(digits.charAt(i) ^ flip);
      }
      out.append(flip);
    }

    @Override
    public long note(Vector values, int row) {
      return type.isVariableNumeric() ? ((WideVector) values).scales()[row] : 0;
    }

    @Override
    public int keyEnd(byte[] bytes, int start) {
      int next = start + Short.BYTES;
      while (bytes[next] != 0 && bytes[next] != -1) {
        next++;
      }
      return next + 1;
    }

    @Override
    public int read(byte[] bytes, int start, long note, VectorBuilder out) {
      int head = (int) readNumber(bytes, start, Short.BYTES);
      int end = keyEnd(bytes, start);
      int scale = type.isVariableNumeric() ? (int) note : type.scale();
      int digitCount = head == 0 ? 0 : Math.abs(head) - EXPONENT_BIAS + scale;
      long low = 0;
      long high = 0;
      for (int i = start + Short.BYTES; i < start + Short.BYTES + digitCount; i++) {
        int digit = i < end - 1 ? (bytes[i] ^ head >> 31) - '0' : 0;
        high = high * 10 + Math.unsignedMultiplyHigh(low, 10);
        low = low * 10 + digit;
        high += Long.compareUnsigned(low, digit) < 0 ? 1 : 0;
      }
      if (head < 0) {
        high = low == 0 ? -high : ~high;
        low = -low;
      }
      ((LaneVectorBuilder) out).appendWide(low, high, note);
      return end;
    }
  }

  /// Bytes up to a zero, with 0 and 1 spelled as 1 1 and 1 2. The note counts the trailing spaces
  /// of a `character` value.
  record Escaped(boolean ignoresSpaces) implements ElementCodec {
    private static final int ESCAPE = 1;

    @Override
    public void writeKey(Vector values, int row, ByteBuilder out) {
      TextVector text = (TextVector) values;
      byte[] bytes = text.bytes();
      int end = ignoresSpaces ? TextKeys.end(text, row) : text.end(row);
      int copied = text.start(row);
      for (int i = copied; i < end; i++) {
        if ((bytes[i] & ~1) == 0) {
          out.append(bytes, copied, i);
          out.append(ESCAPE);
          out.append(bytes[i] + 1);
          copied = i + 1;
        }
      }
      out.append(bytes, copied, end);
      out.append(0);
    }

    @Override
    public long note(Vector values, int row) {
      TextVector text = (TextVector) values;
      return ignoresSpaces ? text.end(row) - TextKeys.end(text, row) : 0;
    }

    @Override
    public int keyEnd(byte[] bytes, int start) {
      int next = start;
      while (bytes[next] != 0) {
        next++;
      }
      return next + 1;
    }

    @Override
    public int read(byte[] bytes, int start, long note, VectorBuilder out) {
      TextVectorBuilder text = (TextVectorBuilder) out;
      ByteBuilder value = text.bytes();
      int copied = start;
      int next = start;
      for (; bytes[next] != 0; next++) {
        if (bytes[next] == ESCAPE) {
          value.append(bytes, copied, next);
          value.append(bytes[++next] - 1);
          copied = next + 1;
        }
      }
      value.append(bytes, copied, next);
      for (long i = 0; i < note; i++) {
        value.append(' ');
      }
      text.endValue();
      return next + 1;
    }
  }
}
