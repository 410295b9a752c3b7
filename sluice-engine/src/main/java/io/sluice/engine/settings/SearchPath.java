package io.sluice.engine.settings;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// The value of `search_path`: names of schemas, which need not exist.
public record SearchPath(List<String> schemas) {
  private static final Pattern PLAIN_NAME = Pattern.compile("[a-z_][a-z0-9_]*");

  public SearchPath {
    schemas = List.copyOf(schemas);
  }

  String show() {
    return schemas.stream()
        .map(
            name ->
                PLAIN_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"')
        .collect(Collectors.joining(", "));
  }
}
