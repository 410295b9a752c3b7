package io.sluice.engine;

import static io.sluice.engine.Warehouse.CUSTOMERS;
import static io.sluice.engine.Warehouse.EVEN;
import static io.sluice.engine.Warehouse.NODES;
import static io.sluice.engine.Warehouse.NOT_ADAPTIVE;
import static io.sluice.engine.Warehouse.NO_BROADCAST;
import static io.sluice.engine.Warehouse.NO_FILTERS;
import static io.sluice.engine.Warehouse.NO_SPLITS;
import static io.sluice.engine.Warehouse.ORDERS;
import static io.sluice.engine.Warehouse.REGIONS;
import static org.assertj.core.api.Assertions.assertThat;

import io.sluice.engine.Warehouse.Run;
import io.sluice.engine.function.JavaFunction;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Ten things that warehouse engineers do by hand. For each, the problem shows with Sluice's own
/// step off, the manual remedy removes it, and so does the step alone. [Warehouse] checks every
/// answer.
///
/// Runtime filters are mostly off here, since they would hide what a bad join plan costs.
class TuningTipsTest {
  private static final long CALL_NANOS = 5000;
  private static final String WRITTEN_ORDER = "join_collapse_limit = 1";

  /// The first join, as written, makes a row of every order. The second keeps a fiftieth.
  private static final String BADLY_ORDERED =
      """
      SELECT %s count(*), sum(amount)
      FROM orders o JOIN customers c ON c.id = o.customer JOIN shops s ON s.region = c.region
      WHERE s.id = 7
      """;

  private static final String ORDERS_WITH =
      "SELECT %s count(*), sum(amount) FROM orders o JOIN %s c ON c.account = o.customer";

  /// 99 rows, where thousands are expected.
  private static final String FEW = "(SELECT account FROM customers WHERE id * id < 10000)";

  /// All customers, where hundreds are expected.
  private static final String MANY = "(SELECT account FROM customers WHERE id + account = 20001)";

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
  void tip1WrongJoinOrder() throws SQLException {
    Run plain = warehouse.run(BADLY_ORDERED.formatted(""), NO_FILTERS, WRITTEN_ORDER);
    Run manual =
        warehouse.run(BADLY_ORDERED.formatted("/*+ leading(s c o) */"), NO_FILTERS, WRITTEN_ORDER);
    Run automatic = warehouse.run(BADLY_ORDERED.formatted(""), NO_FILTERS);

    assertThat(plain.rows("Join")).isGreaterThan(ORDERS);
    assertThat(List.of(manual.rows("Join"), automatic.rows("Join"))).containsOnly(400L + 800);
    assertSavesBytes(plain, manual, automatic);
  }

  @Test
  void tip1WrongJoinMethod() throws SQLException {
    String query = "SELECT %s count(*) FROM shops a JOIN shops b ON a.id = b.region";

    assertThat(warehouse.run(query.formatted("/*+ nestloop(a b) */")).operators())
        .contains("Nested Loop");
    for (String hint : List.of("/*+ hashjoin(a b) */", "")) {
      Run run = warehouse.run(query.formatted(hint));
      assertThat(run.operators()).contains("Hash Join").doesNotContain("Nested Loop");
      assertThat(run.diagnoses()).isEmpty();
    }
  }

  @Test
  void tip1WrongRows() throws SQLException {
    String query = ORDERS_WITH.formatted("", MANY);
    Run plain = warehouse.run(query, NO_FILTERS, NOT_ADAPTIVE);
    Run manual =
        warehouse.run(
            ORDERS_WITH.formatted("/*+ rows(c #20000) */", MANY), NO_FILTERS, NOT_ADAPTIVE);

    assertThat(plain.diagnoses()).contains("Inaccurate Estimation-Rows");
    assertThat(manual.diagnoses()).doesNotContain("Inaccurate Estimation-Rows");
    assertSavesBytes(plain, manual, warehouse.run(query, NO_FILTERS));
  }

  @Test
  void tip2JoinsRewrittenWithoutHints() throws SQLException {
    Run plain = warehouse.run(BADLY_ORDERED.formatted(""), NO_FILTERS, WRITTEN_ORDER);
    Run manual =
        warehouse.run(
            """
            SELECT count(*), sum(amount)
            FROM shops s JOIN customers c ON s.region = c.region JOIN orders o ON c.id = o.customer
            WHERE s.id = 7
            """,
            NO_FILTERS,
            WRITTEN_ORDER);

    assertSavesBytes(plain, manual, warehouse.run(BADLY_ORDERED.formatted(""), NO_FILTERS));
  }

  @Test
  void tip2SubqueryRewrittenAsAJoin() throws SQLException {
    Run manual =
        warehouse.run(
            """
            SELECT count(*) FROM orders
            JOIN (SELECT shop, max(amount) AS most FROM orders GROUP BY shop) m USING (shop)
            WHERE amount + 100 > most
            """);
    Run automatic =
        warehouse.run(
            """
            SELECT count(*) FROM orders o
            WHERE amount + 100 > (SELECT max(amount) FROM orders p WHERE p.shop = o.shop)
            """);

    assertThat(automatic.operators()).contains("Hash Join");
    assertThat(automatic.rows("Seq Scan")).isLessThanOrEqualTo(2L * ORDERS);
    assertAsGood(manual, automatic);
  }

  @Test
  void tip3SmallSideIsNotBroadcast() throws SQLException {
    String query = ORDERS_WITH.formatted("", FEW);
    warehouse.create("TEMP TABLE few", "REPLICATION", "SELECT * FROM " + FEW + " f");
    Run plain = warehouse.run(query, NO_FILTERS, NOT_ADAPTIVE);
    Run manual = warehouse.run(ORDERS_WITH.formatted("", "few"), NO_FILTERS, NOT_ADAPTIVE);
    Run automatic = warehouse.run(query, NO_FILTERS);

    assertThat(plain.streams()).containsExactly("REDISTRIBUTE", "REDISTRIBUTE");
    assertThat(manual.streams()).isEmpty();
    assertThat(manual.answer()).isEqualTo(plain.answer());
    assertThat(automatic.streams()).containsExactly("BROADCAST");
    assertThat(automatic.values("Adaptive")).contains("REDISTRIBUTE -> BROADCAST");
    assertThat(automatic.bytes()).isLessThan(plain.bytes() / 10);
  }

  @Test
  void tip4LargeSideIsBroadcast() throws SQLException {
    String query = ORDERS_WITH.formatted("", MANY);
    warehouse.create("TEMP TABLE many", "ROUNDROBIN", "SELECT * FROM " + MANY + " m");
    Run plain = warehouse.run(query, NO_FILTERS, NOT_ADAPTIVE);
    Run manual = warehouse.run(ORDERS_WITH.formatted("", "many"), NO_FILTERS, NOT_ADAPTIVE);
    Run automatic = warehouse.run(query, NO_FILTERS);

    assertThat(plain.rows("BROADCAST")).isEqualTo((long) NODES * CUSTOMERS);
    assertThat(manual.streams()).containsExactly("REDISTRIBUTE", "REDISTRIBUTE");
    assertThat(automatic.streams()).isEqualTo(manual.streams());
    assertThat(automatic.values("Adaptive")).contains("BROADCAST -> REDISTRIBUTE");
    assertSavesBytes(plain, manual, automatic);
  }

  @Test
  void tip4RewritesLoseRowsAndAreNeverApplied() throws SQLException {
    String query =
        """
        SELECT count(*) FROM orders o
        JOIN (SELECT %s FROM customers WHERE id + account = 20001 %s) c ON c.region = o.customer %s
        """;
    String untuned = query.formatted("region", "", "");
    Run plain = warehouse.run(untuned, NO_FILTERS, NOT_ADAPTIVE);
    // Regions 1 to 49 have 400 customers each, and match two orders each.
    assertThat(plain.answer()).containsExactly("39200");

    for (String rewritten :
        List.of(
            query.formatted("DISTINCT region", "", ""),
            query.formatted("region", "GROUP BY region", ""),
            query.formatted("region, id", "", "AND c.id = o.id"))) {
      Run manual = warehouse.run(rewritten, NO_FILTERS, NOT_ADAPTIVE);
      assertThat(manual.bytes()).as(rewritten).isLessThan(plain.bytes() / 10);
      assertThat(manual.answer()).as(rewritten).isNotEqualTo(plain.answer());
    }
    assertThat(warehouse.answer(untuned)).isEqualTo(plain.answer());
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "PARTITION BY 1"})
  void tip5GlobalRowNumber(String partition) throws SQLException {
    Run plain = warehouse.run(numbered(partition), "enable_ranged_window = off");
    Run automatic = warehouse.run(numbered(partition));

    assertThat(plain.skew("Window")).isEqualTo(NODES);
    assertThat(automatic.streams()).containsExactly("RANGE REDISTRIBUTE");
    assertThat(automatic.skew("Window")).isLessThan(EVEN);
    assertThat(automatic.answer().getFirst()).startsWith(ORDERS + "|");
  }

  /// A partition restarts the numbers, and a unique key gives every row the number 1.
  @ParameterizedTest
  @CsvSource({"customer, 2", "id, 1"})
  void tip5PartitionSpreadsTheWorkButChangesTheNumbers(String key, int highest)
      throws SQLException {
    Run manual = warehouse.run(numbered("PARTITION BY " + key), "enable_ranged_window = off");

    assertThat(manual.skew("Window")).isLessThan(EVEN);
    assertThat(manual.answer().getFirst()).startsWith(highest + "|");
  }

  @Test
  void tip6HotKeyInAJoin() throws SQLException {
    String query = "SELECT %s count(*), sum(amount + region) FROM (%s) joined";
    String join = "SELECT amount, region FROM orders o JOIN customers c ON c.account = o.payer";
    String halves = "%1$s WHERE payer = 1 UNION ALL %1$s WHERE payer <> 1".formatted(join);
    Run plain = warehouse.run(query.formatted("", join), NO_BROADCAST, NO_SPLITS);
    Run manual = warehouse.run(query.formatted("", halves), NO_SPLITS);
    Run hinted = warehouse.run(query.formatted("/*+ skew(o (payer) (1)) */", join), NO_BROADCAST);
    Run automatic = warehouse.run(query.formatted("", join), NO_BROADCAST);

    assertThat(plain.skew("Join")).isGreaterThan(4);
    assertThat(manual.answer()).isEqualTo(plain.answer());
    assertThat(manual.rows("Append")).isEqualTo(ORDERS);
    assertThat(manual.skew("Append")).isLessThan(EVEN);
    assertThat(hinted.values("Skew Join Optimized by")).containsExactly("Hint");
    assertThat(hinted.skew("Join")).isLessThan(EVEN);
    assertThat(automatic.values("Skew Join Optimized by")).containsExactly("Statistic");
    assertThat(automatic.skew("Join")).isLessThan(EVEN);
  }

  @Test
  void tip6HotKeyThatNoStatisticKnows() throws SQLException {
    String query =
        """
        SELECT count(*), sum(amount + region) FROM orders
        JOIN customers ON account = CASE WHEN amount < 600 THEN 1 ELSE customer END
        """;
    Run automatic = warehouse.run(query, NO_BROADCAST);

    assertThat(warehouse.run(query, NO_BROADCAST, NO_SPLITS).skew("Join")).isGreaterThan(4);
    assertThat(automatic.values("Skew Join Optimized by")).containsExactly("Runtime");
    assertThat(automatic.skew("Join")).isLessThan(EVEN);
  }

  @Test
  void tip6HotGroup() throws SQLException {
    String query = "SELECT payer, sum(amount) FROM orders GROUP BY payer ORDER BY payer";

    assertThat(warehouse.run(query, "best_agg_plan = 2").skew("REDISTRIBUTE")).isGreaterThan(4);
    assertThat(warehouse.run(query).skew("REDISTRIBUTE")).isLessThan(EVEN);
  }

  @Test
  void tip6HotGroupUnderADistinctCount() throws SQLException {
    Run run =
        warehouse.run("SELECT payer, count(DISTINCT amount) FROM orders GROUP BY payer ORDER BY 1");

    assertThat(run.skew("REDISTRIBUTE")).isLessThan(EVEN);
  }

  @Test
  void tip6HotGroupBesideAKeyOfFewValues() throws SQLException {
    Run run =
        warehouse.run(
            "SELECT payer, count(DISTINCT shop % 3) FROM orders GROUP BY payer ORDER BY 1");
    Run stored =
        warehouse.run("SELECT count(*) FROM (SELECT DISTINCT payer, referrer FROM orders) pairs");

    assertThat(run.skew("REDISTRIBUTE")).isLessThan(EVEN);
    assertThat(stored.skew("REDISTRIBUTE")).isLessThan(EVEN);
  }

  @Test
  void tip6HotPartitionOfWhichOnlyTheFirstRowIsKept() throws SQLException {
    String query = "SELECT DISTINCT ON (payer) id FROM orders ORDER BY payer, amount, id";

    assertThat(warehouse.run(query, NO_SPLITS).skew("REDISTRIBUTE")).isGreaterThan(4);
    assertThat(warehouse.run(query).skew("REDISTRIBUTE")).isLessThan(EVEN);
  }

  @Test
  void tip6NullsBeforeNotIn() throws SQLException {
    String query =
        "SELECT count(*) FROM orders WHERE referrer NOT IN (SELECT account FROM customers WHERE region > 9)";

    assertThat(warehouse.run(query, NO_BROADCAST, NO_SPLITS).skew("REDISTRIBUTE")).isGreaterThan(3);
    assertThat(warehouse.run(query, NO_BROADCAST).skew("PART LOCAL")).isLessThan(EVEN);
  }

  @Test
  void aProbeSideThatIsBroadcastIsFilteredFirst() throws SQLException {
    Run run =
        warehouse.run(
            "SELECT /*+ leading((s o)) */ sum(amount + region) FROM shops s JOIN orders o ON s.id = o.shop / 100 + 1");

    assertThat(run.streams()).containsExactly("BROADCAST");
    assertThat(run.rows("BROADCAST")).isEqualTo(5 * Warehouse.NODES);
  }

  @Test
  void tip7SlowFunction() throws SQLException {
    AtomicLong calls = new AtomicLong();
    LongUnaryOperator rate =
        region -> {
          calls.incrementAndGet();
          for (long end = System.nanoTime() + CALL_NANOS; System.nanoTime() < end; ) {
            Thread.onSpinWait();
          }
          return 3 * region;
        };
    warehouse
        .db
        .database
        .functions()
        .register(JavaFunction.of("rate", LongUnaryOperator.class, rate).immutable());
    warehouse.defineInDuck("rate(region) AS 3 * region");
    String query = "SELECT sum(id * rate(region)) FROM customers";
    String noCache = "enable_function_cache = off";

    List<String> answer = warehouse.answer(query, noCache);
    assertThat(calls.getAndSet(0)).isEqualTo(CUSTOMERS);

    String manual =
        """
        SELECT sum(id * rate) FROM customers
        JOIN (SELECT region, rate(region) AS rate FROM customers GROUP BY region) r USING (region)
        """;
    assertThat(warehouse.answer(manual, noCache)).isEqualTo(answer);
    assertThat(calls.getAndSet(0)).isEqualTo(REGIONS);

    warehouse.answer(query, "threads = 1");
    assertThat(calls.get()).isBetween((long) REGIONS, (long) NODES * REGIONS);
  }

  @Test
  void tip7SqlFunctionIsInlined() throws SQLException {
    warehouse.db.run("CREATE FUNCTION same(x integer, y integer) RETURNS boolean RETURN x = y");
    warehouse.defineInDuck("same(x, y) AS x = y");
    String query = "SELECT count(*) FROM orders o JOIN customers c ON ";
    Run manual = warehouse.run(query + "o.id = c.id");
    Run automatic = warehouse.run(query + "same(o.id, c.id)");

    assertThat(automatic.values("Hash Cond")).containsExactly("(o.id = c.id)");
    assertThat(automatic.streams()).isEmpty();
    assertAsGood(manual, automatic);
  }

  @Test
  void tip8MisestimatedSubquery() throws SQLException {
    String subquery = "SELECT account FROM customers GROUP BY account HAVING sum(id) < 100";
    String query = ORDERS_WITH.formatted("", "(" + subquery + ")");
    warehouse.create("TEMP TABLE stored", "ROUNDROBIN", subquery);
    Run plain = warehouse.run(query, NO_FILTERS, NOT_ADAPTIVE);
    Run manual = warehouse.run(ORDERS_WITH.formatted("", "stored"), NO_FILTERS, NOT_ADAPTIVE);
    Run automatic = warehouse.run(query, NO_FILTERS);

    assertThat(plain.rows("REDISTRIBUTE")).isEqualTo(CUSTOMERS + ORDERS);
    // The new table is planned by its true size without ANALYZE.
    assertThat(manual.values("Plan Rows")).contains("99");
    assertThat(manual.streams()).containsExactly("BROADCAST");
    assertThat(manual.answer()).isEqualTo(plain.answer());
    assertThat(automatic.rows("BROADCAST")).isEqualTo(manual.rows("BROADCAST"));
    assertThat(automatic.rows("REDISTRIBUTE")).as("only what is grouped").isEqualTo(CUSTOMERS);
  }

  @Test
  void tip9NotIn() throws SQLException {
    String notIn = "SELECT count(*) FROM orders o WHERE id NOT IN (SELECT %s FROM customers)";
    String notExists =
        "SELECT count(*) FROM orders o WHERE NOT EXISTS (SELECT 1 FROM customers WHERE %s = o.id)";
    Run manual = warehouse.run(notExists.formatted("account"));
    Run automatic = warehouse.run(notIn.formatted("account"));

    assertThat(manual.operators()).anyMatch(name -> name.matches("Hash (Right )?Anti Join"));
    assertThat(automatic.operators()).contains("Hash Null-Aware Anti Join");
    assertAsGood(manual, automatic);

    // One NULL, on one node, tells the two apart.
    assertThat(warehouse.answer(notIn.formatted("nullif(account, 5)"))).containsExactly("0");
    assertThat(warehouse.answer(notExists.formatted("nullif(account, 5)")))
        .containsExactly("20001");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/*+ rows(o #1) */", "/*+ rows(o #1000000000000) */"})
  void tip10GroupsAreHashedHoweverManyAreExpected(String hint) throws SQLException {
    Run run =
        warehouse.run(
            """
            SELECT %s count(*), max(total)
            FROM (SELECT sum(amount) AS total FROM orders o GROUP BY id * 2, customer) groups
            """
                .formatted(hint));

    assertThat(run.diagnoses()).doesNotContain("Unused Hint");
    assertThat(run.operators())
        .anyMatch(name -> name.startsWith("Hash Aggregate"))
        .noneMatch(name -> name.contains("Sort"));
  }

  @Test
  void tip10MoreWorkMemOnlyAvoidsSpilling() throws SQLException {
    String query =
"""
SELECT count(*), max(total)
FROM (SELECT sum(amount) AS total FROM orders GROUP BY repeat('x', 300) || id) groups
""";
    Run plain = warehouse.run(query, "work_mem = '64kB'");
    Run manual = warehouse.run(query, "work_mem = '64MB'");
    Run automatic = warehouse.run(query);

    assertThat(plain.diagnoses()).contains("Large Spill");
    for (Run run : List.of(manual, automatic)) {
      assertThat(run.operators()).isEqualTo(plain.operators());
      assertThat(run.profile().json()).doesNotContain("Spilled Bytes");
    }
  }

  /// The highest number, and a sum that depends on every row's.
  private static String numbered(String partition) {
    return """
    SELECT max(n), sum(n * id)
    FROM (SELECT id, row_number() OVER (%s ORDER BY amount, id) AS n FROM orders) numbered
    """
        .formatted(partition);
  }

  private static void assertSavesBytes(Run plain, Run manual, Run automatic) {
    assertThat(manual.answer()).isEqualTo(plain.answer());
    assertThat(manual.bytes()).as(manual.profile().json()).isLessThan(plain.bytes() * 2 / 3);
    assertAsGood(manual, automatic);
  }

  private static void assertAsGood(Run manual, Run automatic) {
    assertThat(automatic.answer()).isEqualTo(manual.answer());
    assertThat(automatic.bytes()).as(automatic.profile().json()).isLessThan(manual.bytes() * 6 / 5);
  }
}
