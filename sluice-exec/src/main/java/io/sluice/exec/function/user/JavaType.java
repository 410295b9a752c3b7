package io.sluice.exec.function.user;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.Uuids;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/// A class that a Java function may take or return.
///
/// @param toJava from a value that is boxed as `TypeKind` says
/// @param toSql back, raising an error for a value that the type does not have
public record JavaType(SqlType type, UnaryOperator<Object> toJava, UnaryOperator<Object> toSql) {
  private static final Map<Class<?>, JavaType> ALL = new HashMap<>();

  static {
    declare(Boolean.class, SqlType.BOOLEAN, Boolean.class, same -> same, same -> same);
    declare(Short.class, SqlType.SMALLINT, Long.class, Long::shortValue, Short::longValue);
    declare(Integer.class, SqlType.INTEGER, Long.class, Long::intValue, Integer::longValue);
    declare(Long.class, SqlType.BIGINT, Long.class, same -> same, same -> same);
    declare(Float.class, SqlType.REAL, Double.class, Double::floatValue, Float::doubleValue);
    declare(Double.class, SqlType.DOUBLE, Double.class, same -> same, same -> same);
    declare(BigDecimal.class, SqlType.NUMERIC, BigDecimal.class, same -> same, same -> same);
    declare(String.class, SqlType.TEXT, String.class, same -> same, JavaType::checked);
    declare(byte[].class, SqlType.BYTEA, ByteBuffer.class, JavaType::bytes, ByteBuffer::wrap);
    declare(UUID.class, SqlType.UUID, ByteBuffer.class, Uuids::unbox, Uuids::box);
    declare(Interval.class, SqlType.INTERVAL, Interval.class, same -> same, same -> same);
    declare(LocalTime.class, SqlType.TIME, Long.class, JavaType::localTime, Dates::micros);
    declare(Instant.class, SqlType.TIMESTAMPTZ, Long.class, Dates::instant, Dates::micros);
    declare(LocalDate.class, SqlType.DATE, Long.class, Dates::localDate, Dates::days);
    declare(
        LocalDateTime.class,
        SqlType.TIMESTAMP,
        Long.class,
        micros -> Dates.localDateTime(micros, ZoneOffset.UTC),
        time -> Dates.micros(time.toInstant(ZoneOffset.UTC)));
    declare(
        OffsetDateTime.class,
        SqlType.TIMESTAMPTZ,
        Long.class,
        Dates::offsetDateTime,
        time -> Dates.micros(time.toInstant()));
  }

  /// A primitive goes as its wrapper. Raises 0A000 for a class that has no SQL type.
  public static JavaType of(Class<?> type) {
    JavaType known = ALL.get(MethodType.methodType(type).wrap().returnType());
    if (known == null) {
      throw SluiceException.unsupported("a Java function over " + type.getTypeName());
    }
    return known;
  }

  private static <J, B> void declare(
      Class<J> java, SqlType type, Class<B> boxed, Function<B, J> toJava, Function<J, B> toSql) {
    ALL.put(
        java,
        new JavaType(
            type,
            value -> toJava.apply(boxed.cast(value)),
            value -> toSql.apply(java.cast(value))));
  }

  private static byte[] bytes(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(buffer.position(), bytes);
    return bytes;
  }

  /// Java has no 24:00, so that is the day's last nanosecond.
  private static LocalTime localTime(long micros) {
    return micros == Interval.MICROS_PER_DAY ? LocalTime.MAX : LocalTime.ofNanoOfDay(micros * 1000);
  }

  private static String checked(String text) {
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (codePoint == 0
          || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
        throw new SluiceException(
            SqlState.CHARACTER_NOT_IN_REPERTOIRE,
            "text cannot hold the character U+%04X".formatted(codePoint));
      }
      i += Character.charCount(codePoint);
    }
    return text;
  }
}
