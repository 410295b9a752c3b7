package io.sluice.data.text;

import io.sluice.data.type.Dates;
import io.sluice.data.type.Interval;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/// The units of time that intervals, `extract` and `date_trunc` name, from small to large.
public enum TimeUnitName {
  MICROSECOND(0, 0, 1, "us usec usecs usecond useconds"),
  MILLISECOND(0, 0, 1000, "ms msec msecs msecond mseconds"),
  SECOND(0, 0, Dates.MICROS_PER_SECOND, "s sec secs"),
  MINUTE(0, 0, Dates.MICROS_PER_MINUTE, "m min mins"),
  HOUR(0, 0, Dates.MICROS_PER_HOUR, "h hr hrs"),
  DAY(0, 1, 0, "d"),
  WEEK(0, 7, 0, "w"),
  MONTH(1, 0, 0, "mon mons"),
  QUARTER(3, 0, 0, "qtr"),
  YEAR(12, 0, 0, "y yr yrs"),
  DECADE(120, 0, 0, "dec decs"),
  CENTURY(1200, 0, 0, "c cent centuries"),
  MILLENNIUM(12_000, 0, 0, "mil mils millennia");

  private final int months;
  private final int days;
  private final long micros;
  private final String spellings;

  TimeUnitName(int months, int days, long micros, String otherSpellings) {
    this.months = months;
    this.days = days;
    this.micros = micros;
    String name = name().toLowerCase(Locale.ROOT);
    spellings = " " + name + " " + name + "s " + otherSpellings + " ";
  }

  /// Null if the word, in any letter case, names no unit.
  public static @Nullable TimeUnitName of(String word) {
    String wanted = " " + word.toLowerCase(Locale.ROOT).replace(' ', '_') + " ";
    for (TimeUnitName unit : values()) {
      if (unit.spellings.contains(wanted)) {
        return unit;
      }
    }
    return null;
  }

  public Interval length() {
    return new Interval(months, days, micros);
  }
}
