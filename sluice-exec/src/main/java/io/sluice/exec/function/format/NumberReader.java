package io.sluice.exec.function.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.Ascii;
import io.sluice.exec.function.format.NumberTemplate.Part;
import io.sluice.exec.function.format.NumberTemplate.Symbol;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Locale;

/// `to_number` for one text. Each digit of the template uses up a character, whatever it is.
final class NumberReader {
  private static final int SHIFTED_SCALE = 16;

  private final NumberTemplate template;
  private final int[] text;
  private final StringBuilder digits = new StringBuilder();
  private int next;
  private int sign;
  private int fractionDigits = -1;

  NumberReader(NumberTemplate template, String text) {
    this.template = template;
    this.text = text.codePoints().toArray();
  }

  BigDecimal read() {
    if (template.has(Symbol.EXPONENT)) {
      throw SluiceException.unsupported("\"EEEE\" for input");
    }
    for (Part part : template.parts()) {
      if (next < text.length) {
        readPart(part);
      }
    }
    if (digits.isEmpty()) {
      throw new SluiceException(
          SqlState.INVALID_TEXT_REPRESENTATION,
          "invalid input syntax for type numeric: "
              + Ascii.quoted(new String(text, 0, text.length)));
    }
    BigDecimal number =
        new BigDecimal(new BigInteger(digits.toString()), Math.max(fractionDigits, 0));
    if (!template.has(Symbol.ROMAN)
        && number.signum() != 0
        && number.precision() - number.scale() > template.wholeDigits()) {
      throw new SluiceException(SqlState.NUMERIC_VALUE_OUT_OF_RANGE, "numeric field overflow");
    }
    if (template.has(Symbol.SHIFT)) {
      number =
          number
              .movePointLeft(template.shiftDigits())
              .setScale(SHIFTED_SCALE + template.shiftDigits(), RoundingMode.UNNECESSARY);
    }
    return sign < 0 ? number.negate() : number;
  }

  private void readPart(Part part) {
    switch (part.symbol()) {
      case DIGIT, ZERO, POINT -> {
        readCell(part.symbol() != Symbol.POINT);
        next++;
      }
      case GROUP -> next += !template.has(Symbol.FILL) && isAt(",") ? 1 : 0;
      case CURRENCY -> skipDecoration(1);
      case ORDINAL ->
          skipDecoration(template.has(Symbol.POINT) || template.has(Symbol.ROMAN) ? 0 : 2);
      case MINUS -> readPlacedSign("-");
      case PLUS -> readPlacedSign("+");
      case EITHER_SIGN -> readPlacedSign("+-");
      case ROMAN -> readRoman();
      case TEXT -> next += part.text().codePointCount(0, part.text().length());
      case FILL, EXPONENT, BRACKETS, SHIFT, IGNORED, SIGN -> {}
    }
  }

  private void readCell(boolean isDigitPattern) {
    next += isAt(" ") ? 1 : 0;
    if (sign == 0 && isDigitPattern && digits.isEmpty()) {
      takeSign(template.has(Symbol.BRACKETS) ? "+-<" : "+-");
    }
    boolean isRead = true;
    if (isAt("0123456789")) {
      if (fractionDigits == template.fractionDigits()) {
        return;
      }
      digits.appendCodePoint(text[next]);
      fractionDigits += fractionDigits >= 0 ? 1 : 0;
    } else if (template.has(Symbol.POINT) && fractionDigits < 0 && isAt(".")) {
      fractionDigits = 0;
    } else {
      isRead = false;
    }
    if (sign == 0
        && !digits.isEmpty()
        && (isRead ? template.has(Symbol.SIGN) : template.hasPlacedSign())) {
      next += isRead ? 1 : 0;
      boolean isSigned = takeSign("+-");
      next -= isRead || isSigned ? 1 : 0;
    }
  }

  private void readPlacedSign(String signs) {
    if (!takeSign(signs)) {
      skipDecoration(1);
    }
  }

  private boolean takeSign(String signs) {
    if (!isAt(signs)) {
      return false;
    }
    sign = text[next++] == '+' ? 1 : -1;
    return true;
  }

  private void readRoman() {
    while (isAt(" \t\r\n")) {
      next++;
    }
    int start = next;
    while (isAt("IVXLCDMivxlcdm")) {
      next++;
    }
    int number = Roman.parse(new String(text, start, next - start).toUpperCase(Locale.ROOT));
    if (number == 0) {
      throw new SluiceException(SqlState.INVALID_TEXT_REPRESENTATION, "invalid Roman numeral");
    }
    digits.append(number);
  }

  private void skipDecoration(int most) {
    for (int i = 0; i < most && !isAt("0123456789.,+-"); i++) {
      next++;
    }
  }

  private boolean isAt(String anyOf) {
    return next < text.length && anyOf.indexOf(text[next]) >= 0;
  }
}
