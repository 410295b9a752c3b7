package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.data.vector.LongVector;
import io.sluice.data.vector.TextVector;
import io.sluice.data.vector.Values;
import io.sluice.data.vector.Vector;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Calendar;
import org.jspecify.annotations.Nullable;

/// One value that is not NULL, and its conversions to Java's types. They raise 42846 where there is
/// none, and 22003 where the value does not fit.
///
/// @param sessionZone where an instant is shown as text or as a local time
record Cell(SqlType type, Vector vector, int row, ZoneId sessionZone) {
  /// Fractions are cut off.
  long asLong(long min, long max) {
    if (type.kind().isInteger() && lane() >= min && lane() <= max) {
      return lane();
    }
    BigDecimal whole = asBigDecimal().setScale(0, RoundingMode.DOWN);
    if (whole.compareTo(BigDecimal.valueOf(min)) < 0
        || whole.compareTo(BigDecimal.valueOf(max)) > 0) {
      throw outOfRange("an integer from " + min + " to " + max);
    }
    return whole.longValue();
  }

  double asDouble() {
    return switch (type.kind()) {
      case REAL, DOUBLE -> Double.longBitsToDouble(lane());
      case SMALLINT, INTEGER, BIGINT, OID -> (double) lane();
      case TEXT, VARCHAR, CHAR, NAME, LETTER -> (Double) parsed(SqlType.DOUBLE);
      default -> asBigDecimal().doubleValue();
    };
  }

  BigDecimal asBigDecimal() {
    return switch (type.kind()) {
      case NUMERIC -> Values.getNumeric(type, vector, row);
      case BOOLEAN, SMALLINT, INTEGER, BIGINT, OID -> BigDecimal.valueOf(lane());
      case REAL, DOUBLE -> {
        if (!Double.isFinite(asDouble())) {
          throw outOfRange("an exact number");
        }
        yield new BigDecimal(asString());
      }
      case TEXT, VARCHAR, CHAR, NAME, LETTER -> (BigDecimal) parsed(SqlType.NUMERIC);
      default -> throw cannotRead("a number");
    };
  }

  boolean asBoolean() {
    return type.kind().isString() ? (Boolean) parsed(SqlType.BOOLEAN) : asDouble() != 0;
  }

  String asString() {
    return TextForm.of(type, sessionZone).format(vector, row);
  }

  byte[] asBytes() {
    return vector instanceof TextVector text && type.mayBeEmpty()
        ? Arrays.copyOfRange(text.bytes(), text.start(row), text.end(row))
        : asString().getBytes(StandardCharsets.UTF_8);
  }

  /// An instant's time in the given zone; any other type's own.
  LocalDateTime asLocalDateTime(ZoneId zone) {
    return switch (type.kind()) {
      case DATE ->
          Dates.isFiniteDate(lane())
              ? LocalDate.ofEpochDay(lane()).atStartOfDay()
              : Dates.localDateTime(Dates.toTimestamp(lane(), 0), zone);
      case TIMESTAMP -> Dates.localDateTime(lane(), ZoneOffset.UTC);
      case TIMESTAMPTZ -> Dates.localDateTime(lane(), zone);
      case TEXT, VARCHAR, CHAR, NAME, LETTER ->
          Dates.localDateTime((Long) parsed(SqlType.TIMESTAMP), ZoneOffset.UTC);
      default -> throw cannotRead("a date or time");
    };
  }

  Instant asInstant() {
    Instant instant =
        type.kind().isString()
            ? Dates.instant((Long) parsed(SqlType.TIMESTAMPTZ))
            : asLocalDateTime(ZoneOffset.UTC).toInstant(ZoneOffset.UTC);
    return isInfinite() ? Dates.instant(Dates.micros(instant)) : instant;
  }

  private OffsetDateTime asOffsetDateTime() {
    return isInfinite()
        ? Dates.offsetDateTime(Dates.micros(asInstant()))
        : asInstant().atOffset(ZoneOffset.UTC);
  }

  private boolean isInfinite() {
    return !Dates.isFiniteDate(Dates.days(asLocalDateTime(ZoneOffset.UTC).toLocalDate()));
  }

  Date asDate(@Nullable Calendar calendar) {
    return JavaTimes.date(asLocalDateTime(JavaTimes.zone(calendar)).toLocalDate(), calendar);
  }

  Timestamp asTimestamp(@Nullable Calendar calendar) {
    return type.kind() == TypeKind.TIMESTAMPTZ && !isInfinite()
        ? Timestamp.from(asInstant())
        : JavaTimes.timestamp(asLocalDateTime(ZoneOffset.UTC), calendar);
  }

  /// Java has no 24:00, so that is the day's last nanosecond.
  LocalTime asLocalTime(ZoneId zone) {
    if (type.kind() != TypeKind.TIME && !type.kind().isString()) {
      if (isInfinite()) {
        throw outOfRange("a time of day");
      }
      return asLocalDateTime(zone).toLocalTime();
    }
    long micros = type.kind() == TypeKind.TIME ? lane() : (Long) parsed(SqlType.TIME);
    return micros == Interval.MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(micros * 1000);
  }

  Time asTime(@Nullable Calendar calendar) {
    return JavaTimes.time(asLocalTime(JavaTimes.zone(calendar)), calendar);
  }

  SluiceArray asArray() {
    if (type.kind() != TypeKind.ARRAY) {
      throw cannotRead("an array");
    }
    return SluiceArray.read(type, (TextVector) vector, row, sessionZone);
  }

  Object asObject() {
    return as(JdbcTypes.describe(type).javaClass());
  }

  Object as(Class<?> javaClass) {
    if (javaClass.isArray() && javaClass != byte[].class) {
      return asArray().toJavaArray(javaClass.getComponentType());
    }
    return switch (javaClass.getName()) {
      case "java.lang.Object" -> asObject();
      case "java.lang.String" -> asString();
      case "java.lang.Boolean" -> asBoolean();
      case "java.lang.Byte" -> (byte) asLong(Byte.MIN_VALUE, Byte.MAX_VALUE);
      case "java.lang.Short" -> (short) asLong(Short.MIN_VALUE, Short.MAX_VALUE);
      case "java.lang.Integer" -> (int) asLong(Integer.MIN_VALUE, Integer.MAX_VALUE);
      case "java.lang.Long" -> asLong(Long.MIN_VALUE, Long.MAX_VALUE);
      case "java.lang.Float" -> (float) asDouble();
      case "java.lang.Double" -> asDouble();
      case "java.math.BigDecimal" -> asBigDecimal();
      case "java.math.BigInteger" -> asBigDecimal().toBigInteger();
      case "java.sql.Date" -> asDate(null);
      case "java.sql.Timestamp" -> asTimestamp(null);
      case "java.sql.Time" -> asTime(null);
      case "java.sql.Array" -> asArray();
      case "java.util.UUID" ->
          type.kind() == TypeKind.UUID
              ? Uuids.get((TextVector) vector, row)
              : Uuids.unbox((ByteBuffer) parsed(SqlType.UUID));
      case "java.time.LocalTime" -> asLocalTime(sessionZone);
      case "java.time.LocalDate" -> asLocalDateTime(sessionZone).toLocalDate();
      case "java.time.LocalDateTime" -> asLocalDateTime(sessionZone);
      case "java.time.Instant" -> asInstant();
      case "java.time.Duration" -> JavaTimes.duration((Interval) as(Interval.class));
      case "java.time.Period" -> JavaTimes.period((Interval) as(Interval.class));
      case "java.util.Date" -> java.util.Date.from(asTimestamp(null).toInstant());
      case "java.time.OffsetDateTime" -> asOffsetDateTime();
      case "java.time.ZonedDateTime" -> asOffsetDateTime().toZonedDateTime();
      default -> {
        Object boxed = javaClass == byte[].class ? asBytes() : Values.get(type, vector, row);
        if (boxed == null || !javaClass.isInstance(boxed)) {
          throw cannotRead(javaClass.getName());
        }
        yield boxed;
      }
    };
  }

  private long lane() {
    return ((LongVector) vector).values()[row];
  }

  private Object parsed(SqlType target) {
    return TextForm.of(target, sessionZone).parse(asString());
  }

  private SluiceException outOfRange(String target) {
    return new SluiceException(
        SqlState.NUMERIC_VALUE_OUT_OF_RANGE, asString() + " cannot be read as " + target);
  }

  private SluiceException cannotRead(String target) {
    return new SluiceException(
        SqlState.CANNOT_COERCE, "a value of type " + type + " cannot be read as " + target);
  }
}
