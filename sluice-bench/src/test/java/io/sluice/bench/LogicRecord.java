package io.sluice.bench;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;

/// One statement or query of the SQLite project's logic tests.
///
/// @param header its first line, in words
/// @param expected a query's values, one to a line, or one line with their count and hash
record LogicRecord(List<String> header, String sql, List<String> expected) {
  static final String FAILED = "failed with ";

  /// The records that apply to PostgreSQL. Those that are skipped only because its older versions
  /// needed AS before an alias are kept.
  static List<LogicRecord> parse(String file) {
    List<LogicRecord> records = new ArrayList<>();
    for (String block : file.replace("\r", "").split("\n\n+", -1)) {
      List<String> lines = block.lines().filter(line -> !line.startsWith("#")).toList();
      boolean applies = true;
      for (;
          !lines.isEmpty() && lines.getFirst().matches("(skip|only)if .*");
          lines = lines.subList(1, lines.size())) {
        String line = lines.getFirst();
        applies &=
            line.startsWith("onlyif") == line.contains("if postgresql")
                || line.contains("requires AS");
      }
      if (applies && !lines.isEmpty() && lines.getFirst().matches("(statement|query) .*")) {
        int divider = lines.contains("----") ? lines.indexOf("----") : lines.size();
        records.add(
            new LogicRecord(
                List.of(lines.getFirst().split(" ")),
                String.join("\n", lines.subList(1, divider)),
                lines.subList(Math.min(divider + 1, lines.size()), lines.size())));
      }
    }
    return records;
  }

  boolean isQuery() {
    return header.getFirst().equals("query");
  }

  /// The outcome, in the form of `expected`.
  List<String> run(Connection connection) {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? summarize(read(statement.getResultSet())) : List.of();
    } catch (SQLException failure) {
      return List.of(FAILED + failure.getSQLState());
    }
  }

  private List<String> read(ResultSet result) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    String types = header.get(1);
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 0; i < types.length(); i++) {
        row.add(render(result.getString(i + 1), types.charAt(i)));
      }
      rows.add(row);
    }
    if (header.contains("rowsort")) {
      rows.sort(Comparator.comparing(row -> String.join("\0", row)));
    }
    var values = rows.stream().flatMap(List::stream);
    return (header.contains("valuesort") ? values.sorted() : values).toList();
  }

  private static String render(String value, char type) {
    if (value == null || value.isEmpty()) {
      return value == null ? "NULL" : "(empty)";
    }
    // SQLite shows a text in a numeric column as zero. Kept as it is, PostgreSQL gets to judge it.
    return switch (Character.isLetter(value.charAt(0)) ? 'T' : type) {
      case 'I' -> new BigDecimal(value).toBigInteger().toString();
      case 'R' -> new BigDecimal(value).setScale(3, RoundingMode.HALF_EVEN).toPlainString();
      default -> value;
    };
  }

  private List<String> summarize(List<String> values) {
    if (expected.size() != 1 || !expected.getFirst().contains(" values hashing to ")) {
      return values;
    }
    try {
      MessageDigest md5 = MessageDigest.getInstance("MD5");
      values.forEach(value -> md5.update((value + "\n").getBytes(StandardCharsets.UTF_8)));
      return List.of(
          values.size() + " values hashing to " + HexFormat.of().formatHex(md5.digest()));
    } catch (NoSuchAlgorithmException impossible) {
      throw new AssertionError(impossible);
    }
  }
}
