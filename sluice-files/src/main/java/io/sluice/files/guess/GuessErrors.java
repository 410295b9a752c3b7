package io.sluice.files.guess;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.plan.catalog.ColumnDefinition;

/// The errors of a guess that turns out wrong.
public final class GuessErrors {
  private static final int MAX_SHOWN_CHARS = 100;

  private GuessErrors() {}

  public static SluiceException doesNotFit(String text, ColumnDefinition column) {
    String shown =
        text.length() > MAX_SHOWN_CHARS ? text.substring(0, MAX_SHOWN_CHARS) + "..." : text;
    return new SluiceException(
            SqlState.INVALID_TEXT_REPRESENTATION,
            "value \"%s\" does not fit %s, the type guessed from the first rows"
                .formatted(shown, column.type()))
        .hint(
            "Set the option sample_size => -1 to guess from all rows, or types => '\"%s\" text'."
                .formatted(column.name().replace("\"", "\"\"").replace("'", "''")));
  }
}
