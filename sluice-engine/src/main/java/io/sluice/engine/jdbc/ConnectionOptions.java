package io.sluice.engine.jdbc;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What a URL and its properties ask for. The URL wins where both name a setting.
///
/// @param nodeCount null when it is not given
record ConnectionOptions(
    String url, Location location, @Nullable Integer nodeCount, Map<String, String> settings) {
  static final String PREFIX = "jdbc:sluice:";
  static final String NODES = "nodes";
  static final String READ_ONLY = "read_only";

  static ConnectionOptions parse(String url, @Nullable Properties properties) {
    if (!url.startsWith(PREFIX)) {
      throw invalid("the URL does not start with " + PREFIX);
    }
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    if (properties != null) {
      properties.stringPropertyNames().forEach(n -> settings.put(n, properties.getProperty(n)));
      properties.forEach((name, value) -> settings.put(name.toString(), value.toString()));
    }
    String[] parts = url.substring(PREFIX.length()).split("\\?", 2);
    if (parts.length == 2) {
      for (String parameter : parts[1].split("&", -1)) {
        if (!parameter.isEmpty()) {
          addParameter(parameter, settings);
        }
      }
    }
    // Pools and tools always send these. An embedded database has no users.
    settings.remove("user");
    settings.remove("password");
    String nodes = settings.remove(NODES);
    String readOnly = settings.remove(READ_ONLY);
    return new ConnectionOptions(
        url,
        Location.parse(parts[0], readOnly != null && isOn(readOnly)),
        nodes == null ? null : nodeCount(nodes),
        settings);
  }

  /// A SET statement for each setting.
  List<String> statements() {
    List<String> statements = new ArrayList<>();
    settings.forEach(
        (name, value) ->
            statements.add(
                "SET \"%s\" = %s"
                    .formatted(
                        name.toLowerCase(Locale.ROOT).replace("\"", "\"\""),
                        name.equalsIgnoreCase("search_path")
                            ? Arrays.stream(value.split(",", -1))
                                .map(schema -> quoted(schema.strip()))
                                .collect(Collectors.joining(", "))
                            : quoted(value))));
    return statements;
  }

  static String quoted(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  private static void addParameter(String parameter, Map<String, String> settings) {
    String[] pair = parameter.split("=", 2);
    if (pair.length < 2) {
      throw invalid("the URL's parameter \"" + parameter + "\" has no value");
    }
    try {
      settings.put(pair[0], URLDecoder.decode(pair[1], StandardCharsets.UTF_8));
    } catch (IllegalArgumentException _) {
      throw invalid("the URL's parameter \"" + pair[0] + "\" has a bad % escape")
          .hint("Write a percent sign as %25.");
    }
  }

  private static boolean isOn(String text) {
    try {
      return Boolean.TRUE.equals(TextForm.of(SqlType.BOOLEAN).parse(text));
    } catch (SluiceException _) {
      throw invalid(READ_ONLY + " must be true or false, not \"" + text + "\"");
    }
  }

  private static int nodeCount(String text) {
    try {
      return Integer.parseInt(text.strip());
    } catch (NumberFormatException _) {
      throw invalid("the number of nodes must be an integer, not \"" + text + "\"");
    }
  }

  private static SluiceException invalid(String message) {
    return new SluiceException(SqlState.INVALID_PARAMETER_VALUE, message);
  }
}
