package io.sluice.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs the SQLite project's logic tests through the JDBC driver. Where Sluice's outcome is not
/// SQLite's, it must be PostgreSQL's.
///
/// `-Dsluice.logic.files=N` takes N files of each kind and size, whole, instead of a sample.
/// `-Dsluice.logic.only=REGEX` picks among them.
class LogicTest {
  private static final Integer FILES = Integer.getInteger("sluice.logic.files");
  private static final int SAMPLE_QUERIES = 1500;
  private static final int SAMPLE_KEYED_QUERIES = 100;
  private static final int SAMPLE_STATEMENTS = 300;
  private static final List<String> KINDS =
      Stream.concat(
              Stream.of("aggregates", "expr", "groupby", "select").map(kind -> "random/" + kind),
              Stream.of(
                      "between",
                      "commute",
                      "delete",
                      "in",
                      "orderby",
                      "orderby_nosort",
                      "random",
                      "view")
                  .map(kind -> "index/" + kind + "/10"))
          .toList();

  /// The rows of the tables in the files about indexes.
  private static final List<Integer> SIZES = List.of(1, 10, 100, 1000, 10000);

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
    IntStream.rangeClosed(1, 5).forEach(number -> files.add("select" + number));
    files.addAll(List.of("evidence/slt_lang_dropindex", "evidence/slt_lang_update"));
    for (String kind : KINDS) {
      for (String folder :
          FILES == null || kind.startsWith("random")
              ? List.of(kind)
              : SIZES.stream().map(size -> kind.replace("/10", "/" + size)).toList()) {
        IntStream.range(0, FILES == null ? 1 : FILES)
            .mapToObj(number -> folder + "/slt_good_" + number)
            .takeWhile(file -> resource(file) != null)
            .forEach(files::add);
      }
    }
    return files.stream()
        .filter(file -> file.matches(System.getProperty("sluice.logic.only", ".*")))
        .toList();
  }

  private static URL resource(String file) {
    return LogicTest.class.getResource("/test/" + file + ".test");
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

  /// A sample has the first statements, and queries from all over the part that those prepare.
  private static List<LogicRecord> records(String file) throws IOException {
    try (InputStream in = resource(file).openStream()) {
      List<LogicRecord> all =
          LogicRecord.parse(new String(in.readAllBytes(), StandardCharsets.UTF_8));
      if (FILES != null) {
        return all;
      }
      AtomicInteger statements = new AtomicInteger();
      int most = file.startsWith("select") ? Integer.MAX_VALUE : SAMPLE_STATEMENTS;
      List<LogicRecord> start =
          all.stream()
              .takeWhile(record -> record.isQuery() || statements.incrementAndGet() <= most)
              .toList();
      long queries = start.stream().filter(LogicRecord::isQuery).count();
      int wanted =
          file.startsWith("random") || file.matches("select[123]")
              ? SAMPLE_QUERIES
              : SAMPLE_KEYED_QUERIES;
      Random random = new Random(1);
      return start.stream()
          .filter(record -> !record.isQuery() || random.nextLong(queries) < wanted)
          .toList();
    }
  }
}
