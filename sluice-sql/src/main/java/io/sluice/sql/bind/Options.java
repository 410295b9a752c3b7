package io.sluice.sql.bind;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.sql.syntax.Command;
import io.sluice.sql.syntax.Name;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;

/// Collects the options of a file, in the form that [FileCatalog] takes.
final class Options {
  private final Map<String, String> values = new LinkedHashMap<>();

  void put(Name name, String value) {
    if (values.put(name.text().toLowerCase(Locale.ROOT), value) != null) {
      throw repeated(name);
    }
  }

  static SluiceException repeated(Name option) {
    return Errors.at(
        option.offset(),
        SqlState.SYNTAX_ERROR,
        "conflicting or redundant option \"%s\"",
        option.text());
  }

  /// An option without a value is `true`.
  static String text(Command.Option option) {
    return option.values().isEmpty() ? "true" : String.join(",", Name.texts(option.values()));
  }

  Map<String, String> asMap() {
    return Collections.unmodifiableMap(values);
  }
}
