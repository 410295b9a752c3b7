package io.sluice.data.text;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import io.sluice.data.type.SqlType;
import io.sluice.data.type.TypeKind;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Reads one date or timestamp field by field, as PostgreSQL does under `DateStyle` `ISO, MDY`.
final class DatetimeSyntax {
  private static final Pattern CLOCK =
      Pattern.compile("t?(\\d{1,9}):(\\d{1,2})(?::(\\d{1,2})(\\.\\d*+)?)?");
  private static final Pattern COMPACT_CLOCK =
      Pattern.compile("t?(\\d\\d)(\\d\\d)(?:(\\d\\d)(\\.\\d*+)?)?(?!\\d)");
  private static final Pattern OFFSET =
      Pattern.compile("([+-]) ?(\\d{1,2}?)(?::?(\\d\\d)(?::(\\d\\d))?)?(?!\\d)");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}+(?!\\d)");
  private static final Pattern WORD = Pattern.compile("[a-z]++(?:/[a-z][a-z_/-]*+)?");
  private static final Pattern DATE_SEPARATOR = Pattern.compile("[-/.]");
  private static final Pattern SPACE = Pattern.compile("[\\s,]++");
  private static final List<String> MONTHS =
      List.of(
          "january february march april may june july august september october november december"
              .split(" ", -1));
  private static final Pattern WEEKDAY =
      Pattern.compile("(sun|mon|tues?|wed(nes|s)?|thu(rs?)?|fri|sat(ur)?)(day)?");

  /// Hours east of Greenwich.
  private static final Map<String, Integer> ABBREVIATIONS = abbreviations();

  private final SqlType type;
  private final String text;
  private final Matcher matcher;
  private final List<String> numbers = new ArrayList<>();
  private int namedMonth;
  private long timeMicros = -1;
  private boolean isBeforeChrist;
  private @Nullable ZoneId zone;

  DatetimeSyntax(SqlType type, String text) {
    this.type = type;
    this.text = text;
    matcher = SPACE.matcher(text.toLowerCase(Locale.ROOT));
  }

  long parse() {
    if (text.equalsIgnoreCase("epoch")) {
      return 0;
    }
    while (matcher.regionStart() < matcher.regionEnd()) {
      readField();
      skip();
    }
    long days = days();
    if (type.kind() == TypeKind.DATE) {
      return Dates.checkedDate(days);
    }
    long time = Math.max(timeMicros, 0);
    boolean isZoned = type.kind() == TypeKind.TIMESTAMPTZ;
    return Dates.checkedTimestamp(days, isZoned ? time - offsetMicros(days, time) : time);
  }

  private void readField() {
    boolean hasDate = dateFields() == 3;
    if (finds(CLOCK) || hasDate && finds(COMPACT_CLOCK)) {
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
      throw text.equalsIgnoreCase("-infinity") || text.equalsIgnoreCase("+infinity")
          ? unsupported()
          : invalid();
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
      case "infinity", "now", "today", "tomorrow", "yesterday" -> throw unsupported();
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
    Integer hours = ABBREVIATIONS.get(word);
    if (hours != null) {
      setZone(ZoneOffset.ofHours(hours));
    } else if (word.contains("/")) {
      String name =
          ZoneId.getAvailableZoneIds().stream()
              .filter(word::equalsIgnoreCase)
              .findAny()
              .orElseThrow(
                  () ->
                      new SluiceException(
                          SqlState.INVALID_PARAMETER_VALUE,
                          "time zone " + Ascii.quoted(word) + " not recognized"));
      setZone(ZoneId.of(name));
    } else if (!WEEKDAY.matcher(word).matches()) {
      throw invalid();
    }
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

  /// When clocks change, a skipped time takes the earlier offset and a repeated one the later.
  private long offsetMicros(long days, long time) {
    if (zone == null) {
      return 0;
    }
    Instant asUtc =
        Instant.ofEpochSecond(Dates.checkedDate(days) * 86_400 + time / Dates.MICROS_PER_SECOND);
    LocalDateTime local = LocalDateTime.ofInstant(asUtc, ZoneOffset.UTC);
    ZoneRules rules = zone.getRules();
    ZoneOffsetTransition change = rules.getTransition(local);
    ZoneOffset offset =
        change != null && change.isOverlap() ? change.getOffsetAfter() : rules.getOffset(local);
    return offset.getTotalSeconds() * Dates.MICROS_PER_SECOND;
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
    return SluiceException.unsupported("the date/time value " + Ascii.quoted(text));
  }

  private static Map<String, Integer> abbreviations() {
    String table =
        "z 0 zulu 0 ut 0 utc 0 gmt 0 wet 0 bst 1 cet 1 cest 2 eet 2 eest 3 msk 3 jst 9 kst 9"
            + " aest 10 aedt 11 nzst 12 nzdt 13 ast -4 adt -3 est -5 edt -4 cst -6 cdt -5 mst -7"
            + " mdt -6 pst -8 pdt -7 akst -9 akdt -8 hst -10";
    String[] words = table.split(" ", -1);
    Map<String, Integer> hours = new HashMap<>();
    for (int i = 0; i < words.length; i += 2) {
      hours.put(words[i], Integer.valueOf(words[i + 1]));
    }
    return hours;
  }
}
