package io.sluice.bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// What distribution costs, and how it scales.
record ClusterStudy(Laboratory lab) implements Study {
  private static final int NODES = 3;
  private static final List<Integer> GROWING_NODES = List.of(2, 4, 8, 16, 32, 64);
  private static final List<String> GROWING_QUERIES = List.of("q1", "q3", "q12", "q13", "q18");
  private static final String OFF_BOTH_KEYS =
      "SELECT count(*), sum(l_quantity * ps_supplycost) FROM lineitem JOIN partsupp ON l_suppkey = ps_suppkey AND l_partkey + 0 = ps_partkey + 0";

  @Override
  public List<String> parts() {
    return List.of("time", "bytes", "point", "growth");
  }

  @Override
  public void run(List<String> parts) {
    for (String part : parts) {
      switch (part) {
        case "time" -> compareWithOneNode();
        case "bytes" -> compareWithHints();
        case "point" -> new PointQueries(lab).run();
        default -> grow();
      }
    }
  }

  private void compareWithOneNode() {
    Workload tpch = new TpchWorkload(lab.scale());
    int threads = lab.forNodes(NODES).method().threads();
    try (Engine many = lab.process(tpch, NODES);
        Engine one = lab.process(tpch, 1);
        Engine oracle = lab.oracle(tpch)) {
      lab.compare(
          "TPC-H on three nodes against one, with %d threads in all".formatted(threads * NODES),
          tpch.cases(),
          List.of(
              new Laboratory.Side(
                  "Three nodes", many, query -> query.with("threads", "" + threads)),
              new Laboratory.Side(
                  "One node", one, query -> query.with("threads", "" + threads * NODES))),
          oracle);
    }
  }

  private void compareWithHints() {
    Workload tpch = new TpchWorkload(lab.scale());
    try (Engine sluice = lab.embedded(tpch, NODES);
        Engine oracle = lab.oracle(tpch)) {
      Report.Table table =
          lab.report()
              .table(
                  "Bytes moved on three nodes, against the best hints",
                  "Query",
                  "Chosen plan",
                  "Best hinted plan",
                  "Ratio",
                  "Plans run",
                  "Best hints");
      for (Case query : tpch.cases()) {
        long chosen = Analysis.of(sluice, query).bytesSent();
        HintSearch search = new HintSearch(sluice, query.timed().sql());
        HintSearch.Trial best = search.best();
        new Expectation(oracle, query.timed()).require(sluice.run(Step.of(best.sql())));
        String hints =
            Pattern.compile("/\\*\\+ (.*?) \\*/")
                .matcher(best.sql())
                .results()
                .map(hint -> hint.group(1))
                .collect(Collectors.joining("; "));
        table.row(
            query.name(),
            chosen,
            best.bytes(),
            (double) chosen / best.bytes(),
            search.planCount(),
            hints);
      }
    }
  }

  /// The largest cluster has the data of the given scale.
  private void grow() {
    Map<String, List<Long>> handled = new LinkedHashMap<>();
    Map<String, List<Long>> putOut = new LinkedHashMap<>();
    for (int nodes : GROWING_NODES) {
      Workload tpch = new TpchWorkload(lab.scale() * nodes / GROWING_NODES.getLast());
      List<Case> queries = new ArrayList<>(tpch.cases());
      queries.removeIf(query -> !GROWING_QUERIES.contains(query.name()));
      queries.add(Case.query("off both keys", Step.of(OFF_BOTH_KEYS)));
      try (Engine sluice = lab.embedded(tpch, nodes);
          Engine oracle = lab.oracle(tpch)) {
        for (Case query : queries) {
          new Expectation(oracle, query.timed()).require(sluice.run(query.timed()));
          Analysis plan = Analysis.of(sluice, query);
          long rows = plan.busiestRows();
          putOut.computeIfAbsent(query.name(), _ -> new ArrayList<>()).add(rows);
          handled
              .computeIfAbsent(query.name(), _ -> new ArrayList<>())
              .add(rows + scannedRows(plan, sluice));
        }
      }
    }
    printGrowth(
        "Rows that the busiest node scans and puts out, with data growing in step", handled);
    printGrowth("Only the rows that its operators put out", putOut);
  }

  /// For each scan, the rows on its table's fullest node.
  private static long scannedRows(Analysis plan, Engine sluice) {
    return plan.operators()
        .filter(each -> each.text("Node Type").equals("Seq Scan"))
        .map(
            scan ->
                "SELECT max(num) FROM table_skewness(%s)"
                    .formatted(Sql.literal(scan.text("Relation Name"))))
        .mapToLong(sql -> new BigDecimal(sluice.run(Step.of(sql)).text()).longValueExact())
        .sum();
  }

  private void printGrowth(String title, Map<String, List<Long>> counts) {
    List<String> headings = new ArrayList<>(List.of("Query"));
    GROWING_NODES.forEach(nodes -> headings.add(nodes + " nodes"));
    headings.add("Most over least");
    Report.Table table = lab.report().table(title, headings.toArray(String[]::new));
    counts.forEach(
        (name, rows) -> {
          List<Object> cells = new ArrayList<>(List.of(name));
          cells.addAll(rows);
          cells.add((double) Collections.max(rows) / Collections.min(rows));
          table.row(cells.toArray());
        });
  }
}
