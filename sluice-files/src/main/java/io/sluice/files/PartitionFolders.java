package io.sluice.files;

import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.ColumnNames;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// Names and reads Hive-style folders, `key=value/`, after the values of a row.
final class PartitionFolders {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private static final Pattern FOLDER =
      Pattern.compile("(?<![^/\\\\])([^/\\\\=]++)=([^/\\\\]*+)[/\\\\]");

  private final int[] ordinals;
  private final List<String> prefixes;
  private final List<TextForm> forms;

  PartitionFolders(List<Integer> ordinals, List<String> names, List<SqlType> types) {
    List<String> distinctNames = ColumnNames.distinct(names);
    this.ordinals = ordinals.stream().mapToInt(Integer::intValue).toArray();
    prefixes = ordinals.stream().map(ordinal -> escape(distinctNames.get(ordinal)) + "=").toList();
    forms = ordinals.stream().map(ordinal -> TextForm.of(types.get(ordinal))).toList();
  }

  /// The keys in a path with their values, of which NULL is empty. The last of a key counts.
  static Map<String, Optional<String>> valuesIn(String path) {
    Map<String, Optional<String>> values = new LinkedHashMap<>();
    for (Matcher folder = FOLDER.matcher(path); folder.find(); ) {
      String value = folder.group(2);
      values.put(
          unescape(folder.group(1)),
          value.equals(NULL_VALUE) || value.equals("NULL")
              ? Optional.empty()
              : Optional.of(unescape(value)));
    }
    return values;
  }

  /// Writes bytes that are equal for two rows exactly when their folders are.
  void appendKey(Chunk chunk, int row, ByteBuilder key) {
    for (int level = 0; level < ordinals.length; level++) {
      Vector values = chunk.column(ordinals[level]);
      if (!values.isNull(row)) {
        forms.get(level).format(values, row, key);
      }
      // UTF-8 has neither of these bytes.
      key.append(values.isNull(row) ? 0xFE : 0xFF);
    }
  }

  /// The row's folder, as a relative path.
  String folder(Chunk chunk, int row) {
    StringBuilder path = new StringBuilder();
    for (int level = 0; level < ordinals.length; level++) {
      Vector values = chunk.column(ordinals[level]);
      path.append(prefixes.get(level))
          .append(values.isNull(row) ? NULL_VALUE : escape(forms.get(level).format(values, row)))
          .append('/');
    }
    return path.toString();
  }

  private static String escape(String text) {
    String escaped =
        URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20").replace("*", "%2A");
    boolean looksSpecial =
        text.startsWith(".") || text.equals(NULL_VALUE) || text.equalsIgnoreCase("null");
    return looksSpecial ? "%%%02X".formatted((int) text.charAt(0)) + escaped.substring(1) : escaped;
  }

  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
  }
}
