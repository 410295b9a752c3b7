package io.sluice.bench;

import java.util.List;

/// Reading and writing TPC-H's tables as Parquet and CSV.
final class FilesWorkload implements Workload {
  private final TpchData data;

  FilesWorkload(double scale) {
    data = new TpchData(scale);
  }

  @Override
  public List<String> tables(boolean isDistributed) {
    return List.of(data.load("orders", ""));
  }

  @Override
  public List<Case> cases() {
    String lineitem = data.parquet("lineitem");
    return List.of(
        scan(
            "parquet-numbers",
            """
            sum(l_orderkey), sum(l_partkey), sum(l_suppkey), sum(l_quantity), sum(l_extendedprice),
            sum(l_discount), sum(l_tax)\
            """,
            lineitem),
        scan("parquet-text", "sum(length(l_comment)), sum(length(l_shipmode))", lineitem),
        load("parquet-load", data.parquet("orders")),
        export("parquet"),
        scan(
            "csv-scan",
            "sum(o_totalprice), max(o_orderdate), sum(length(o_comment))",
            data.csv("orders")),
        load("csv-load", data.csv("orders")),
        export("csv"));
  }

  private static Case scan(String name, String aggregates, String file) {
    return Case.query(name, Step.of("SELECT " + aggregates + " FROM " + file));
  }

  private static Case load(String name, String file) {
    return Case.write(
        name, "CREATE OR REPLACE TABLE out AS SELECT * FROM " + file, "SELECT * FROM out");
  }

  private static Case export(String format) {
    String file = "'{scratch}/out." + format + "'";
    String options = format.equals("csv") ? " (FORMAT csv, HEADER true)" : " (FORMAT parquet)";
    return Case.write(
        format + "-write",
        "COPY (SELECT * FROM orders) TO " + file + options,
        "SELECT * FROM " + file);
  }
}
