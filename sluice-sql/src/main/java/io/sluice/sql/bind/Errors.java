package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import java.util.function.Supplier;

/// Shorthands for errors that have a place.
final class Errors {
  private Errors() {}

  /// @param message with `%s` for each argument
  @SuppressWarnings("AnnotateFormatMethod")
  static SluiceException at(int offset, SqlState state, String message, Object... arguments) {
    return new SluiceException(state, message.formatted(arguments)).at(offset);
  }

  static SluiceException unsupported(int offset, String feature) {
    return SluiceException.unsupported(feature).at(offset);
  }

  /// Gives the errors of work that knows nothing of the statement a place in it.
  static <T> T placing(int offset, Supplier<T> work) {
    try {
      return work.get();
    } catch (SluiceException error) {
      throw error.at(offset);
    }
  }
}
