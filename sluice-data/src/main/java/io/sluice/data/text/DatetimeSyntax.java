package io.sluice.data.text;

import static java.util.Objects.requireNonNull;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import io.sluice.data.type.Zone;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads one date, time or timestamp field by field, as PostgreSQL does under `DateStyle` `ISO,
/// MDY`.
final class DatetimeSyntax {
  private static final Pattern CLOCK =
      Pattern.compile("t?(\\d{1,9}):(\\d{1,2})(?::(\\d{1,2})(\\.\\d*+)?)?");
  private static final Pattern COMPACT_CLOCK =
      Pattern.compile("t?(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\.\\d*+)?)?(?!\\d)");
  private static final Pattern OFFSET =
      Pattern.compile("([+-]) ?(\\d{1,2}?)(?::?(\\d\\d)(?::(\\d\\d))?)?(?!\\d)");
  private static final Pattern INFINITY = Pattern.compile("(?i)[+-]? *infinity");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}+(?!\\d)");
  private static final Pattern WORD =
      Pattern.compile(
          "[a-z]++/[a-z][a-z_/-]*+(?:(?<=gmt)\\+\\d++|(?<=gmt-)\\d++)?|(?:utc|gmt)[+-][\\d:]++|[a-z]++");
  private static final Pattern DATE_SEPARATOR = Pattern.compile("[-/.]");
  private static final Pattern COLON = Pattern.compile(":");
  private static final Pattern SPACE = Pattern.compile("[\\s,]++");
  private static final List<String> MONTHS =
      List.of(
          "january february march april may june july august september october november december"
              .split(" ", -1));
  private static final Pattern WEEKDAY =
      Pattern.compile("(sun|mon|tues?|wed(nes|s)?|thu(rs?)?|fri|sat(ur)?)(day)?");

  private final SqlType type;
  private final String text;
  private final Zone sessionZone;
  private final Matcher matcher;
  private final List<String> numbers = new ArrayList<>();
  private int namedMonth;
  private long timeMicros = -1;
  private boolean isBeforeChrist;
  private @Nullable ZoneId zone;

  DatetimeSyntax(SqlType type, String text, Zone sessionZone) {
    this.sessionZone = sessionZone;
    this.type = type;
    this.text = text;
    matcher = SPACE.matcher(text.toLowerCase(Locale.ROOT));
  }

  long parse() {
    if (text.equalsIgnoreCase(isTime() ? "allballs" : "epoch")) {
      return 0;
    }
    if (!isTime() && INFINITY.matcher(text).matches()) {
      return (text.startsWith("-") ? -1 : 1) * Dates.infinity(type.kind());
    }
    while (matcher.regionStart() < matcher.regionEnd()) {
      readField();
      skip();
    }
    if (isTime()) {
      if (timeMicros < 0) {
        throw invalid();
      }
      if (dateFields() > 0) {
        Dates.checkedDate(days());
      }
      return timeMicros;
    }
    long days = days();
    if (type.kind() == TypeKind.DATE) {
      return Dates.checkedDate(days);
    }
    long local = Dates.checkedTimestamp(days, Math.max(timeMicros, 0));
    boolean hasOwnZone = type.kind() == TypeKind.TIMESTAMPTZ && zone != null;
    return (hasOwnZone ? Zone.of(requireNonNull(zone)) : sessionZone).toInstant(local);
  }

  private boolean isTime() {
    return type.kind() == TypeKind.TIME;
  }

  private void readField() {
    boolean hasDate = dateFields() == 3;
    if (hasDate && timeMicros < 0 && namedMonth > 0 && finds(COLON)) {
      // Web servers' logs have a colon before the time.
      return;
    }
    boolean mayBeCompact =
        hasDate
            || isTime() && dateFields() == 0 && text.indexOf(':') < 0 && !text.startsWith("-", 4);
    boolean isYearOfLog =
        dateFields() == 2 && namedMonth > 0 && text.startsWith("/", matcher.regionStart() - 1);
    if (!isYearOfLog && finds(CLOCK) || mayBeCompact && finds(COMPACT_CLOCK)) {
      readClock();
    } else if ((hasDate || timeMicros >= 0) && finds(OFFSET)) {
      readOffset();
    } else if (!hasDate && finds(NUMBER)) {
      String digits = matcher.group();
      int yearDigits = digits.length() - 4;
      boolean standsAlone = !text.startsWith("-", matcher.end());
      if (dateFields() == 0 && (yearDigits == 2 || yearDigits == 4) && standsAlone) {
        // Two more digits keep a short year from being taken for a month.
        numbers.add(Long.toString(year(digits.substring(0, yearDigits)) + 100_000).substring(1));
        numbers.add(digits.substring(yearDigits, yearDigits + 2));
        numbers.add(digits.substring(yearDigits + 2));
      } else {
        numbers.add(digits);
      }
    } else if (finds(WORD)) {
      readWord(matcher.group());
    } else if (!finds(SPACE) && (hasDate || dateFields() == 0 || !finds(DATE_SEPARATOR))) {
      throw invalid();
    }
  }

  private void readClock() {
    if (timeMicros >= 0) {
      throw invalid();
    }
    long seconds = (number(1) * 60 + number(2)) * 60 + number(3);
    String fraction = Objects.requireNonNullElse(matcher.group(4), "");
    timeMicros =
        seconds * Dates.MICROS_PER_SECOND
            + (long) Math.rint(Double.parseDouble("0" + fraction) * 1e6);
    if (number(2) > 59 || number(3) > 60 || timeMicros > Interval.MICROS_PER_DAY) {
      throw overflow();
    }
  }

  private void readOffset() {
    if (number(2) > 15 || number(3) > 59 || number(4) > 59) {
      throw new SluiceException(
          SqlState.INVALID_TIME_ZONE_DISPLACEMENT_VALUE,
          "time zone displacement out of range: " + Ascii.quoted(text));
    }
    int seconds = (int) ((number(2) * 60 + number(3)) * 60 + number(4));
    setZone(ZoneOffset.ofTotalSeconds(matcher.group(1).equals("-") ? -seconds : seconds));
  }

  private void readWord(String word) {
    switch (word) {
      case "bc" -> isBeforeChrist = true;
      case "ad", "at", "on" -> {}
      case "am", "pm" -> {
        if (timeMicros < 0) {
          throw invalid();
        }
        if (timeMicros >= 13 * Dates.MICROS_PER_HOUR) {
          throw overflow();
        }
        long halfDay = 12 * Dates.MICROS_PER_HOUR;
        timeMicros = timeMicros % halfDay + (word.equals("pm") ? halfDay : 0);
      }
      case "now", "today", "tomorrow", "yesterday" -> throw unsupported();
      default -> readName(word);
    }
  }

  private void readName(String word) {
    for (int month = 0; month < MONTHS.size() && namedMonth == 0; month++) {
      String name = MONTHS.get(month);
      if (name.equals(word) || name.startsWith(word) && word.matches("...|sept")) {
        namedMonth = month + 1;
        return;
      }
    }
    if (WEEKDAY.matcher(word).matches()) {
      return;
    }
    ZoneId named = TimeZones.find(word);
    if (named == null) {
      throw word.contains("/") ? TimeZones.unknown(word) : invalid();
    }
    setZone(named);
  }

  private void setZone(ZoneId named) {
    if (zone != null) {
      throw invalid();
    }
    zone = named;
  }

  private long days() {
    if (dateFields() != 3) {
      throw invalid();
    }
    boolean isYearFirst = numbers.getFirst().length() > 2;
    long year = year(isYearFirst ? numbers.removeFirst() : numbers.removeLast());
    long month = namedMonth > 0 ? namedMonth : Long.parseLong(numbers.getFirst());
    long day = Long.parseLong(numbers.getLast());
    long astronomicalYear = isBeforeChrist ? 1 - year : year;
    if (year == 0 || !Dates.isValid(astronomicalYear, month, day)) {
      throw overflow();
    }
    return Dates.toDays(astronomicalYear, (int) month, (int) day);
  }

  private long year(String digits) {
    long year = Long.parseLong(digits);
    return digits.length() > 2 || isBeforeChrist ? year : year + (year < 70 ? 2000 : 1900);
  }

  private int dateFields() {
    return numbers.size() + (namedMonth > 0 ? 1 : 0);
  }

  private boolean finds(Pattern pattern) {
    return matcher.usePattern(pattern).lookingAt();
  }

  private void skip() {
    matcher.region(matcher.end(), matcher.regionEnd());
  }

  private long number(int group) {
    return matcher.group(group) == null ? 0 : Long.parseLong(matcher.group(group));
  }

  private SluiceException invalid() {
    return Ascii.invalid(SqlState.INVALID_DATETIME_FORMAT, type, text);
  }

  private SluiceException overflow() {
    return new SluiceException(
        SqlState.DATETIME_FIELD_OVERFLOW,
        "date/time field value out of range: " + Ascii.quoted(text));
  }

  private SluiceException unsupported() {
    return SluiceException.unsupported("the date/time value " + Ascii.quoted(text))
        .hint("Use now() or current_date.");
  }
}
