package io.sluice.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Hot keys leave none of eight nodes with much more than its share of a join.
class SkewedJoinsTest {
  private static final double MOST_SKEW = 1.2;
  private static final String SOURCE = "Skew Join Optimized by";

  /// Inverts the distribution functions of the two Zipf laws, for an even `u` between 0 and 1.
  private static final String LOAD =
      """
      CREATE TABLE fact AS
      SELECT i AS id, i % 20000 AS even,
             CASE WHEN i % 2 = 0 THEN 7 ELSE i % 20000 END AS half,
             CASE WHEN i > 180000 THEN 7 ELSE i % 20000 END AS late,
             CASE WHEN i % 5 < 3 THEN NULL ELSE i % 20000 END AS sparse,
             floor(exp(u * ln(20000::float8)))::bigint AS zipf10,
             floor(1 / power(1 - u * 0.99, 2))::bigint AS zipf15
      FROM (SELECT i, (i::bigint * 104729 % 240007)::float8 / 240007 AS u FROM generate_series(1, 240000) g(i)) s;
      CREATE TABLE dim AS SELECT i AS id, i % 9 AS kind FROM generate_series(0, 19999) g(i)\
      """;

  private static TestDatabase db;
  private static Duck duck;

  @BeforeAll
  static void load() throws SQLException {
    db = new TestDatabase(new Database(8, (direct, _) -> direct));
    duck = new Duck();
    db.run(LOAD);
    duck.run(LOAD);
    db.run("CREATE TABLE placed DISTRIBUTE BY HASH (id) AS SELECT * FROM dim");
    // NULL keys stay where they are, and so are as even as their table.
    db.run("CREATE TABLE level DISTRIBUTE BY HASH (id) AS SELECT id, sparse FROM fact");
    duck.run("CREATE TABLE level AS SELECT id, sparse FROM fact");
    duck.run("CREATE TABLE placed AS SELECT * FROM dim");
  }

  @AfterAll
  static void close() throws SQLException {
    db.close();
    duck.close();
  }

  @BeforeEach
  void forbidBroadcasts() {
    db.run("SET enable_broadcast = off; RESET skew_option; RESET stream_min_rows");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          fact f JOIN dim d ON half = d.id                   | Statistic | PART REDISTRIBUTE PART BROADCAST
          fact f JOIN placed d ON half = d.id                | Statistic | PART LOCAL PART BROADCAST
          fact f LEFT JOIN dim d ON zipf10 = d.id            | Statistic | PART REDISTRIBUTE PART ROUNDROBIN
          fact f JOIN dim d ON zipf15 = d.id                 | Statistic | PART REDISTRIBUTE PART ROUNDROBIN
          fact f RIGHT JOIN dim d ON half = d.id             | Statistic | PART REDISTRIBUTE PART ROUNDROBIN
          fact f JOIN dim d ON late = d.id                   | Statistic | PART REDISTRIBUTE PART ROUNDROBIN
          fact f JOIN dim d ON late + 1 = d.id               | Runtime   | PART REDISTRIBUTE PART ROUNDROBIN
          fact f JOIN dim d ON greatest(even, 10000) = d.id  | Runtime   | PART REDISTRIBUTE PART BROADCAST
          level f LEFT JOIN dim d ON sparse = d.id           | Rule      | PART REDISTRIBUTE PART LOCAL
          level f FULL JOIN dim d ON sparse = d.id           | Rule      | PART REDISTRIBUTE PART LOCAL
          """)
  void balancesTheNodes(String join, String source, String streamType) throws SQLException {
    String query = "SELECT count(*), sum(f.id * kind) FROM " + join;
    JoinProfile profile = balanced(query);
    assertThat(profile.values(SOURCE)).containsExactly(source);
    assertThat(profile.streamTypes()).as(profile.json()).contains(streamType);
  }

  @Test
  void balancesRealFlights() throws SQLException {
    Path flights = TestDatabase.SHARED.resolve("data/flights-3m.parquet");
    assumeTrue(Files.exists(flights));
    String load =
        """
        CREATE TABLE flights AS SELECT origin, delay FROM '%s';
        CREATE TABLE airports AS SELECT iata, state FROM '%s'\
        """
            .formatted(flights, flights.resolveSibling("airports.csv"));
    db.run(load);
    duck.run(load);
    String query =
        "SELECT count(*), sum(delay * length(state)) FROM flights JOIN airports ON origin = iata";
    assertThat(balanced(query).values(SOURCE)).containsExactly("Statistic");
    db.run("SET skew_option = lazy");
    assertThat(JoinProfile.of(db, query).skew()).isLessThan(MOST_SKEW);
  }

  @Test
  void splitsAKeyThatIsHotOnTheBuildSide() throws SQLException {
    db.run("SET stream_min_rows = 1000");
    JoinProfile profile =
        balanced(
            "SELECT count(*), sum(f.id * kind) FROM fact f JOIN dim d ON f.id = greatest(d.id, 10000)");
    assertThat(profile.streamTypes())
        .containsSubsequence(
            "PART REDISTRIBUTE PART BROADCAST", "PART REDISTRIBUTE PART ROUNDROBIN");
  }

  @Test
  void obeysAHintBelowTheFloor() {
    db.run("SET stream_min_rows = 1000000");
    String join = "sum(f.id * kind) FROM fact f JOIN dim d ON half = d.id";
    assertThat(JoinProfile.of(db, "SELECT " + join).values(SOURCE)).isEmpty();

    JoinProfile hinted = JoinProfile.of(db, "SELECT /*+ skew(f (half) (7)) */ " + join);
    assertThat(hinted.values(SOURCE)).containsExactly("Hint");
    assertThat(hinted.skew()).isLessThan(MOST_SKEW);
  }

  @Test
  void plansTheSplitFromStatisticsUnlessLazy() {
    String query = "SELECT sum(f.id * kind) FROM fact f JOIN dim d ON half = d.id";
    assertThat(String.join("\n", db.rows("EXPLAIN " + query)))
        .contains("PART REDISTRIBUTE PART ROUNDROBIN", "PART REDISTRIBUTE PART BROADCAST");

    db.run("SET skew_option = lazy");
    assertThat(String.join("\n", db.rows("EXPLAIN " + query))).doesNotContain("PART");
    assertThat(JoinProfile.of(db, query).values(SOURCE)).containsExactly("Runtime");
  }

  @Test
  void addsNoBytesToSpeakOfToAnEvenJoin() {
    String query = "SELECT sum(f.id * kind) FROM fact f JOIN dim d ON even + 0 = d.id";
    JoinProfile watched = JoinProfile.of(db, query);
    db.run("SET skew_option = off");

    assertThat(watched.values(SOURCE)).isEmpty();
    assertThat((double) watched.bytesSent())
        .isLessThan(1.03 * JoinProfile.of(db, query).bytesSent());
  }

  /// Checks the answer and the balance, and that plain hashing would not do.
  private static JoinProfile balanced(String query) throws SQLException {
    assertThat(db.cells(query)).isEqualTo(duck.cells(query));
    JoinProfile profile = JoinProfile.of(db, query);
    assertThat(profile.skew()).as(profile.json()).isLessThan(MOST_SKEW);
    db.run("SET skew_option = off");
    assertThat(JoinProfile.of(db, query).skew()).isGreaterThan(1.4);
    db.run("RESET skew_option");
    return profile;
  }
}
