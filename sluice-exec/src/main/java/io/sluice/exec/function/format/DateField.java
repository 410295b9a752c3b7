package io.sluice.exec.function.format;

import java.util.List;

/// The patterns of a date and time template.
enum DateField {
  HH24(2, "HH24"),
  HH12(2, "HH12 HH"),
  MINUTE(2, "MI"),
  SECOND(2, "SS"),
  SECOND_OF_DAY(5, "SSSSS SSSS"),
  FF1(1, "FF1"),
  FF2(2, "FF2"),
  FF3(3, "FF3"),
  FF4(4, "FF4"),
  FF5(5, "FF5"),
  FF6(6, "FF6"),
  MS(3, "MS"),
  US(6, "US"),
  MERIDIEM(0, "AM PM A.M. P.M."),
  ERA(0, "AD BC A.D. B.C."),
  CENTURY(2, "CC"),
  YEAR_WITH_COMMA(4, "Y,YYY"),
  YYYY(4, "YYYY"),
  YYY(3, "YYY"),
  YY(2, "YY"),
  Y(1, "Y"),
  IYYY(4, "IYYY"),
  IYY(3, "IYY"),
  IY(2, "IY"),
  I(1, "I"),
  QUARTER(1, "Q"),
  MONTH(2, "MM"),
  MONTH_NAME(0, "MONTH MON"),
  ROMAN_MONTH(0, "RM"),
  WEEK(2, "WW"),
  ISO_WEEK(2, "IW"),
  WEEK_OF_MONTH(1, "W"),
  DAY_OF_YEAR(3, "DDD"),
  ISO_DAY_OF_YEAR(3, "IDDD"),
  DAY(2, "DD"),
  WEEKDAY(1, "D"),
  ISO_WEEKDAY(1, "ID"),
  DAY_NAME(0, "DAY DY"),
  JULIAN_DAY(1, "J"),
  ZONE(0, "TZ"),
  ZONE_HOUR(0, "TZH"),
  ZONE_MINUTE(2, "TZM"),
  OFFSET(0, "OF"),
  /// Makes input follow the template character by character.
  FIXED(0, "FX"),
  /// A space or a punctuation mark outside quotes.
  SEPARATOR(0, ""),
  TEXT(0, "");

  private final int digits;
  private final String spellings;

  DateField(int digits, String spellings) {
    this.digits = digits;
    this.spellings = spellings;
  }

  /// 0 for what is not a plain number.
  int digits() {
    return digits;
  }

  List<String> spellings() {
    return spellings.isEmpty() ? List.of() : List.of(spellings.split(" ", -1));
  }

  boolean isIso() {
    return switch (this) {
      case IYYY, IYY, IY, I, ISO_WEEK, ISO_DAY_OF_YEAR, ISO_WEEKDAY -> true;
      default -> false;
    };
  }

  boolean isGregorian() {
    return switch (this) {
      case YEAR_WITH_COMMA,
          YYYY,
          YYY,
          YY,
          Y,
          MONTH,
          MONTH_NAME,
          ROMAN_MONTH,
          WEEK,
          WEEK_OF_MONTH,
          DAY_OF_YEAR,
          DAY,
          WEEKDAY ->
          true;
      default -> false;
    };
  }
}
