package io.sluice.bench;

import java.util.List;

/// Ordered, materialized CTEs. The engines' `hash` functions differ, so hashes are not compared;
/// the audit shows that each is its row's own.
final class CteWorkload implements Workload {
  private static final String NUMBERS =
      "input AS MATERIALIZED (SELECT * FROM l UNION ALL SELECT * FROM r)";

  private static final String SALES =
      """
      input AS MATERIALIZED (
        SELECT l_orderkey AS i, l_extendedprice AS price, l_shipdate AS sold, l_shipmode AS kind,
               l_comment AS note
        FROM lineitem
        UNION ALL
        SELECT o_orderkey, o_totalprice, o_orderdate, o_orderpriority, o_comment FROM orders)\
      """;

  private static final String RECENT = " WHERE sold >= DATE '1995-01-01'";

  private final TpchData data;
  private final long branchRows;

  CteWorkload(double scale) {
    data = new TpchData(scale);
    branchRows = Math.round(10_000_000 * scale);
  }

  /// No table is hashed, because that would give up the order of its rows.
  @Override
  public List<String> tables(boolean isDistributed) {
    return List.of(
        "CREATE TABLE l AS " + series(0, branchRows),
        "CREATE TABLE r AS " + series(branchRows, branchRows),
        "CREATE TABLE scattered_l AS SELECT i * 2654435761 % 4294967291 AS i FROM l",
        "CREATE TABLE scattered_r AS SELECT i * 2654435761 % 4294967291 AS i FROM r",
        data.load("lineitem", ""),
        data.load("orders", ""));
  }

  @Override
  public List<Case> cases() {
    String headline = NUMBERS + " SELECT i, hash(i) AS h FROM input";
    String saleColumns = "i, price, sold, kind, note";
    return List.of(
        store("ordered", headline, "i")
            .audited(
                """
                SELECT count(*), count(DISTINCT h), sum(CASE WHEN h = hash(i) THEN 1 ELSE 0 END)
                FROM out
                """),
        store("scattered", headline.replaceAll("FROM ([lr])\\b", "FROM scattered_$1"), "i"),
        store("strings", SALES + " SELECT *, hash(i) AS h FROM input" + RECENT, saleColumns),
        store(
            "two-consumers",
            SALES
                + " SELECT *, hash(i) AS h, (SELECT max(price) FROM input) AS top FROM input"
                + RECENT,
            saleColumns + ", top"),
        store(
            "nested",
            SALES
                + ", recent AS MATERIALIZED (SELECT * FROM input"
                + RECENT
                + ") SELECT *, hash(i) AS h FROM recent",
            saleColumns),
        store("heavy-consumer", NUMBERS + " SELECT i, hash(hash(i)::text) AS h FROM input", "i")
            .againstChunkScan(),
        store("eight-threads", headline, "i").with("threads", "8").againstChunkScan(),
        chunkScan());
  }

  private Case chunkScan() {
    long half = 5 * branchRows;
    String sql =
        "WITH input AS MATERIALIZED (%s UNION ALL %s) SELECT i FROM input"
            .formatted(series(0, half), series(half, half));
    return Case.query("chunk-scan", new Step(sql, Step.Reading.UNORDERED_DIGEST))
        .with("preserve_insertion_order", "false")
        .againstChunkScan();
  }

  private static Case store(String name, String afterWith, String comparedColumns) {
    return Case.write(
        name,
        "CREATE OR REPLACE TABLE out AS WITH " + afterWith,
        "SELECT " + comparedColumns + " FROM out");
  }

  private static String series(long first, long count) {
    return "SELECT i FROM generate_series(%s::bigint, %s::bigint) AS t(i)"
        .formatted(first, first + count - 1);
  }
}
