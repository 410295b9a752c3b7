package io.sluice.sql.parse;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;

/// Numbers one statement's parameters: `$n` says its own, and each `?` takes the next.
final class ParameterNumbers {
  private static final int MAX_NUMBER = 1_000_000;

  private int questionMarks;
  private boolean hasNumbered;

  int next(String marker, int offset) {
    boolean isNumbered = !marker.equals("?");
    hasNumbered |= isNumbered;
    questionMarks += isNumbered ? 0 : 1;
    if (hasNumbered && questionMarks > 0) {
      throw new SluiceException(SqlState.SYNTAX_ERROR, "cannot mix ? and $n parameters").at(offset);
    }
    if (!isNumbered) {
      return questionMarks;
    }
    double number = Double.parseDouble(marker.substring(1));
    if (number < 1 || number > MAX_NUMBER) {
      throw new SluiceException(SqlState.UNDEFINED_PARAMETER, "there is no parameter " + marker)
          .at(offset);
    }
    return (int) number;
  }
}
