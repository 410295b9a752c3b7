package io.sluice.engine.jdbc;

import io.sluice.data.error.ErrorText;
import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.Secrets;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.sql.SQLNonTransientConnectionException;
import java.sql.SQLSyntaxErrorException;
import java.sql.SQLTimeoutException;
import java.sql.SQLTransactionRollbackException;

/// Turns errors into the subclass of [SQLException] that JDBC names for their SQLSTATE.
final class SqlExceptions {
  private SqlExceptions() {}

  static SQLException of(SqlState state, String message) {
    return of(new SluiceException(state, message));
  }

  static SQLException of(SluiceException error) {
    return of(error, ErrorText.NO_STATEMENT);
  }

  static SQLException of(SluiceException error, ErrorText text) {
    String message = Secrets.describe(error, text);
    String code = error.state().code();
    // PostgreSQL has one code for a timeout and for a user's request.
    if (error.state() == SqlState.QUERY_CANCELED && message.contains("statement timeout")) {
      return new SQLTimeoutException(message, code, error);
    }
    return switch (code.substring(0, 2)) {
      case "08" -> new SQLNonTransientConnectionException(message, code, error);
      case "0A" -> new SQLFeatureNotSupportedException(message, code, error);
      case "22" -> new SQLDataException(message, code, error);
      case "23" -> new SQLIntegrityConstraintViolationException(message, code, error);
      case "40" -> new SQLTransactionRollbackException(message, code, error);
      case "42" -> new SQLSyntaxErrorException(message, code, error);
      default -> new SQLException(message, code, error);
    };
  }

  static SQLFeatureNotSupportedException unsupported(String feature) {
    return (SQLFeatureNotSupportedException) of(SluiceException.unsupported(feature));
  }

  static void checkSupported(boolean isSupported, String feature) throws SQLException {
    if (!isSupported) {
      throw unsupported(feature);
    }
  }

  static void checkNotNegative(long value, String what) throws SQLException {
    if (value < 0) {
      throw of(SqlState.INVALID_PARAMETER_VALUE, what + " must not be negative: " + value);
    }
  }

  /// Turns JDBC's number of a column or parameter into an index.
  static int index(int number, int count, String what) throws SQLException {
    if (number < 1 || number > count) {
      throw of(
          SqlState.INVALID_PARAMETER_VALUE,
          "there is no %s %d: they are numbered from 1, and there are %d"
              .formatted(what, number, count));
    }
    return number - 1;
  }
}
