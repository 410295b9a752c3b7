package io.sluice.data.text;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Reads one interval: quantities with units, the SQL standard's `1-2 3 4:05:06`, or ISO 8601's
/// `P1Y2M3DT4H`.
final class IntervalSyntax {
  private static final String NUMBER = "(?:\\d++\\.?+\\d*+|\\.\\d++)";
  private static final Pattern FIELD =
      Pattern.compile(
          "[\\s,@]*+(?:(?<ago>ago$)|(?<sign>[+-]?+)\\s*+(?:"
              + "(?<first>\\d++):(?<second>\\d++)(?::(?<third>\\d++))?(?<fraction>\\.\\d*+)?"
              + "|(?<years>\\d++)-(?<months>\\d++)"
              + "|(?<quantity>"
              + NUMBER
              + ")\\s*+(?<unit>(?!ago)[a-z]++)?))");
  private static final Pattern ISO_8601 =
      Pattern.compile(
          "p(?=.)(?:Ny)?(?:Nm)?(?:Nw)?(?:Nd)?(?:t(?:Nh)?(?:Nm)?(?:Ns)?)?"
              .replace("N", "(-?" + NUMBER + ")"));
  private static final List<TimeUnitName> ISO_UNITS =
      List.of(
          TimeUnitName.YEAR,
          TimeUnitName.MONTH,
          TimeUnitName.WEEK,
          TimeUnitName.DAY,
          TimeUnitName.HOUR,
          TimeUnitName.MINUTE,
          TimeUnitName.SECOND);
  private static final int MAX_CHARS = 256;

  private final String text;
  private final Set<TimeUnitName> seen = EnumSet.noneOf(TimeUnitName.class);
  private long months;
  private long days;
  private long micros;

  IntervalSyntax(String text) {
    this.text = text;
  }

  Interval parse() {
    String lowered = text.toLowerCase(Locale.ROOT);
    if (lowered.endsWith("infinity")) {
      throw SluiceException.unsupported("an infinite interval");
    }
    check(text.length() <= MAX_CHARS);
    try {
      Matcher iso = ISO_8601.matcher(lowered);
      if (iso.matches()) {
        readIso(iso);
      } else {
        readFields(lowered);
      }
      check(!seen.isEmpty());
      if (months != (int) months) {
        throw Dates.outOfRange("interval");
      }
      return new Interval((int) months, Math.toIntExact(days), micros);
    } catch (ArithmeticException overflow) {
      throw new SluiceException(
              SqlState.INTERVAL_FIELD_OVERFLOW,
              "interval field value out of range: " + Ascii.quoted(text))
          .causedBy(overflow);
    }
  }

  private void readIso(Matcher iso) {
    for (int i = 0; i < ISO_UNITS.size(); i++) {
      if (iso.group(i + 1) != null) {
        add("", iso.group(i + 1), ISO_UNITS.get(i));
      }
    }
  }

  private void readFields(String lowered) {
    Matcher field = FIELD.matcher(lowered);
    for (int next = 0; next < lowered.length(); next = field.end()) {
      check(field.region(next, lowered.length()).lookingAt());
      String sign = field.group("sign");
      if (field.group("ago") != null) {
        months = -months;
        days = -days;
        micros = Math.negateExact(micros);
      } else if (field.group("first") != null) {
        readClock(field, sign);
      } else if (field.group("years") != null) {
        add(sign, field.group("years"), TimeUnitName.YEAR);
        add(sign, below(12, field.group("months")), TimeUnitName.MONTH);
      } else if (field.group("unit") != null) {
        TimeUnitName unit = TimeUnitName.of(field.group("unit"));
        check(unit != null && unit != TimeUnitName.QUARTER);
        add(sign, field.group("quantity"), requireNonNull(unit));
      } else {
        // A bare number counts days before a time, and seconds at the end.
        String rest = lowered.substring(field.end());
        check(rest.matches("|ago|[+-]?\\s*\\d+(:|\\s*h).*"));
        boolean isLast = rest.isEmpty() || rest.equals("ago");
        add(sign, field.group("quantity"), isLast ? TimeUnitName.SECOND : TimeUnitName.DAY);
      }
    }
  }

  private void readClock(Matcher field, String sign) {
    String fraction = Objects.requireNonNullElse(field.group("fraction"), "");
    List<String> parts = new ArrayList<>(List.of(field.group("first"), field.group("second")));
    if (field.group("third") != null) {
      parts.add(field.group("third"));
    } else {
      parts.add(fraction.isEmpty() ? 2 : 0, "0");
    }
    add(sign, parts.get(0), TimeUnitName.HOUR);
    add(sign, below(60, parts.get(1)), TimeUnitName.MINUTE);
    add(sign, below(61, parts.get(2)) + fraction, TimeUnitName.SECOND);
  }

  /// A fraction of a year rounds to months. Smaller fractions spill into days and time.
  private void add(String sign, String digits, TimeUnitName unit) {
    check(seen.add(unit));
    BigDecimal quantity = new BigDecimal(sign + digits);
    Interval length = unit.length();
    BigDecimal exactMonths = times(quantity, length.months());
    if (length.months() > 1) {
      exactMonths = exactMonths.setScale(0, RoundingMode.HALF_EVEN);
    }
    BigDecimal exactDays = times(quantity, length.days()).add(times(fraction(exactMonths), 30));
    BigDecimal exactMicros =
        times(quantity, length.micros()).add(times(fraction(exactDays), Interval.MICROS_PER_DAY));
    months = Math.addExact(months, exactMonths.toBigInteger().longValueExact());
    days += exactDays.toBigInteger().intValueExact();
    micros =
        Math.addExact(micros, exactMicros.setScale(0, RoundingMode.HALF_EVEN).longValueExact());
  }

  private static BigDecimal times(BigDecimal value, long factor) {
    return value.multiply(BigDecimal.valueOf(factor));
  }

  private static BigDecimal fraction(BigDecimal value) {
    return value.subtract(value.setScale(0, RoundingMode.DOWN));
  }

  private static String below(int limit, String digits) {
    if (new BigInteger(digits).longValueExact() >= limit) {
      throw new ArithmeticException(digits + " is not below " + limit);
    }
    return digits;
  }

  private void check(boolean isValid) {
    if (!isValid) {
      throw Ascii.invalid(SqlState.INVALID_DATETIME_FORMAT, SqlType.INTERVAL, text);
    }
  }
}
