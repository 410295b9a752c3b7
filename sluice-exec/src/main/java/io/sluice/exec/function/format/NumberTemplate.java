package io.sluice.exec.function.format;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A compiled template for numbers.
final class NumberTemplate {
  private static final int MAX_DIGITS = 1000;

  enum Symbol {
    DIGIT("9"),
    ZERO("0"),
    POINT(". D"),
    GROUP(", G"),
    CURRENCY("L"),
    FILL("FM"),
    EXPONENT("EEEE"),
    MINUS("MI"),
    PLUS("PL"),
    EITHER_SIGN("SG"),
    BRACKETS("PR"),
    ROMAN("RN"),
    ORDINAL("TH"),
    SHIFT("V"),
    IGNORED("B C SP"),
    /// Stays next to the digits.
    SIGN("S"),
    TEXT("");

    private final String spellings;

    Symbol(String spellings) {
      this.spellings = spellings;
    }
  }

  record Part(Symbol symbol, String text) {}

  private final List<Part> parts = new ArrayList<>();
  private final Set<Symbol> used = EnumSet.noneOf(Symbol.class);
  private int wholeDigits;
  private int fractionDigits;
  private int shiftDigits;
  private int firstZero = Integer.MAX_VALUE;
  private int forcedFractionDigits;
  private int digitsBeforeSign;

  NumberTemplate(String template) {
    for (int next = 0; next < template.length(); ) {
      Part part = patternAt(template, next);
      if (part != null) {
        next += part.text().length();
        count(part.symbol());
      } else {
        StringBuilder text = new StringBuilder();
        next = Templates.readText(template, next, text);
        part = new Part(Symbol.TEXT, text.toString());
      }
      parts.add(part);
    }
  }

  List<Part> parts() {
    return parts;
  }

  boolean has(Symbol symbol) {
    return used.contains(symbol);
  }

  /// With those after `V`.
  int wholeDigits() {
    return wholeDigits + shiftDigits;
  }

  int fractionDigits() {
    return fractionDigits;
  }

  int shiftDigits() {
    return shiftDigits;
  }

  /// The place from which on leading zeros show.
  int firstZero() {
    return firstZero;
  }

  /// The fraction digits that `FM` keeps even if they are zeros.
  int forcedFractionDigits() {
    return forcedFractionDigits;
  }

  boolean hasTrailingSign() {
    return has(Symbol.SIGN) && digitsBeforeSign >= wholeDigits;
  }

  boolean hasPlacedSign() {
    return has(Symbol.MINUS) || has(Symbol.PLUS) || has(Symbol.EITHER_SIGN);
  }

  private static @Nullable Part patternAt(String template, int index) {
    for (Symbol symbol : Symbol.values()) {
      for (String spelling : symbol.spellings.split(" ", -1)) {
        if (!spelling.isEmpty() && Templates.isAt(template, index, spelling)) {
          return new Part(symbol, template.substring(index, index + spelling.length()));
        }
      }
    }
    return null;
  }

  private void count(Symbol symbol) {
    boolean isDigit = symbol == Symbol.DIGIT || symbol == Symbol.ZERO;
    refuse(has(Symbol.EXPONENT), "\"EEEE\" must be the last pattern used");
    refuse(isDigit && has(Symbol.BRACKETS), "digits must be ahead of \"PR\"");
    refuse(symbol == Symbol.POINT && has(symbol), "multiple decimal points");
    refuse(
        (symbol == Symbol.SIGN || symbol == Symbol.ROMAN) && has(symbol),
        "cannot use \"S\" or \"RN\" twice");
    used.add(symbol);
    if (symbol == Symbol.SIGN) {
      digitsBeforeSign = wholeDigits;
    } else if (isDigit && has(Symbol.POINT)) {
      fractionDigits++;
      forcedFractionDigits = symbol == Symbol.ZERO ? fractionDigits : forcedFractionDigits;
    } else if (symbol == Symbol.DIGIT && has(Symbol.SHIFT)) {
      shiftDigits++;
    } else if (isDigit) {
      firstZero = symbol == Symbol.ZERO ? Math.min(firstZero, wholeDigits) : firstZero;
      wholeDigits++;
    }
    if (wholeDigits() + fractionDigits > MAX_DIGITS) {
      throw new SluiceException(
          SqlState.PROGRAM_LIMIT_EXCEEDED,
          "a number template has at most " + MAX_DIGITS + " digits");
    }
    int signStyles =
        (has(Symbol.SIGN) ? 1 : 0) + (has(Symbol.BRACKETS) ? 1 : 0) + (hasPlacedSign() ? 1 : 0);
    boolean isMarked = signStyles > 0 || has(Symbol.SHIFT);
    refuse(signStyles > 1, "cannot use \"S\", \"PR\" and \"PL\"/\"MI\"/\"SG\" together");
    refuse(has(Symbol.SHIFT) && has(Symbol.POINT), "cannot use \"V\" and decimal point together");
    refuse(
        has(Symbol.EXPONENT) && (isMarked || has(Symbol.FILL) || has(Symbol.ROMAN)),
        "\"EEEE\" is incompatible with other formats");
    refuse(
        has(Symbol.ROMAN) && (isMarked || has(Symbol.POINT) || has(Symbol.ZERO)),
        "\"RN\" is incompatible with other formats");
  }

  private static void refuse(boolean isWrong, String message) {
    if (isWrong) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, message);
    }
  }
}
