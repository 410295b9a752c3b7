package io.sluice.sql.syntax;

import java.util.List;

/// An identifier, folded to lower case unless it was quoted.
public record Name(String text, boolean isQuoted, int offset) {
  public static String join(List<Name> parts) {
    return String.join(".", texts(parts));
  }

  public static List<String> texts(List<Name> names) {
    return names.stream().map(Name::text).toList();
  }
}
