package io.sluice.engine;

import io.sluice.engine.TestDatabase.Topology;
import java.util.stream.LongStream;

/// The tables that the scenarios of the ordered exchange share.
final class ExchangeScenarios {
  static final int ROWS = 1_200_000;
  static final String U = "WITH t AS MATERIALIZED (SELECT i FROM l UNION ALL SELECT i FROM r) ";

  private ExchangeScenarios() {}

  static TestDatabase withTables(TestDatabase db) {
    db.run(
        """
        CREATE TABLE l AS SELECT i FROM generate_series(0::bigint, 599999) AS s(i);
        CREATE TABLE r AS SELECT i FROM generate_series(600000::bigint, 1199999) AS s(i)
        """);
    return db;
  }

  static TestDatabase withTables(Topology topology) {
    return withTables(new TestDatabase(topology));
  }

  static LongStream all() {
    return LongStream.range(0, ROWS);
  }
}
