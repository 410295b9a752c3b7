package io.sluice.files.csv;

import io.sluice.data.type.SqlType;
import io.sluice.files.format.FileOptions;
import io.sluice.files.guess.ColumnGuess;
import io.sluice.files.guess.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/// Settles how a file writes numbers and dates: by its options, or else by values that can be read
/// only one way.
final class Conventions {
  private final FileOptions options;
  private final String decimalSeparator;
  private final @Nullable Spelling dateOrder;

  Conventions(FileOptions options) {
    this.options = options;
    decimalSeparator = options.keyword("decimal_separator", "");
    if (!decimalSeparator.matches("[.,]?")) {
      throw FileOptions.invalid("decimal_separator", "'.' or ','");
    }
    dateOrder =
        switch (options.keyword("date_order", "")) {
          case "" -> null;
          case "dmy" -> Spelling.DAY_FIRST;
          case "mdy" -> Spelling.MONTH_FIRST;
          default -> throw FileOptions.invalid("date_order", "DMY or MDY");
        };
  }

  /// A column that can be read in two ways gets [Spelling#PLAIN] and a notice.
  ///
  /// @param declared the types that are not to be guessed, by ordinal
  List<Spelling> settle(
      List<String> names,
      List<ColumnGuess> guesses,
      Map<Integer, SqlType> declared,
      Dialect dialect) {
    boolean mayHaveCommas = decimalSeparator.isEmpty() && dialect.delimiter() != ',';
    boolean hasCommas =
        mayHaveCommas
            && guesses.stream()
                .anyMatch(guess -> guess.shows(Spelling.DECIMAL_COMMA, Spelling.Outcome.CERTAIN));
    List<Spelling> spellings = new ArrayList<>();
    for (int i = 0; i < names.size(); i++) {
      ColumnGuess guess = guesses.get(i);
      SqlType type = declared.get(i);
      Spelling spelling = Spelling.PLAIN;
      if (type == null ? guess.fits(Spelling.DECIMAL_COMMA) : ColumnGuess.isNumber(type)) {
        spelling = ofNumbers(guess, mayHaveCommas, hasCommas);
        if (spelling == null) {
          options.notice(
              "the numbers in column \"%s\" can be read in two ways; the option DECIMAL_SEPARATOR says which"
                  .formatted(names.get(i)));
        }
      } else if (type == null
          ? guess.isTyped() && !guess.fits(Spelling.PLAIN)
          : ColumnGuess.isDate(type)) {
        spelling = ofDates(guess);
        if (spelling == null && type == null) {
          options.notice(
              "column \"%s\" is text, as its dates can be read in two ways; the option DATE_ORDER says which"
                  .formatted(names.get(i)));
        }
      }
      spellings.add(Objects.requireNonNullElse(spelling, Spelling.PLAIN));
    }
    return spellings;
  }

  /// Null if in doubt.
  private @Nullable Spelling ofNumbers(
      ColumnGuess guess, boolean mayHaveCommas, boolean hasCommas) {
    boolean isDoubtful = guess.shows(Spelling.DECIMAL_COMMA, Spelling.Outcome.DOUBTFUL);
    if (hasCommas) {
      return isDoubtful && guess.fits(Spelling.PLAIN) ? null : Spelling.DECIMAL_COMMA;
    }
    if (mayHaveCommas && isDoubtful && !guess.fits(Spelling.PLAIN)) {
      return null;
    }
    return decimalSeparator.equals(",") ? Spelling.DECIMAL_COMMA : Spelling.PLAIN;
  }

  /// Null if in doubt.
  private @Nullable Spelling ofDates(ColumnGuess guess) {
    if (dateOrder != null) {
      return dateOrder;
    }
    if (guess.fits(Spelling.PLAIN) || !guess.isTyped()) {
      return Spelling.PLAIN;
    }
    boolean isDayFirst = guess.fits(Spelling.DAY_FIRST);
    Spelling spelling =
        isDayFirst == guess.fits(Spelling.MONTH_FIRST)
            ? Spelling.EVIDENT_DATE
            : isDayFirst ? Spelling.DAY_FIRST : Spelling.MONTH_FIRST;
    return guess.fits(spelling) && !guess.shows(spelling, Spelling.Outcome.DOUBTFUL)
        ? spelling
        : null;
  }
}
