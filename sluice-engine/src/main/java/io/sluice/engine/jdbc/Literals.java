package io.sluice.engine.jdbc;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.Numerics;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Uuids;
import io.sluice.plan.Expr;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.Calendar;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// Turns Java's values into the literals that parameters are bound as.
final class Literals {
  private Literals() {}

  /// A string or a null is typed by its use, like a quoted literal.
  static Expr.Literal of(@Nullable Object value, ZoneId zone) {
    return switch (value) {
      case null -> new Expr.Literal(SqlType.UNKNOWN, null);
      case String _, Character _ -> new Expr.Literal(SqlType.UNKNOWN, value.toString());
      case UUID uuid -> new Expr.Literal(SqlType.UUID, Uuids.box(uuid));
      case Boolean _ -> new Expr.Literal(SqlType.BOOLEAN, value);
      case Byte _, Short _ -> new Expr.Literal(SqlType.SMALLINT, ((Number) value).longValue());
      case Integer number -> new Expr.Literal(SqlType.INTEGER, number.longValue());
      case Long _ -> new Expr.Literal(SqlType.BIGINT, value);
      case Float number -> new Expr.Literal(SqlType.REAL, number.doubleValue());
      case Double _ -> new Expr.Literal(SqlType.DOUBLE, value);
      case BigInteger number -> numeric(new BigDecimal(number));
      case BigDecimal number -> numeric(number);
      case byte[] bytes ->
          new Expr.Literal(SqlType.BYTEA, ByteBuffer.wrap(bytes.clone()).asReadOnlyBuffer());
      case LocalDate date -> new Expr.Literal(SqlType.DATE, Dates.days(date));
      case LocalDateTime time ->
          new Expr.Literal(SqlType.TIMESTAMP, Dates.micros(time.toInstant(ZoneOffset.UTC)));
      case Instant time -> new Expr.Literal(SqlType.TIMESTAMPTZ, Dates.micros(time));
      case OffsetDateTime time -> of(time.toInstant(), zone);
      case ZonedDateTime time -> of(time.toInstant(), zone);
      case LocalTime time -> new Expr.Literal(SqlType.TIME, Dates.micros(time));
      case Date date -> of(JavaTimes.localDate(date, null), zone);
      case Time time -> of(JavaTimes.localTime(time, null), zone);
      case Timestamp[] times -> timestamps(times);
      case SluiceArray array -> array.toLiteral();
      case Object array when array.getClass().isArray() ->
          SluiceArray.of(JdbcTypes.elementType(array.getClass().getComponentType()), array, zone)
              .toLiteral();
      case Timestamp time -> timestamp(time, null);
      case Interval _ -> new Expr.Literal(SqlType.INTERVAL, value);
      case Duration span -> of(JavaTimes.interval(span), zone);
      case Period span -> of(JavaTimes.interval(span), zone);
      case java.util.Date time -> timestamp(Timestamp.from(time.toInstant()), null);
      case Calendar time -> timestamp(new Timestamp(time.getTimeInMillis()), time);
      default -> throw SluiceException.unsupported("a parameter of " + value.getClass());
    };
  }

  /// JDBC has one class for timestamps with and without a time zone. Text with an offset suits
  /// both: one type reads the instant, and the other the local time.
  static Expr.Literal timestamp(Timestamp time, @Nullable Calendar calendar) {
    if (JavaTimes.isInfinite(time.getTime())) {
      return new Expr.Literal(SqlType.UNKNOWN, time.getTime() > 0 ? "infinity" : "-infinity");
    }
    LocalDateTime local = JavaTimes.localDateTime(time, calendar);
    String text = text(of(local, ZoneOffset.UTC), ZoneOffset.UTC);
    int era = text.endsWith(" BC") ? text.length() - " BC".length() : text.length();
    ZoneOffset offset = JavaTimes.zone(calendar).getRules().getOffset(time.toInstant());
    String written = offset.getTotalSeconds() == 0 ? "+00" : offset.getId();
    return new Expr.Literal(
        SqlType.UNKNOWN, text.substring(0, era) + written + text.substring(era));
  }

  /// Untyped, for the same reason.
  private static Expr.Literal timestamps(@Nullable Timestamp[] times) {
    return new Expr.Literal(
        SqlType.UNKNOWN,
        Arrays.stream(times)
            .map(time -> time == null ? "NULL" : "\"" + timestamp(time, null).value() + "\"")
            .collect(Collectors.joining(",", "{", "}")));
  }

  /// Rounds a number that is to be a `NUMERIC` or a `DECIMAL`. JDBC gives no other type a scale.
  static Expr.Literal withScale(Expr.Literal literal, int jdbcType, int scale) {
    if (!SqlType.NUMERIC.equals(JdbcTypes.sqlType(jdbcType))
        || !(literal.value() instanceof BigDecimal number)) {
      return literal;
    }
    if (scale < 0 || scale > Numerics.MAX_PRECISION) {
      throw new SluiceException(
          SqlState.INVALID_PARAMETER_VALUE,
          "the scale must be between 0 and " + Numerics.MAX_PRECISION);
    }
    return numeric(number.setScale(scale, RoundingMode.HALF_UP));
  }

  /// Converts by way of the text form. `OTHER` and the like leave the value as it is.
  static Expr.Literal convert(Expr.Literal literal, int jdbcType, ZoneId zone) {
    SqlType type = JdbcTypes.sqlType(jdbcType);
    boolean isLeftToItsUse = jdbcType == Types.TIMESTAMP && literal.type().equals(SqlType.UNKNOWN);
    if (type == null || isLeftToItsUse) {
      return literal;
    }
    if (literal.value() == null) {
      return type.kind().isString() ? literal : new Expr.Literal(type, null);
    }
    if (type.kind() == literal.type().kind()) {
      return literal;
    }
    Object converted = requireNonNull(valueAs(literal, type, zone));
    return converted instanceof BigDecimal number
        ? numeric(number)
        : new Expr.Literal(type, converted);
  }

  static @Nullable Object valueAs(Expr.Literal literal, SqlType type, ZoneId zone) {
    TypeKind kind = literal.type().kind();
    return literal.value() == null || kind == type.kind()
        ? literal.value()
        : TextForm.of(type, zone).parse(text(literal, zone));
  }

  static String text(Expr.Literal literal, ZoneId zone) {
    Object value = requireNonNull(literal.value());
    return value instanceof String text
        ? text
        : TextForm.of(literal.type(), zone).formatValue(value);
  }

  static Expr.Literal numeric(BigDecimal value) {
    if (value.scale() > Numerics.MAX_PRECISION) {
      throw Numerics.overflow(SqlType.NUMERIC);
    }
    BigDecimal fitted = Numerics.fit(value, SqlType.NUMERIC);
    int precision = Math.max(fitted.precision(), fitted.scale());
    return new Expr.Literal(SqlType.numeric(precision, fitted.scale()), fitted);
  }
}
