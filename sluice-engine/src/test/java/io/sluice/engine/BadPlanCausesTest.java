package io.sluice.engine;

import static io.sluice.engine.Warehouse.EVEN;
import static io.sluice.engine.Warehouse.NOT_ADAPTIVE;
import static io.sluice.engine.Warehouse.NO_BROADCAST;
import static io.sluice.engine.Warehouse.NO_FILTERS;
import static io.sluice.engine.Warehouse.NO_SPLITS;
import static io.sluice.engine.Warehouse.ORDERS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Warehouse.Run;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Seven causes of bad plans, each with its manual remedy and with what Sluice does by itself. The
/// first four it makes harmless, and the others it can only report. See also [TuningTipsTest].
class BadPlanCausesTest {
  private static Warehouse warehouse;

  @BeforeAll
  static void load() throws SQLException {
    warehouse = new Warehouse();
  }

  @AfterAll
  static void close() throws SQLException {
    warehouse.close();
  }

  @Test
  void statisticsFollowWritesAndAnalyzeChangesNothing() throws SQLException {
    String query = "SELECT count(*), sum(amount) FROM orders JOIN visits ON visitor = customer";
    warehouse.create(
        "TABLE visits", "HASH (id)", "SELECT id, customer AS visitor FROM orders WHERE id <= 100");
    assertPlanned(query, 100, "BROADCAST");

    warehouse.change("INSERT INTO visits SELECT id, customer FROM orders WHERE id > 100");
    assertPlanned(query, ORDERS, "REDISTRIBUTE", "REDISTRIBUTE");

    warehouse.change("DELETE FROM visits WHERE id > 50");
    assertPlanned(query, 50, "BROADCAST");
  }

  @Test
  void unusualPredicate() throws SQLException {
    String query =
        "SELECT %s sum(amount) FROM orders o JOIN customers c ON c.account = o.customer WHERE %s";
    String unusual = query.formatted("", "c.id * c.id < 10000");
    Run plain = warehouse.run(unusual, NO_FILTERS, NOT_ADAPTIVE);
    Run simplified = warehouse.run(query.formatted("", "c.id < 100"), NO_FILTERS, NOT_ADAPTIVE);
    Run hinted =
        warehouse.run(
            query.formatted("/*+ rows(c #99) */", "c.id * c.id < 10000"), NO_FILTERS, NOT_ADAPTIVE);
    Run measured = warehouse.run(unusual, NO_FILTERS);
    Run filtered = warehouse.run(unusual, NOT_ADAPTIVE);

    assertThat(plain.rows("REDISTRIBUTE")).isGreaterThan(ORDERS);
    for (Run run : List.of(simplified, hinted, measured, filtered, warehouse.run(unusual))) {
      assertThat(run.answer()).isEqualTo(plain.answer());
      assertThat(run.bytes()).as(run.profile().json()).isLessThan(plain.bytes() / 10);
    }
    assertThat(measured.values("Adaptive")).contains("REDISTRIBUTE -> BROADCAST");
    // Each of the 99 customers has two orders.
    assertThat(filtered.values("Rows Removed by Runtime Filter"))
        .contains(Integer.toString(ORDERS - 2 * 99));
  }

  @ParameterizedTest
  @ValueSource(strings = {"smallint", "bigint", "numeric(12, 2)"})
  void castWithinAFamilyMovesNothing(String type) throws SQLException {
    warehouse.create("TABLE cards", "HASH (id)", "SELECT id::" + type + " AS id FROM customers");
    try {
      Run run = warehouse.run("SELECT count(*) FROM orders o JOIN cards c ON o.id = c.id");

      assertThat(run.streams()).isEmpty();
      assertThat(run.diagnoses()).isEmpty();
    } finally {
      warehouse.change("DROP TABLE cards");
    }
  }

  @Test
  void castOutOfItsFamilyIsReported() throws SQLException {
    String query = "SELECT count(*), sum(amount) FROM orders o JOIN %s c ON o.id = c.id";
    warehouse.create("TABLE floats", "HASH (id)", "SELECT id::float8 AS id FROM customers");
    warehouse.create("TABLE aligned", "HASH (id)", "SELECT id::integer AS id FROM floats");
    Run untuned = warehouse.run(query.formatted("floats"));
    Run manual = warehouse.run(query.formatted("aligned"));

    assertThat(untuned.streams()).isNotEmpty();
    assertThat(untuned.diagnoses()).containsExactly("Implicit Cast on Key");
    assertThat(manual.streams()).isEmpty();
    assertThat(manual.diagnoses()).isEmpty();
    assertThat(manual.answer()).isEqualTo(untuned.answer());
  }

  @Test
  void nullKeysThatCannotMatchAreDropped() throws SQLException {
    String query = "SELECT sum(amount + region) FROM orders JOIN customers ON account = referrer";
    Run plain = warehouse.run(query, NO_BROADCAST, NO_FILTERS, NO_SPLITS);
    Run manual =
        warehouse.run(query + " WHERE referrer IS NOT NULL", NO_BROADCAST, NO_FILTERS, NO_SPLITS);
    Run automatic = warehouse.run(query, NO_BROADCAST, NO_FILTERS);

    assertThat(plain.skew("REDISTRIBUTE")).isGreaterThan(3);
    assertThat(manual.skew("REDISTRIBUTE")).isLessThan(EVEN);
    assertThat(manual.answer()).isEqualTo(plain.answer());
    assertThat(automatic.skew("REDISTRIBUTE")).isLessThan(EVEN);
    assertThat(automatic.rows("REDISTRIBUTE")).isEqualTo(manual.rows("REDISTRIBUTE"));
  }

  @Test
  void nullKeysOfAPreservedSideStayWhereTheyAre() throws SQLException {
    String query = "SELECT count(*), sum(amount), sum(region) FROM (%s) joined";
    String join = "SELECT amount, region FROM orders LEFT JOIN customers ON account = referrer";
    String halves =
        """
        %s WHERE referrer IS NOT NULL
        UNION ALL SELECT amount, NULL FROM orders WHERE referrer IS NULL
        """
            .formatted(join);
    Run plain = warehouse.run(query.formatted(join), NO_BROADCAST, NO_SPLITS);
    Run manual = warehouse.run(query.formatted(halves), NO_BROADCAST, NO_SPLITS);
    Run automatic = warehouse.run(query.formatted(join), NO_BROADCAST);

    assertThat(plain.skew("Join")).isGreaterThan(4);
    assertThat(manual.skew("Join")).isLessThan(EVEN);
    assertThat(manual.answer()).isEqualTo(plain.answer());
    assertThat(automatic.streams()).contains("PART REDISTRIBUTE PART LOCAL");
    assertThat(automatic.skew("Join")).isLessThan(EVEN);
  }

  @Test
  void mistakenHintIsReported() throws SQLException {
    String query =
        "SELECT /*+ %s */ sum(amount + region) FROM orders o JOIN shops s ON s.id = o.shop";
    Run corrected = warehouse.run(query.formatted("redistribute(o)"), Warehouse.NO_SPLITS);
    assertThat(corrected.streams()).contains("REDISTRIBUTE");
    assertThat(corrected.diagnoses()).doesNotContain("Unused Hint");

    for (String mistake : List.of("redistribute(orders)", "redistribut(o)", "redistribute(o")) {
      Run run = warehouse.run(query.formatted(mistake));
      assertThat(run.streams()).as(mistake).containsExactly("BROADCAST");
      assertThat(run.diagnoses()).as(mistake).containsExactly("Unused Hint");
    }
  }

  /// Unlike in GROUP BY, a number here is no position in the select list.
  @Test
  void constantPartitionKeyIsReported() throws SQLException {
    String query =
        """
        SELECT max(n)
        FROM (SELECT customer, rank() OVER (PARTITION BY %s ORDER BY id) AS n FROM orders) ranked
        """;
    Run mistaken = warehouse.run(query.formatted("1"));
    Run corrected = warehouse.run(query.formatted("customer"));

    assertThat(mistaken.answer()).containsExactly("40000");
    assertThat(mistaken.diagnoses()).containsExactly("Constant Partition Key");
    assertThat(corrected.answer()).containsExactly("2");
    assertThat(corrected.diagnoses()).doesNotContain("Constant Partition Key");
  }

  @Test
  void missingJoinConditionIsReported() throws SQLException {
    String query = "SELECT sum(c.id + s.id) FROM customers c, shops s WHERE s.id <= 10";
    Run mistaken = warehouse.run(query);
    Run corrected = warehouse.run(query + " AND c.region = s.region");

    assertThat(mistaken.rows("Nested Loop")).isEqualTo(200_000);
    assertThat(mistaken.diagnoses()).containsExactly("Cartesian Product");
    assertThat(corrected.rows("Hash Join")).isEqualTo(4000);
    assertThat(corrected.diagnoses()).isEmpty();
  }

  @Test
  void storageSkewIsReported() throws SQLException {
    String query = "SELECT sum(amount) FROM payments";
    warehouse.create("TABLE payments", "HASH (payer)", "SELECT id, payer, amount FROM orders");
    Run untuned = warehouse.run(query);
    assertThat(untuned.skew("Seq Scan")).isGreaterThan(4);
    assertThat(untuned.diagnoses()).containsExactly("DataSkew");
    assertThat(untuned.values("Remedy"))
        .containsExactly("ALTER TABLE payments DISTRIBUTE BY HASH (id);");

    warehouse.db.run(untuned.values("Remedy").getFirst());
    Run manual = warehouse.run(query);
    assertThat(manual.skew("Seq Scan")).isLessThan(EVEN);
    assertThat(manual.diagnoses()).isEmpty();
  }

  /// The plan knows the table's size, and is the same after ANALYZE.
  private static void assertPlanned(String query, int visits, String... streams)
      throws SQLException {
    List<String> plan = warehouse.db.rows("EXPLAIN " + query);
    assertThat(plan).anyMatch(line -> line.endsWith("on visits  (rows=" + visits + ")"));
    assertThat(warehouse.run(query, NO_FILTERS, NOT_ADAPTIVE).streams()).containsExactly(streams);

    warehouse.db.run("ANALYZE visits");
    assertThat(warehouse.db.rows("EXPLAIN " + query)).isEqualTo(plan);
  }
}
