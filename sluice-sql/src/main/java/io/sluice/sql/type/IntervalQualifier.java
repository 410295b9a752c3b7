package io.sluice.sql.type;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.plan.Expr;
import io.sluice.plan.function.Placeholders;
import io.sluice.sql.syntax.TypeName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/// A cast to an interval with fields or a precision, such as `interval day to second(3)`.
///
/// The last field is the unit of a literal's bare number, and all that is smaller is dropped.
public final class IntervalQualifier {
  private static final String NUMBER = "[-+]?(?:\\d+\\.?\\d*|\\.\\d+)";
  private static final Pattern ENDS_IN_NUMBER = Pattern.compile("(?:^|[\\s@])" + NUMBER + "$");
  private static final Pattern DAYS_AND_HOURS =
      Pattern.compile("(?<![^\\s@])(" + NUMBER + ")(\\s+" + NUMBER + ")$");
  private static final Pattern TWO_PART_CLOCK =
      Pattern.compile("(?<![\\d:])(\\d+:\\d+)(?![\\d:.])");
  private static final TypeName.Fields MINUTE_TO_SECOND = new TypeName.Fields("minute", "second");

  private final TypeName type;
  private final String lastField;
  private final Casts casts;
  private final Overloads overloads;

  public IntervalQualifier(TypeName type, Casts casts, Overloads overloads) {
    this.type = type;
    this.lastField = type.fields() == null ? "second" : type.fields().last();
    this.casts = casts;
    this.overloads = overloads;
  }

  public static boolean restricts(TypeName type) {
    return type.name().equals("interval")
        && (type.fields() != null || digits(type) < TypeNames.MICROSECOND_DIGITS);
  }

  private static int digits(TypeName type) {
    return type.modifiers().size() == 1 && type.modifiers().getFirst() >= 0
        ? type.modifiers().getFirst()
        : TypeNames.MICROSECOND_DIGITS;
  }

  public Expr cast(Operand operand, int offset) {
    if (Placeholders.textOf(operand.expr()) != null) {
      throw SluiceException.unsupported("a placeholder for an interval with fields").at(offset);
    }
    Operand spelled =
        operand.isUnknown() && operand.expr() instanceof Expr.Literal(_, String text)
            ? operand.with(new Expr.Literal(SqlType.UNKNOWN, withUnits(text.strip())))
            : operand;
    Expr whole = casts.fold(casts.explicit(spelled, SqlType.INTERVAL, offset));
    if (whole instanceof Expr.Literal(_, var value)) {
      return value instanceof Interval interval
          ? new Expr.Literal(SqlType.INTERVAL, restrict(interval, offset))
          : whole;
    }
    if (digits(type) < TypeNames.MICROSECOND_DIGITS) {
      throw SluiceException.unsupported("a precision for an interval that is not constant")
          .at(offset);
    }
    Operand unit = new Operand(new Expr.Literal(SqlType.TEXT, lastField), offset);
    return lastField.equals("second")
        ? whole
        : overloads.function("date_trunc", List.of(unit, operand.with(whole)), offset).call();
  }

  private String withUnits(String text) {
    String spelled = text;
    if (MINUTE_TO_SECOND.equals(type.fields())) {
      spelled = TWO_PART_CLOCK.matcher(text).replaceFirst("0:$1");
    } else if (lastField.equals("hour")) {
      spelled = DAYS_AND_HOURS.matcher(text).replaceFirst("$1 day$2");
    }
    return ENDS_IN_NUMBER.matcher(spelled).find() ? spelled + " " + lastField : spelled;
  }

  private Interval restrict(Interval interval, int offset) {
    int months = interval.months();
    int days = interval.days();
    long micros = interval.micros();
    return switch (lastField) {
      case "year" -> new Interval(months - months % 12, 0, 0);
      case "month" -> new Interval(months, 0, 0);
      case "day" -> new Interval(months, days, 0);
      case "hour" -> new Interval(months, days, micros - micros % TimeUnit.HOURS.toMicros(1));
      case "minute" -> new Interval(months, days, micros - micros % TimeUnit.MINUTES.toMicros(1));
      default -> new Interval(months, days, round(micros, offset));
    };
  }

  private long round(long micros, int offset) {
    int scale = Math.min(digits(type) - TypeNames.MICROSECOND_DIGITS, 0);
    BigInteger rounded =
        BigDecimal.valueOf(micros).setScale(scale, RoundingMode.HALF_UP).toBigInteger();
    if (rounded.bitLength() >= Long.SIZE) {
      throw new SluiceException(SqlState.DATETIME_FIELD_OVERFLOW, "interval out of range")
          .at(offset);
    }
    return rounded.longValue();
  }
}
