package io.sluice.server.wire;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.text.Utf8;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.ObjectName;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import io.sluice.data.vector.WideVector;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// PostgreSQL's send and receive functions for one type. Not thread-safe.
final class BinaryForm {
  private static final long DAYS_TO_2000 = 10_957;
  private static final long MICROS_TO_2000 = DAYS_TO_2000 * Interval.MICROS_PER_DAY;
  private static final byte JSONB_VERSION = 1;

  private final SqlType type;
  private final TextForm text;
  private final @Nullable BinaryArrays arrays;

  private BinaryForm(SqlType type) {
    this.type = type;
    text = TextForm.of(type);
    arrays = type.element() == null ? null : new BinaryArrays(type);
  }

  static BinaryForm of(SqlType type) {
    return new BinaryForm(type);
  }

  static SluiceException malformed(SqlType type) {
    return new SluiceException(
        SqlState.INVALID_BINARY_REPRESENTATION, "incorrect binary data format for type " + type);
  }

  /// Takes all the bytes, as text.
  static Object parse(TextForm form, ByteBuffer bytes) {
    byte[] utf8 = take(bytes, bytes.remaining());
    Utf8.validate(utf8, 0, utf8.length);
    return form.parse(new String(utf8, UTF_8));
  }

  /// Writes a row that is not NULL.
  void write(Vector values, int row, ByteBuilder out) {
    long lane = values instanceof LongVector longs ? longs.values()[row] : 0;
    switch (type.kind()) {
      case BOOLEAN -> out.append((int) lane);
      case SMALLINT -> Replies.appendShort(out, (int) lane);
      case INTEGER, OID -> Replies.appendInt(out, (int) lane);
      case BIGINT, DOUBLE, TIME -> appendLong(out, lane);
      case REAL ->
          Replies.appendInt(out, Float.floatToIntBits((float) Double.longBitsToDouble(lane)));
      case DATE ->
          Replies.appendInt(
              out,
              Dates.isFiniteDate(lane)
                  ? (int) (lane - DAYS_TO_2000)
                  : lane > 0 ? Integer.MAX_VALUE : Integer.MIN_VALUE);
      case TIMESTAMP, TIMESTAMPTZ ->
          appendLong(
              out,
              Dates.isFiniteTimestamp(lane)
                  ? lane - MICROS_TO_2000
                  : lane > 0 ? Long.MAX_VALUE : Long.MIN_VALUE);
      case NUMERIC -> BinaryNumerics.write(Values.getNumeric(type, values, row), out);
      case INTERVAL -> {
        Interval interval = Values.getInterval((WideVector) values, row);
        appendLong(out, interval.micros());
        Replies.appendInt(out, interval.days());
        Replies.appendInt(out, interval.months());
      }
      case BYTEA, UUID -> {
        TextVector bytes = (TextVector) values;
        out.append(bytes.bytes(), bytes.start(row), bytes.end(row));
      }
      case JSONB -> {
        out.append(JSONB_VERSION);
        text.format(values, row, out);
      }
      case ARRAY -> requireNonNull(arrays).write((TextVector) values, row, out);
      case TEXT, VARCHAR, CHAR, NAME, JSON, UNKNOWN, ELEMENT -> text.format(values, row, out);
      case LETTER -> {
        TextVector letter = (TextVector) values;
        out.append(letter.byteCount(row, 1) == 0 ? 0 : letter.bytes()[letter.start(row)]);
      }
      case REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE -> {
        TextVector name = (TextVector) values;
        out.append(name.bytes(), name.start(row), name.start(row) + Integer.BYTES);
      }
      case RECORD -> throw SluiceException.unsupported("a record in the binary format");
    }
  }

  /// The value, boxed as [TypeKind] says. Raises 22P03 unless the bytes are exactly one.
  Object readWhole(ByteBuffer bytes) {
    try {
      Object value = read(bytes);
      if (!bytes.hasRemaining()) {
        return value;
      }
    } catch (BufferUnderflowException _) {
      // Too few bytes get the same error as too many.
    }
    throw malformed(type);
  }

  private Object read(ByteBuffer in) {
    return switch (type.kind()) {
      case BOOLEAN -> in.get() != 0;
      case SMALLINT -> (long) in.getShort();
      case INTEGER -> (long) in.getInt();
      case BIGINT -> in.getLong();
      case REAL -> (double) in.getFloat();
      case DOUBLE -> in.getDouble();
      case DATE -> date(in.getInt());
      case TIME -> time(in.getLong());
      case TIMESTAMP, TIMESTAMPTZ -> timestamp(in.getLong());
      case NUMERIC -> BinaryNumerics.read(in);
      case INTERVAL -> {
        long micros = in.getLong();
        int days = in.getInt();
        yield new Interval(in.getInt(), days, micros);
      }
      case BYTEA -> ByteBuffer.wrap(take(in, in.remaining())).asReadOnlyBuffer();
      case UUID -> ByteBuffer.wrap(take(in, 16)).asReadOnlyBuffer();
      case JSONB -> {
        if (in.get() != JSONB_VERSION) {
          throw malformed(type);
        }
        yield parse(text, in);
      }
      case ARRAY -> requireNonNull(arrays).read(in);
      case TEXT, VARCHAR, CHAR, NAME, JSON, UNKNOWN, ELEMENT -> parse(text, in);
      case LETTER -> {
        byte[] letter = take(in, 1);
        yield letter[0] == 0 ? "" : parse(text, ByteBuffer.wrap(letter));
      }
      case OID -> Integer.toUnsignedLong(in.getInt());
      case REGCLASS, REGTYPE, REGNAMESPACE, REGPROC, REGROLE ->
          ObjectName.unnamed(Integer.toUnsignedLong(in.getInt())).boxed();
      case RECORD -> throw SluiceException.unsupported("a record in the binary format");
    };
  }

  private static long date(int days) {
    return days == Integer.MAX_VALUE || days == Integer.MIN_VALUE
        ? Integer.signum(days) * Dates.INFINITE_DATE
        : Dates.checkedDate(days + DAYS_TO_2000);
  }

  private static long time(long micros) {
    if (micros < 0 || micros > Interval.MICROS_PER_DAY) {
      throw Dates.outOfRange("time");
    }
    return micros;
  }

  private static long timestamp(long micros) {
    return micros == Long.MAX_VALUE || micros == Long.MIN_VALUE
        ? Long.signum(micros) * Dates.INFINITE_TIMESTAMP
        : Dates.checkedTimestamp(DAYS_TO_2000, micros);
  }

  private static byte[] take(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  private static void appendLong(ByteBuilder out, long value) {
    Replies.appendInt(out, (int) (value >> 32));
    Replies.appendInt(out, (int) value);
  }
}
