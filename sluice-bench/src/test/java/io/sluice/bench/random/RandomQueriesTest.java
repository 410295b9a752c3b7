package io.sluice.bench.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.bench.Layout;
import io.sluice.bench.Postgres;
import io.sluice.planner.Planner;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Random queries give PostgreSQL's rows and types: on one thread, with random rewrites turned off,
/// and on 2, 3 and 5 nodes under each distribution and each kind of plan in turn, and in some runs
/// with so little `work_mem` that operators spill. `-Dsluice.random.queries` and
/// `-Dsluice.random.seed` choose others.
class RandomQueriesTest {
  private static final int COUNT = Integer.getInteger("sluice.random.queries", 750);
  private static final long SEED = Long.getLong("sluice.random.seed", 0);
  private static final int QUERIES_PER_DATABASE = 250;
  private static final int MAX_DIFFERENCES = 20;

  /// PostgreSQL lacks some full joins, and is too slow for some subqueries.
  private static final Set<String> NO_ANSWER = Set.of("failed with 0A000", "failed with 57014");

  private static final List<String> WORK_MEMS = List.of("0", "'1B'", "0", "0", "'16kB'", "0", "0");
  private static final String BAD_VALUE = "failed with 22";

  private final List<String> differences = new ArrayList<>();
  private int compared;
  private int withRows;

  @Test
  @Timeout(value = 4, unit = TimeUnit.HOURS)
  void answerAsPostgresDoes(@TempDir Path scratch) throws Exception {
    try (Postgres postgres = new Postgres(scratch);
        Connection oracle = postgres.newDatabase()) {
      execute(oracle, List.of("SET statement_timeout = '300ms'"));
      for (long seed = SEED; compared < COUNT && differences.size() < MAX_DIFFERENCES; seed++) {
        compareOnNewTables(seed, oracle);
      }
    }
    System.out.printf("%d random queries compared, %d of them with rows%n", compared, withRows);
    differences.sort(Comparator.comparingInt(String::length));
    assertThat(String.join("\n\n", differences)).isEmpty();
    assertThat(withRows).isGreaterThan(compared / 2);
  }

  /// A database of Sluice's, and the statements that brought it to where it is.
  private record Subject(Connection connection, int nodes, List<String> tables) {}

  private void compareOnNewTables(long seed, Connection oracle) throws SQLException, IOException {
    Dice dice = new Dice(seed);
    Tables tables = Tables.random(dice);
    List<String> local = tables.statements(_ -> "");
    execute(oracle, local);
    Subject serial = sluice(1, 1, local);
    Subject untuned = sluice(1, 4, local);
    List<Subject> clusters = clusters(seed, tables, dice);
    try {
      for (int i = 0; i < QUERIES_PER_DATABASE; i++) {
        Queries queries = new Queries(dice);
        List<Kind> kinds = dice.some(4, dice::kind);
        boolean mayFail = dice.chance(0.1);
        Source query =
            mayFail
                ? queries.fallible(tables.sources())
                : queries.of(
                    kinds, new Scope(List.of(), List.of(), tables.sources(), dice.below(4), 1));
        boolean isOrdered = dice.chance(0.3);
        String sql =
            isOrdered
                ? "SELECT * FROM " + query.sql() + " q" + queries.orderByAll(query.columns().size())
                : query.sql();
        String setting =
            Planner.optionalRewrites().stream()
                .sorted()
                .filter(_ -> dice.chance(0.3))
                // Without it, subqueries over the large table become cross products that no heap
                // holds.
                .filter(name -> !name.equals("push_predicates") || !sql.contains("large"))
                .collect(Collectors.joining(",", "SET disabled_rewrites = '", "'"));
        List<Map.Entry<Subject, List<String>>> runs = new ArrayList<>();
        runs.add(Map.entry(serial, List.of(workMem(i))));
        runs.add(Map.entry(untuned, List.of(setting, workMem(i + 1))));
        for (int turn = 0; turn < clusters.size(); turn++) {
          for (Layout.Kind kind : Layout.Kind.values()) {
            if (Layout.USES_ALL || kind.ordinal() == (i + turn) % Layout.Kind.values().length) {
              runs.add(Map.entry(clusters.get(turn), clusterSettings(kind, i + turn + 2, dice)));
            }
          }
        }

        List<String> expected = outcome(oracle, sql, isOrdered);
        if (NO_ANSWER.stream().anyMatch(expected.getFirst()::startsWith)) {
          continue;
        }
        compared++;
        withRows += expected.size() > 1 ? 1 : 0;
        for (Map.Entry<Subject, List<String>> run : runs) {
          Subject sluice = run.getKey();
          execute(sluice.connection(), run.getValue());
          List<String> actual = outcome(sluice.connection(), sql, isOrdered);
          // Which bad value comes first depends on the order of rows.
          boolean failAlike =
              mayFail
                  && actual.getFirst().startsWith(BAD_VALUE)
                  && expected.getFirst().startsWith(BAD_VALUE);
          if (!failAlike
              && (!actual.equals(expected) || expected.getFirst().startsWith("failed"))) {
            Path script = Path.of("target", "random-%d-%d.sql".formatted(seed, i));
            Files.writeString(
                script,
                Stream.of(sluice.tables(), run.getValue(), List.of(sql))
                    .flatMap(List::stream)
                    .collect(Collectors.joining(";\n")));
            String where = sluice.nodes() + " nodes";
            differences.add(
                "%s (%s)%n%s%n%s".formatted(script, where, sql, firstDifference(actual, expected)));
            break;
          }
        }
      }
    } finally {
      for (Subject subject :
          Stream.concat(Stream.of(serial, untuned), clusters.stream()).toList()) {
        subject.connection().close();
      }
    }
  }

  /// One for each number of nodes, with the distributions in turn, and one that mixes them.
  private static List<Subject> clusters(long seed, Tables tables, Dice dice) throws SQLException {
    List<Layout.Distribution> distributions = List.of(Layout.Distribution.values());
    List<Subject> clusters = new ArrayList<>();
    for (int turn = 0; turn < Layout.NODE_COUNTS.size(); turn++) {
      for (Layout.Distribution distribution : distributions) {
        if (Layout.USES_ALL || distribution.ordinal() == (seed + turn) % distributions.size()) {
          clusters.add(
              sluice(
                  Layout.NODE_COUNTS.get(turn),
                  1 + turn % 2,
                  tables.statements(table -> clause(distribution, table, dice))));
        }
      }
    }
    clusters.add(
        sluice(
            dice.pick(Layout.NODE_COUNTS),
            2,
            tables.statements(table -> clause(dice.pick(distributions), table, dice))));
    return clusters;
  }

  private static String clause(Layout.Distribution distribution, Source table, Dice dice) {
    String key = dice.pick("k", dice.pick(table.columns()).sql());
    return "DISTRIBUTE BY "
        + (distribution == Layout.Distribution.HASH ? "HASH (" + key + ")" : distribution);
  }

  /// Without thresholds, even these small tables take the paths that are meant for large ones.
  private static List<String> clusterSettings(Layout.Kind kind, int turn, Dice dice) {
    List<String> settings = new ArrayList<>(kind.settings());
    settings.add("SET stream_min_rows = " + (dice.chance(0.7) ? "0" : "DEFAULT"));
    settings.add("SET broadcast_limit = " + dice.pick("0", "'1kB'", "DEFAULT"));
    settings.add("SET enable_broadcast = " + dice.chance(0.7));
    settings.add("SET best_agg_plan = " + (dice.chance(0.7) ? 0 : 1 + dice.below(3)));
    settings.add(workMem(turn));
    return settings;
  }

  /// With one byte every operator spills whatever it can, and with a few kilobytes some of it.
  private static String workMem(int turn) {
    return "SET work_mem = " + WORK_MEMS.get(turn % WORK_MEMS.size());
  }

  private static Subject sluice(int nodes, int threads, List<String> tables) throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:sluice:?nodes=" + nodes);
    execute(connection, List.of("SET threads = " + threads, "SET statement_timeout = '20s'"));
    execute(connection, tables);
    return new Subject(connection, nodes, tables);
  }

  private static void execute(Connection connection, List<String> statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  /// The types and then the rows, or the error.
  private static List<String> outcome(Connection connection, String sql, boolean isOrdered) {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      int width = result.getMetaData().getColumnCount();
      List<String> types = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        types.add(result.getMetaData().getColumnTypeName(i));
      }
      List<String> lines = new ArrayList<>();
      while (result.next()) {
        StringBuilder line = new StringBuilder();
        for (int i = 1; i <= width; i++) {
          line.append(cell(result, i)).append('|');
        }
        lines.add(line.toString());
      }
      if (!isOrdered) {
        Collections.sort(lines);
      }
      lines.addFirst(types.toString());
      return lines;
    } catch (SQLException failure) {
      return List.of("failed with " + failure.getSQLState() + ": " + failure.getMessage());
    }
  }

  /// Either of two equal numbers may stand for their group.
  private static String cell(ResultSet result, int column) throws SQLException {
    String text = result.getString(column);
    if (text == null) {
      return "NULL";
    }
    return switch (result.getMetaData().getColumnType(column)) {
      case Types.NUMERIC -> new BigDecimal(text).stripTrailingZeros().toPlainString();
      case Types.REAL -> Float.toString(result.getFloat(column) + 0.0f);
      case Types.DOUBLE -> Double.toString(result.getDouble(column) + 0.0);
      default -> text;
    };
  }

  private static String firstDifference(List<String> actual, List<String> expected) {
    int line = Math.max(Arrays.mismatch(actual.toArray(), expected.toArray()), 0);
    return "  line %d of %d is %s; PostgreSQL has %d and %s"
        .formatted(
            line,
            actual.size(),
            line < actual.size() ? actual.get(line) : "missing",
            expected.size(),
            line < expected.size() ? expected.get(line) : "none");
  }
}
