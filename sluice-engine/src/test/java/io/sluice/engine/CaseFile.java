package io.sluice.engine;

import io.sluice.data.error.SluiceException;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Runs a file of statements whose outcomes are PostgreSQL's. docs/testing.md has the format.
public final class CaseFile {
  /// @param types as PostgreSQL names them
  /// @param rows as text, with NULL as null
  public record Answer(List<String> names, List<String> types, List<List<String>> rows) {}

  /// A way to a database.
  public interface Asker {
    Answer ask(String sql) throws SQLException;
  }

  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[+-]?\\d+)?");
  private static final String BY_VALUE = "# Numbers by value";
  private static final double FLOAT_TOLERANCE = 1e-12;

  private static final Pattern CREATE_TABLE =
      Pattern.compile("CREATE TABLE \\w+ \\((\\w+) (?!.* AS ).*\\)");
  private static final Pattern HASHED_ON = Pattern.compile("# Hashed on \\((.*)\\)");

  private final Asker db;
  private final List<String> distributions;
  private final List<String> differences = new ArrayList<>();
  private int tableCount;

  private CaseFile(Asker db, List<String> distributions) {
    this.db = db;
    this.distributions = distributions;
  }

  public static List<Path> below(String folder) throws IOException {
    try (Stream<Path> all = Files.walk(Path.of(folder))) {
      return all.filter(file -> file.toString().endsWith(".test")).sorted().toList();
    }
  }

  static List<String> run(Path file, TestDatabase db, List<String> distributions)
      throws IOException {
    return run(
        file,
        sql -> {
          try (Result result = db.session.execute(sql)) {
            List<List<String>> rows = TestDatabase.cells(result);
            return new Answer(
                result.fields().stream().map(Result.Field::name).toList(),
                result.fields().stream().map(field -> field.type().toString()).toList(),
                rows);
          } catch (SluiceException failure) {
            throw new SQLException(failure.report().toString(), failure.state().code(), failure);
          }
        },
        distributions);
  }

  /// Returns a description of each record that came out otherwise. The tables take the
  /// distributions in turn.
  public static List<String> run(Path file, Asker db, List<String> distributions)
      throws IOException {
    CaseFile run = new CaseFile(db, distributions);
    for (String record : Files.readString(file).replaceAll("\\n+$", "").split("\n\n+", -1)) {
      run.check(record);
    }
    return run.differences;
  }

  private void check(String record) {
    List<String> lines = record.lines().dropWhile(line -> line.startsWith("#")).toList();
    int divider = lines.contains("----") ? lines.indexOf("----") : lines.size();
    String header = lines.getFirst();
    String sql = distributed(String.join("\n", lines.subList(1, divider)), record);
    try {
      Answer answer = db.ask(sql);
      List<List<String>> rows = answer.rows();
      if (header.startsWith("statement error")) {
        differences.add(sql + "\n  succeeded, but wanted: " + header);
      } else if (header.startsWith("query")) {
        boolean isDescribed = !header.equals("query");
        if (isDescribed && !withoutModifiers(header).equals(describe(answer))) {
          differences.add(sql + "\n  gave   " + describe(answer) + "\n  wanted " + header);
        }
        List<String> expected = lines.subList(divider + 1, lines.size());
        if (!matches(rows, expected, answer.types(), !isDescribed || record.contains(BY_VALUE))) {
          differences.add(sql + "\n  gave   " + rows + "\n  wanted " + expected);
        }
      }
    } catch (SQLException failure) {
      if (!header.equals("statement error " + failure.getSQLState())) {
        differences.add(sql + "\n  " + failure.getMessage() + ", but wanted: " + header);
      }
    }
  }

  private static String describe(Answer answer) {
    return IntStream.range(0, answer.names().size())
        .mapToObj(i -> "\t" + answer.names().get(i) + ":" + answer.types().get(i))
        .collect(Collectors.joining("", "query", ""))
        .transform(CaseFile::withoutModifiers);
  }

  /// Sluice gives computed decimals a precision, where PostgreSQL has none.
  private static String withoutModifiers(String header) {
    return header.replaceAll("\\([\\d,]+\\)", "").replace(":bpchar", ":character");
  }

  private static boolean matches(
      List<List<String>> rows, List<String> expected, List<String> types, boolean byValue) {
    boolean isSame = rows.size() == expected.size();
    for (int row = 0; isSame && row < rows.size(); row++) {
      String[] cells = expected.get(row).split("\t", -1);
      isSame = cells.length == types.size();
      for (int i = 0; isSame && i < cells.length; i++) {
        isSame = matches(rows.get(row).get(i), cells[i], types.get(i), byValue);
      }
    }
    return isSame;
  }

  private static boolean matches(String cell, String expected, String type, boolean byValue) {
    String shown = cell == null ? "NULL" : cell.isEmpty() ? "(empty)" : cell;
    if (!NUMBER.matcher(shown).matches() || !NUMBER.matcher(expected).matches()) {
      return shown.equals(expected);
    }
    if (new BigDecimal(shown).compareTo(new BigDecimal(expected)) == 0) {
      return byValue || shown.equals(expected);
    }
    // The order of additions, and each math library, decide the last bits.
    double wanted = Double.parseDouble(expected);
    return !byValue
        && type.equals("double precision")
        && Math.abs(Double.parseDouble(shown) - wanted) <= FLOAT_TOLERANCE * Math.abs(wanted);
  }

  private String distributed(String sql, String record) {
    Matcher table = CREATE_TABLE.matcher(sql);
    if (!table.matches()) {
      return sql;
    }
    String distribution = distributions.get(tableCount++ % distributions.size());
    Matcher named = HASHED_ON.matcher(record);
    String key = (named.find() ? named : table).group(1);
    return sql
        + " DISTRIBUTE BY "
        + (distribution.equals("HASH") ? "HASH (" + key + ")" : distribution);
  }
}
