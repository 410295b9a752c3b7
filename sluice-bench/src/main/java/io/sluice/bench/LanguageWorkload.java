package io.sluice.bench;

import java.util.List;

/// One statement for each part of the language that TPC-H and TPC-DS hardly use. Most end in a
/// total, so that fetching rows takes none of the time.
final class LanguageWorkload implements Workload {
  private final TpchData data;

  LanguageWorkload(double scale) {
    data = new TpchData(scale);
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    return List.of(
        data.load("orders", isDistributed ? "DISTRIBUTE BY HASH (o_orderkey)" : ""),
        data.load("customer", isDistributed ? "DISTRIBUTE BY HASH (c_custkey)" : ""),
        "CREATE TABLE tree AS SELECT o_orderkey AS id, (o_orderkey - o_orderkey % 4) / 4 AS parent FROM orders",
        "CREATE TABLE balances AS SELECT o_orderkey AS id, o_custkey AS owner, o_totalprice AS amount FROM orders",
        "CREATE TABLE owners AS SELECT * FROM balances",
        """
        CREATE TABLE events AS
        SELECT ('{"user": ' || o_custkey || ', "note": "' || o_orderpriority || '"}')::json AS body FROM orders""");
  }

  @Override
  public List<String> duckDbSettings() {
    return List.of("SET integer_division = true");
  }

  @Override
  public List<Case> cases() {
    String totals = "SELECT count(*), sum(owner), sum(amount) FROM ";
    return List.of(
        total("rank", "rank() OVER (PARTITION BY o_custkey ORDER BY o_totalprice)", "orders"),
        total(
            "moving-sum",
            "sum(o_totalprice) OVER (ORDER BY o_orderdate, o_orderkey ROWS 100 PRECEDING)",
            "orders"),
        total(
            "distinct-on",
            "DISTINCT ON (o_custkey) o_totalprice",
            "orders ORDER BY o_custkey, o_orderdate DESC, o_orderkey"),
        total(
            "cube",
            "count(*)",
            "orders GROUP BY CUBE (o_orderdate, o_orderpriority, o_orderstatus)"),
        total(
            "except-all",
            "o_custkey",
            "(SELECT o_custkey FROM orders EXCEPT ALL SELECT c_custkey FROM customer) e"),
        total(
            "lateral",
            "o_totalprice",
            """
            customer, LATERAL (SELECT o_totalprice FROM orders WHERE o_custkey = c_custkey
            ORDER BY o_totalprice DESC LIMIT 2) best"""),
        total(
            "median",
            "percentile_disc(0.5) WITHIN GROUP (ORDER BY o_totalprice)",
            "orders GROUP BY o_orderdate"),
        total(
            "string-agg",
            "length(string_agg(o_orderpriority, ',' ORDER BY o_orderkey))",
            "orders GROUP BY o_custkey"),
        total(
            "unnest",
            "length(word)",
            "customer, unnest(string_to_array(c_comment, ' ')) AS u (word)"),
        total("json", "(body ->> 'user')::bigint", "events"),
        total(
            "regex-filter",
            "count(*)",
            "orders WHERE regexp_replace(o_clerk, '^[A-Za-z]+#0*', '') = '17'"),
        total(
            "regex-replace", "length(regexp_replace(c_comment, '[aeiou]+', '-', 'g'))", "customer"),
        Case.query(
            "deep-recursion",
            Step.of(
                """
            WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)
            SELECT sum(i) FROM n""")),
        Case.query(
            "wide-recursion",
            Step.of(
                """
            WITH RECURSIVE below (id, depth) AS (
              SELECT id, 0 FROM tree WHERE id % 16 = 1
              UNION ALL SELECT tree.id, depth + 1 FROM tree JOIN below ON parent = below.id)
            SELECT count(*), sum(depth) FROM below""")),
        Case.write(
            "update", "UPDATE owners SET owner = id % 1000 WHERE id % 10 = 0", totals + "owners"),
        Case.write(
            "merge",
            """
            MERGE INTO balances USING (SELECT c_custkey * 7 AS id, c_acctbal FROM customer) s ON s.id = balances.id
            WHEN MATCHED THEN UPDATE SET amount = c_acctbal
            WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.id % 1000, c_acctbal)""",
            totals + "balances"));
  }

  private static Case total(String name, String value, String source) {
    return Case.query(
        name,
        Step.of(
            "SELECT count(*), sum(v) FROM (SELECT %s AS v FROM %s) s".formatted(value, source)));
  }
}
