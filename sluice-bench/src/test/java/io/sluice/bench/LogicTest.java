package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs the SQLite project's logic tests through the JDBC driver. Where Sluice's outcome is not
/// SQLite's, it must be PostgreSQL's.
///
/// `-Dsluice.logic.files=N` takes N files of each random kind, whole, instead of a sample.
class LogicTest {
  private static final Integer FILES = Integer.getInteger("sluice.logic.files");
  private static final int SAMPLE_QUERIES = 1500;
  private static final Map<String, Integer> RANDOM_FILES =
      Map.of("aggregates", 130, "expr", 120, "groupby", 14, "select", 127);

  private static Postgres postgres;
  private static int queryCount;
  private static int likePostgresCount;

  @BeforeAll
  static void start(@TempDir Path scratch) throws Exception {
    postgres = new Postgres(scratch);
  }

  @AfterAll
  static void stop() throws IOException {
    if (postgres != null) {
      postgres.close();
      System.out.printf(
          "%d logic queries, of which %d come out as in PostgreSQL and not as in SQLite%n",
          queryCount, likePostgresCount);
    }
  }

  static List<String> files() {
    List<String> files = new ArrayList<>();
    IntStream.rangeClosed(1, FILES == null ? 3 : 5).forEach(number -> files.add("select" + number));
    new TreeMap<>(RANDOM_FILES)
        .forEach(
            (kind, count) ->
                IntStream.range(0, FILES == null ? 1 : Math.min(FILES, count))
                    .forEach(number -> files.add("random/%s/slt_good_%d".formatted(kind, number))));
    return files;
  }

  @ParameterizedTest
  @MethodSource("files")
  void answersAsSqliteOrPostgres(String file) throws IOException, SQLException {
    List<String> differences = new ArrayList<>();
    try (Connection sluice = DriverManager.getConnection("jdbc:sluice:");
        Connection oracle = postgres.newDatabase()) {
      for (LogicRecord record : records(file)) {
        List<String> outcome = record.run(sluice);
        boolean differs = !outcome.equals(record.expected());
        queryCount += record.isQuery() ? 1 : 0;
        if (differs || !record.isQuery()) {
          List<String> wanted = record.run(oracle);
          if (!outcome.equals(wanted)) {
            differences.add(
                "%s%n  Sluice %s, SQLite %s, PostgreSQL %s"
                    .formatted(record.sql(), outcome, record.expected(), wanted));
          } else if (differs) {
            likePostgresCount++;
          }
        }
      }
    }
    assertThat(differences.stream().limit(10))
        .as("%d differences in %s", differences.size(), file)
        .isEmpty();
  }

  private static List<LogicRecord> records(String file) throws IOException {
    try (InputStream in = LogicTest.class.getResourceAsStream("/test/" + file + ".test")) {
      String text = new String(in.readAllBytes(), StandardCharsets.UTF_8);
      return LogicRecord.parse(text).stream()
          .limit(FILES == null ? SAMPLE_QUERIES : Long.MAX_VALUE)
          .toList();
    }
  }
}
