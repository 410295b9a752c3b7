package io.sluice.exec.function.format;

import io.sluice.data.text.Ascii;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.exec.function.format.NumberTemplate.Part;
import io.sluice.exec.function.format.NumberTemplate.Symbol;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/// `to_char` for one number.
final class NumberWriter {
  private static final int ROMAN_WIDTH = 15;

  private final NumberTemplate template;
  private final boolean isFilled;
  private final ByteBuilder out;
  private boolean isNegative;

  /// What the digit patterns and the point show, in order; a space where they show nothing.
  private String cells = "";

  NumberWriter(NumberTemplate template, ByteBuilder out) {
    this.template = template;
    this.out = out;
    isFilled = template.has(Symbol.FILL);
  }

  void write(BigDecimal value) {
    if (template.has(Symbol.EXPONENT)) {
      writeScientific(value, RoundingMode.HALF_UP);
      return;
    }
    BigDecimal rounded =
        value
            .movePointRight(template.shiftDigits())
            .setScale(template.fractionDigits(), RoundingMode.HALF_UP);
    write(rounded.abs().toPlainString(), rounded.signum() < 0);
  }

  /// @param digits how many the type can be trusted for
  void write(double value, int digits) {
    if (!Double.isFinite(value)) {
      writeNotFinite(value);
    } else if (template.has(Symbol.EXPONENT)) {
      writeScientific(new BigDecimal(value), RoundingMode.HALF_EVEN);
    } else {
      double shifted =
          Math.min(Math.abs(value) * Math.pow(10, template.shiftDigits()), Double.MAX_VALUE);
      BigDecimal exact =
          new BigDecimal(digits < 15 && shifted < Float.MAX_VALUE ? (float) shifted : shifted);
      int room = digits - exact.setScale(0, RoundingMode.HALF_EVEN).precision();
      write(
          exact
              .setScale(Math.clamp(room, 0, template.fractionDigits()), RoundingMode.HALF_EVEN)
              .toPlainString(),
          Math.copySign(1, value) < 0);
    }
  }

  private void writeNotFinite(double value) {
    if (template.has(Symbol.EXPONENT)) {
      out.append(
          " "
              + "#".repeat(template.wholeDigits())
              + "."
              + "#".repeat(template.fractionDigits() + 4));
    } else {
      write(Double.isNaN(value) ? "NaN" : "Infinity", value < 0);
    }
  }

  private void writeScientific(BigDecimal value, RoundingMode mode) {
    BigDecimal rounded = value.round(new MathContext(template.fractionDigits() + 1, mode));
    // A numeric takes its exponent before it is rounded, and so may show as 10.0.
    BigDecimal leader = mode == RoundingMode.HALF_UP ? value : rounded;
    int exponent = value.signum() == 0 ? 0 : leader.precision() - leader.scale() - 1;
    out.append(value.signum() < 0 ? "" : " ");
    out.append(
        rounded.movePointLeft(exponent).setScale(template.fractionDigits(), mode).toPlainString());
    out.append(exponent < 0 ? "e-" : "e+");
    Ascii.appendPadded(out, Math.abs(exponent), 2);
  }

  private void write(String magnitude, boolean negative) {
    isNegative = negative;
    int point = magnitude.indexOf('.');
    String whole = point < 0 ? magnitude : magnitude.substring(0, point);
    if (!template.has(Symbol.ROMAN)) {
      cells = cells(whole, point < 0 ? "" : magnitude.substring(point + 1));
    }
    int cell = 0;
    for (Part part : template.parts()) {
      switch (part.symbol()) {
        case DIGIT, ZERO, POINT -> writeCell(cell++);
        case GROUP ->
            writeOrPad(
                cell > 0 && cell <= cells.length() && " .".indexOf(cells.charAt(cell - 1)) < 0,
                ',');
        case CURRENCY -> out.append(' ');
        case MINUS -> writeOrPad(isNegative, '-');
        case PLUS -> writeOrPad(!isNegative, '+');
        case EITHER_SIGN -> out.append(isNegative ? '-' : '+');
        case ROMAN -> writeRoman(whole, part.text().equals("RN"));
        case ORDINAL -> writeOrdinal(whole, part.text().equals("TH"));
        case TEXT -> out.append(part.text());
        case FILL, EXPONENT, BRACKETS, SHIFT, IGNORED, SIGN -> {}
      }
    }
  }

  private String cells(String whole, String fraction) {
    int width = template.wholeDigits();
    if (whole.length() > width) {
      return "#".repeat(width)
          + (template.has(Symbol.POINT)
              ? "."
                  + "#"
                      .repeat(
                          Character.isDigit(whole.charAt(0))
                              ? fraction.length()
                              : template.fractionDigits())
              : "");
    }
    int kept = fraction.length();
    while (isFilled && kept > template.forcedFractionDigits() && fraction.charAt(kept - 1) == '0') {
      kept--;
    }
    String shown = kept > 0 && whole.equals("0") ? "" : whole;
    int blanks = Math.min(width - shown.length(), template.firstZero());
    return " ".repeat(blanks)
        + "0".repeat(width - shown.length() - blanks)
        + shown
        + (fraction.isEmpty() ? "" : "." + fraction.substring(0, kept));
  }

  private void writeCell(int cell) {
    if (cell >= cells.length()) {
      return;
    }
    boolean isShown = cells.charAt(cell) != ' ';
    if (isShown && (cell == 0 || cells.charAt(cell - 1) == ' ')) {
      writeLeadingSign();
    }
    writeOrPad(isShown, cells.charAt(cell));
    if (cell == cells.length() - 1) {
      if (template.has(Symbol.BRACKETS)) {
        writeOrPad(isNegative, '>');
      } else if (template.hasTrailingSign()) {
        out.append(isNegative ? '-' : '+');
      }
    }
  }

  private void writeLeadingSign() {
    if (template.has(Symbol.SIGN)) {
      out.append(template.hasTrailingSign() ? "" : isNegative ? "-" : "+");
    } else if (!template.has(Symbol.MINUS) && !template.has(Symbol.EITHER_SIGN)) {
      writeOrPad(isNegative, template.has(Symbol.BRACKETS) ? '<' : '-');
    }
  }

  private void writeOrPad(boolean isShown, char character) {
    if (isShown || !isFilled) {
      out.append(isShown ? character : ' ');
    }
  }

  private void writeRoman(String whole, boolean isUpperCase) {
    int number = !isNegative && whole.matches("\\d{1,4}") ? Integer.parseInt(whole) : 0;
    String numeral =
        number < 1 || number > Roman.MAX ? "#".repeat(ROMAN_WIDTH) : Roman.format(number);
    out.append(" ".repeat(isFilled ? 0 : ROMAN_WIDTH - numeral.length()));
    out.append(isUpperCase ? numeral : numeral.toLowerCase(Locale.ROOT));
  }

  private void writeOrdinal(String whole, boolean isUpperCase) {
    if (!isNegative && !template.has(Symbol.POINT) && cells.matches(".*\\d")) {
      out.append(
          Templates.ordinalSuffix(
              Long.parseLong(whole.substring(Math.max(whole.length() - 2, 0))), isUpperCase));
    }
  }
}
