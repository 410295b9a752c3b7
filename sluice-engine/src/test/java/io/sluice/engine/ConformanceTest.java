package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.sluice.data.error.SluiceException;
import io.sluice.data.error.SqlState;
import io.sluice.engine.TestDatabase.Topology;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Runs the shared cases, whose answers are PostgreSQL's. Each gives that answer or raises 0A000.
class ConformanceTest {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[+-]?\\d+)?");
  private static final Pattern CHANGES_STATE =
      Pattern.compile("(?is).*\\b(INSERT|UPDATE|DELETE|MERGE|TRUNCATE|ALTER|BEGIN|SET)\\b.*");

  private final List<String> differences = new ArrayList<>();
  private int answered;

  @ParameterizedTest
  @CsvSource({
    "ONE_NODE,ROUNDROBIN",
    "THREE_NODES_ENCODED,ROUNDROBIN",
    "THREE_NODES_ENCODED,HASH",
    "THREE_NODES,REPLICATION"
  })
  void answersAsPostgresOrRefuses(Topology topology, String distribution) throws IOException {
    Path cases = TestDatabase.SHARED.resolve("cases");
    assumeTrue(Files.isDirectory(cases));
    try (var files = Files.newDirectoryStream(cases, "*.test")) {
      for (Path file : files) {
        try (TestDatabase db = new TestDatabase(topology)) {
          runFile(db, Files.readString(file), distribution);
        }
      }
    }
    assertThat(differences).isEmpty();
    assertThat(answered).as("queries that were answered").isGreaterThanOrEqualTo(184);
  }

  private void runFile(TestDatabase db, String text, String distribution) {
    boolean lacksAnObject = false;
    for (String record : text.strip().split("\n\n+", -1)) {
      List<String> lines = record.lines().dropWhile(line -> line.startsWith("#")).toList();
      int divider = lines.contains("----") ? lines.indexOf("----") : lines.size();
      String header = lines.getFirst();
      String sql = distributed(String.join("\n", lines.subList(1, divider)), distribution);
      try {
        List<List<String>> rows = db.cells(sql);
        if (header.startsWith("statement error")) {
          differences.add(sql + "\n  succeeded, but wanted: " + header);
        } else if (header.equals("query")) {
          compare(sql, rows, lines.subList(divider + 1, lines.size()));
        }
      } catch (SluiceException failure) {
        boolean isRefused =
            failure.state() == SqlState.FEATURE_NOT_SUPPORTED
                || lacksAnObject
                    && Set.of(SqlState.UNDEFINED_TABLE, SqlState.UNDEFINED_FUNCTION)
                        .contains(failure.state());
        if (!isRefused && !header.endsWith(failure.state().code())) {
          differences.add(sql + "\n  " + failure.report() + ", but wanted: " + header);
        }
        if (isRefused && !header.startsWith("statement error")) {
          lacksAnObject |= sql.startsWith("CREATE");
          if (CHANGES_STATE.matcher(sql).matches()
              && failure.state() == SqlState.FEATURE_NOT_SUPPORTED) {
            return; // Later answers depend on the change.
          }
        }
      }
    }
  }

  private void compare(String sql, List<List<String>> rows, List<String> expectedLines) {
    answered++;
    var actual =
        rows.stream().map(row -> row.stream().map(ConformanceTest::canonical).toList()).toList();
    var expected =
        expectedLines.stream()
            .map(
                line ->
                    Arrays.stream(line.split("\t", -1)).map(ConformanceTest::canonical).toList())
            .toList();
    if (!actual.equals(expected)) {
      differences.add(sql + "\n  gave   " + actual + "\n  wanted " + expected);
    }
  }

  private static String canonical(String cell) {
    if (cell == null || cell.isEmpty()) {
      return cell == null ? "NULL" : "(empty)";
    }
    return NUMBER.matcher(cell).matches()
        ? new BigDecimal(cell).stripTrailingZeros().toString()
        : cell;
  }

  private static String distributed(String sql, String distribution) {
    return sql.replaceFirst(
        "^CREATE TABLE \\w+ \\((\\w+) .*\\)$",
        "$0 DISTRIBUTE BY " + (distribution.equals("HASH") ? "HASH ($1)" : distribution));
  }
}
