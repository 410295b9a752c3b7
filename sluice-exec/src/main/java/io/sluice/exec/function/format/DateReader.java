package io.sluice.exec.function.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.Ascii;
import io.sluice.data.text.TimeZones;
import io.sluice.data.type.Numerics;
import io.sluice.exec.function.format.DateTemplate.Part;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;

/// Reads the fields of one text for `to_date` and `to_timestamp`. Unless the template has `FX`,
/// spaces and separators need not match it.
final class DateReader {
  private final List<Part> parts;
  private final String text;
  private final DateFields fields;
  private int next;
  private boolean isFixed;

  /// Characters that were skipped without a part of the template to account for them.
  private int spare;

  private DateReader(DateTemplate template, String text) {
    parts = template.parts();
    this.text = text;
    fields = new DateFields(text);
  }

  static DateFields read(DateTemplate template, String text) {
    DateReader reader = new DateReader(template, text);
    for (int i = 0; i < reader.parts.size() && reader.next < text.length(); i++) {
      reader.readPart(i);
    }
    return reader.fields;
  }

  private void readPart(int index) {
    Part part = parts.get(index);
    isFixed |= part.field() == DateField.FIXED;
    if (!isFixed && (index == 0 || !part.isText())) {
      spare += skipSpaces();
    }
    if (!part.isText()) {
      fields.checkCalendar(part.field());
      readField(part, !part.isPadded() || !part.suffix().isEmpty() || !isDigitAt(index + 1));
      skip(part.field().digits() > 0 ? part.suffix().length() : 0);
      spare = isFixed ? spare : skipSpaces();
    } else if (isFixed) {
      skip(1);
    } else if (part.field() == DateField.SEPARATOR
        && next < text.length()
        && DateTemplate.isSeparator(text.charAt(next))) {
      next++;
    } else if (part.field() == DateField.SEPARATOR || spare > 0) {
      spare--;
    } else {
      skip(1);
    }
  }

  /// @param isOpen whether a number may have any length, since no other follows at once
  private void readField(Part part, boolean isOpen) {
    DateField field = part.field();
    int start = next;
    switch (field) {
      case FIXED -> {}
      case MERIDIEM, ERA -> fields.set(field, word(part));
      case MONTH_NAME, ROMAN_MONTH -> fields.set(DateField.MONTH, word(part) + 1);
      case DAY_NAME -> fields.set(DateField.ISO_WEEKDAY, word(part) + 1);
      case ZONE, OFFSET, ZONE_HOUR -> readZone(part, isOpen);
      case YEAR_WITH_COMMA -> {
        long thousands = number(part, 0, true);
        if (!take(',')) {
          throw invalid(part);
        }
        fields.setYear(thousands * 1000 + number(part, 3, isOpen), 4);
      }
      case YYYY, IYYY -> fields.setYear(number(part, 4, isOpen), 4);
      case YYY, YY, Y, IYY, IY, I -> {
        long year = number(part, field.digits(), isOpen);
        fields.setYear(next - start < 4 ? nearest(year) : year, field.digits());
      }
      case FF1, FF2, FF3, FF4, FF5, FF6, MS, US -> {
        long fraction = number(part, field.digits(), isOpen);
        int missingDigits = Math.max((field == DateField.MS ? 3 : 6) - (next - start), 0);
        fields.setFraction(field, fraction * Numerics.powerOfTen(missingDigits));
      }
      default -> fields.set(field, number(part, field.digits(), isOpen));
    }
  }

  private void readZone(Part part, boolean isOpen) {
    for (int length = 4; part.field() == DateField.ZONE && length > 0; length--) {
      ZoneOffset offset =
          next + length > text.length()
              ? null
              : TimeZones.abbreviation(
                  text.substring(next, next + length).toLowerCase(Locale.ROOT));
      if (offset != null) {
        fields.setZone(offset);
        next += length;
        return;
      }
    }
    // A minus may have been skipped as a separator.
    boolean isWest =
        take('-') || !take('+') && !take(' ') && spare > 0 && text.charAt(next - 1) == '-';
    fields.setZoneHour(isWest, number(part, 2, isOpen));
    if (part.field() != DateField.ZONE_HOUR && take(':')) {
      fields.set(DateField.ZONE_MINUTE, number(part, 2, isOpen));
    }
  }

  /// The year with these last digits that is nearest to 2020.
  private static long nearest(long year) {
    return year + (year < 70 ? 2000 : year < 100 ? 1900 : year < 520 ? 2000 : 1000);
  }

  private long number(Part part, int digits, boolean isOpen) {
    skipSpaces();
    int start = next;
    int limit = isOpen ? text.length() : Math.min(start + digits, text.length());
    boolean isNegative = take('-');
    int firstDigit = isNegative || take('+') ? start + 1 : start;
    long number = 0;
    for (; next < limit && isDigit(text.charAt(next)); next++) {
      number = number * 10 + text.charAt(next) - '0';
      if (number > Integer.MAX_VALUE) {
        throw fields.outOfRange();
      }
    }
    if (next == firstDigit || !isOpen && next - start < digits) {
      next = start;
      throw invalid(part);
    }
    return isNegative ? -number : number;
  }

  /// The index of the longest of the part's words that comes next.
  private int word(Part part) {
    int best = -1;
    int length = 0;
    for (int i = 0; i < part.words().size(); i++) {
      String word = part.words().get(i);
      if (word.length() > length && text.regionMatches(true, next, word, 0, word.length())) {
        best = i;
        length = word.length();
      }
    }
    if (best < 0) {
      throw invalid(part);
    }
    next += length;
    return best;
  }

  private boolean isDigitAt(int index) {
    if (index == parts.size()) {
      return false;
    }
    Part part = parts.get(index);
    return part.isText() ? isDigit(part.text().charAt(0)) : part.field().digits() > 0;
  }

  private static boolean isDigit(char character) {
    return character >= '0' && character <= '9';
  }

  private boolean take(char character) {
    boolean isThere = next < text.length() && text.charAt(next) == character;
    next += isThere ? 1 : 0;
    return isThere;
  }

  private void skip(int characters) {
    for (int i = 0; i < characters && next < text.length(); i++) {
      next = text.offsetByCodePoints(next, 1);
    }
  }

  private int skipSpaces() {
    int start = next;
    while (next < text.length()
        && text.charAt(next) <= ' '
        && Character.isWhitespace(text.charAt(next))) {
      next++;
    }
    return next - start;
  }

  private SluiceException invalid(Part part) {
    return new SluiceException(
        SqlState.INVALID_DATETIME_FORMAT,
        "invalid value " + Ascii.quoted(text.substring(next)) + " for \"" + part.text() + "\"");
  }
}
