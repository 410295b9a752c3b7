package io.sluice.files;

import io.sluice.data.error.SluiceException;
import io.sluice.data.text.TextForm;
import io.sluice.data.type.SqlType;
import io.sluice.data.vector.ByteBuilder;
import io.sluice.data.vector.Chunk;
import io.sluice.data.vector.Vector;
import io.sluice.files.format.ColumnNames;
import io.sluice.plan.catalog.FileSet;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// Names Hive-style folders, `key=value/`, after the values of a row.
final class PartitionFolders {
  private static final String NULL_VALUE = "__HIVE_DEFAULT_PARTITION__";

  private final int[] ordinals;
  private final List<String> prefixes;
  private final List<TextForm> forms;

  PartitionFolders(List<Integer> ordinals, List<String> names, List<SqlType> types) {
    List<String> distinctNames = ColumnNames.distinct(names);
    this.ordinals = ordinals.stream().mapToInt(Integer::intValue).toArray();
    prefixes = ordinals.stream().map(ordinal -> escape(distinctNames.get(ordinal)) + "=").toList();
    forms = ordinals.stream().map(ordinal -> TextForm.of(types.get(ordinal))).toList();
  }

  /// Refuses a glob over folders whose keys the files lack, since those values would be lost.
  static void requireKeysAmongColumns(FileSet files) {
    Path first = Path.of(files.paths().getFirst());
    if (files.name().equals(files.paths().getFirst())) {
      return;
    }
    Path below = Path.of(FilePatterns.fixedFolder(files.name())).relativize(first);
    Set<String> names = new HashSet<>();
    files.columns().forEach(column -> names.add(column.name().toLowerCase(Locale.ROOT)));
    for (int level = 0; level < below.getNameCount() - 1; level++) {
      String folder = below.getName(level).toString();
      String key = folder.substring(0, Math.max(folder.indexOf('='), 0));
      if (!key.isEmpty() && !names.contains(unescape(key).strip().toLowerCase(Locale.ROOT))) {
        throw SluiceException.unsupported("reading column \"" + key + "\" from folder names")
            .hint("Set HIVE_PARTITIONING to false to read only the columns in the files.");
      }
    }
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

  private static String unescape(String key) {
    return URLDecoder.decode(key.replaceAll("%(?!\\p{XDigit}{2})", "%25"), StandardCharsets.UTF_8);
  }
}
