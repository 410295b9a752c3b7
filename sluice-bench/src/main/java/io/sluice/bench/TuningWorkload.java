package io.sluice.bench;

import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Queries that other warehouses leave to hand tuning.
final class TuningWorkload implements Workload {
  /// @param automation the setting that turns the automatic remedy off
  /// @param keepsAnswer whether the form that is tuned by hand means the same
  record Problem(Case untuned, Case byHand, String automation, boolean keepsAnswer) {}

  private final TuningData data;
  private final boolean hasFlights = Files.exists(Programs.publicFile("flights-3m.parquet"));

  TuningWorkload(double scale) {
    data = new TuningData(scale);
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    String placement = isDistributed ? "DISTRIBUTE BY HASH (id)" : "";
    List<String> tables = new ArrayList<>();
    Stream.of("facts", "dims", "few", "many")
        .forEach(table -> tables.add(data.load(table, placement)));
    if (hasFlights) {
      String numbered = "CREATE TABLE %s %s AS SELECT row_number() OVER () AS id, %s FROM %s";
      tables.add(
          numbered.formatted(
              "flights",
              placement,
              "origin, delay",
              Sql.literal(Programs.publicFile("flights-3m.parquet"))));
      tables.add(
          numbered.formatted(
              "airports",
              placement,
              "iata, state",
              Sql.literal(Programs.publicFile("airports.csv"))));
    }
    return tables;
  }

  @Override
  public List<Case> cases() {
    return problems().stream().map(Problem::untuned).toList();
  }

  List<Problem> problems() {
    List<Problem> problems = new ArrayList<>(skewedJoins());
    problems.add(
        problem(
            "row-number",
            "enable_ranged_window",
            false,
            "SELECT sum(n % 1000 * v) FROM (SELECT v, row_number() OVER (ORDER BY other, id) n FROM facts) s",
            "SELECT sum(n % 1000 * v) FROM (SELECT v, row_number() OVER (PARTITION BY few ORDER BY other, id) n FROM facts) s"));
    problems.add(
        problem(
            "hot-group",
            "skew_option",
            true,
            "SELECT count(*), max(n), sum(n) FROM (SELECT hot, count(DISTINCT other) n FROM facts GROUP BY hot) s",
            "SELECT count(*), max(n), sum(n) FROM (SELECT hot, count(*) n FROM (SELECT DISTINCT hot, other FROM facts) d GROUP BY hot) s"));
    String few = "facts f JOIN few d ON f.few = d.k";
    problems.add(
        problem(
            "overestimate",
            "enable_adaptive_stream",
            true,
            total("rows(d *1000)", few),
            total("broadcast(d)", few)));
    String many = "facts f JOIN many d ON f.other = d.k";
    problems.add(
        problem(
            "underestimate",
            "enable_adaptive_stream",
            true,
            total("rows(d *0.001)", many),
            total("redistribute(f) redistribute(d)", many)));
    String narrow = "facts f JOIN many d ON f.other = d.k WHERE d.id >= " + data.rows * 9 / 10;
    problems.add(
        problem(
            "selective-join",
            "enable_runtime_filter",
            true,
            total("", narrow),
            total("", narrow + " AND f.other < " + (data.rows - data.rows * 9 / 10))));
    String costly = "length(regexp_replace(note, '[a-z]+ ([0-9]+)', 'x', 'g'))";
    problems.add(
        problem(
            "slow-function",
            "enable_function_cache",
            true,
            "SELECT sum(v * %s) FROM facts".formatted(costly),
            "SELECT sum(v * n) FROM facts JOIN (SELECT note, %s n FROM facts GROUP BY note) s USING (note)"
                .formatted(costly)));
    return problems;
  }

  private List<Problem> skewedJoins() {
    List<Problem> problems = new ArrayList<>();
    problems.add(
        skewed("hot-key", total("", "facts f JOIN dims d ON f.hot = d.k"), apart("f.hot")));
    for (String key : List.of("zipf10", "zipf15")) {
      String from = "facts f JOIN dims d ON f.%s = d.k".formatted(key);
      String hottest =
          IntStream.rangeClosed(1, 40).mapToObj(String::valueOf).collect(Collectors.joining(" "));
      problems.add(
          skewed(key, total("", from), total("skew(f (%s) (%s))".formatted(key, hottest), from)));
    }
    problems.add(
        skewed(
            "null-keys",
            "SELECT count(*), sum(coalesce(d.w, f.v) % 7) FROM facts f LEFT JOIN dims d ON f.sparse = d.k",
            """
            SELECT count(*), sum(x % 7) FROM (
              SELECT coalesce(d.w, f.v) x FROM facts f LEFT JOIN dims d ON f.sparse = d.k WHERE f.sparse IS NOT NULL
              UNION ALL SELECT v FROM facts WHERE sparse IS NULL) s"""));
    String made = "CASE WHEN f.v < 500 THEN 1 ELSE f.even END";
    problems.add(
        skewed(
            "hot-expression",
            total("", "facts f JOIN dims d ON %s = d.k".formatted(made)),
            apart(made)));
    if (hasFlights) {
      String query =
          "SELECT %s count(*), sum(abs(delay + ascii(state))) FROM flights f JOIN airports a ON origin = iata";
      problems.add(
          skewed(
              "flights",
              query.formatted(""),
              query.formatted(
                  "/*+ skew(f (origin) ('ORD' 'DFW' 'ATL' 'LAX' 'PHX' 'STL' 'DTW' 'MSP' 'LAS' 'DEN')) */")));
    }
    return problems;
  }

  /// Joins the hot key, which is 1, apart from the rest.
  private static String apart(String key) {
    return """
        SELECT count(*), sum(x % 7) FROM (
          SELECT f.v + d.w x FROM facts f JOIN dims d ON {key} = d.k WHERE {key} <> 1
          UNION ALL SELECT f.v + d.w FROM facts f, dims d WHERE {key} = 1 AND d.k = 1) s"""
        .replace("{key}", key);
  }

  private static String total(String hints, String from) {
    return "SELECT %s count(*), sum((f.v + d.w) %% 7) FROM %s"
        .formatted(hints.isEmpty() ? "" : "/*+ " + hints + " */", from);
  }

  /// A broadcast would avoid the skew, but large tables rule it out.
  private static Problem skewed(String name, String untuned, String byHand) {
    Problem problem = problem(name, "skew_option", true, untuned, byHand);
    return new Problem(
        problem.untuned().with("enable_broadcast", "off"),
        problem.byHand().with("enable_broadcast", "off"),
        problem.automation(),
        true);
  }

  private static Problem problem(
      String name, String automation, boolean keepsAnswer, String untuned, String byHand) {
    return new Problem(
        Case.query(name, Step.of(untuned)),
        Case.query(name, Step.of(byHand)),
        automation,
        keepsAnswer);
  }
}
